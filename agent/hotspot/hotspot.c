#include "hotspot.h"

#include "allow_list.h"
#include "heap_gate.h"
#include "java_thread.h"
#include "oops.h"
#include "vm_structs.h"

#include <link.h>
#include <stdatomic.h>
#include <string.h>

static const char not_started[] = "the agent has not started yet";

static jvmtiEnv *jvmti;
static _Atomic(const char *) refusal = not_started;

static void JNICALL on_collection_start(jvmtiEnv *environment) {
    (void)environment;
    pj_heap_gate_begin_collection();
}

static void JNICALL on_collection_finish(jvmtiEnv *environment) {
    (void)environment;
    pj_heap_gate_end_collection();
}

void pj_hotspot_start(jvmtiEnv *environment, jvmtiEventCallbacks *callbacks) {
    jvmti = environment;
    callbacks->GarbageCollectionStart = on_collection_start;
    callbacks->GarbageCollectionFinish = on_collection_finish;
}

/* Collections go on after VMDeath, and are not announced. */
void pj_hotspot_stop(void) {
    pj_heap_gate_fence();
}

void pj_hotspot_close(void) {
    refusal = "the agent has the option direct=off";
    pj_heap_gate_close();
}

/* An instance jfieldID is `offset << 2 | 2`; a static one points to a JNIid. */
uint32_t pj_hotspot_field_offset(jfieldID field, bool is_static) {
    uintptr_t id = (uintptr_t)field;
    if (!pj_vm_open(jvmti) || (id & 3) != (is_static ? 0 : 2)) {
        return 0;
    }
    if (!is_static) {
        return id >> 2 <= INT32_MAX ? (uint32_t)(id >> 2) : 0;
    }
    ptrdiff_t at = pj_vm_static_id_offset();
    return at < 0 ? 0 : *(const uint32_t *)((const char *)field + at);
}

static bool enable(jvmtiEvent event) {
    return (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL) == JVMTI_ERROR_NONE;
}

/* The end comes first, or a start could go without its end and block reads for good. */
static bool watch_collections(void) {
    const jvmtiCapabilities events = {.can_generate_garbage_collection_events = 1};
    return (*jvmti)->AddCapabilities(jvmti, &events) == JVMTI_ERROR_NONE &&
           enable(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH) &&
           enable(JVMTI_EVENT_GARBAGE_COLLECTION_START);
}

/* dlopen with RTLD_NOLOAD would search the disk for it. */
static int is_debugger(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size;
    (void)unused;
    return strcmp(basename(library->dlpi_name), "libjdwp.so") == 0;
}

static const char *check(JNIEnv *env) {
#ifndef __x86_64__
    return "the processor is not x86-64";
#endif
    if (!pj_klass_is_readable()) {
        return pj_klass_refusal();
    }
    if (dl_iterate_phdr(is_debugger, NULL) != 0) {
        return "a debugger's watchpoints would miss direct access";
    }
    /* The VM turns this off when an agent takes the capability to watch fields. */
    if (!pj_vm_flag("RewriteFrequentPairs")) {
        return "another agent may watch fields";
    }
    return pj_layout_start(jvmti, env, *env);
}

const char *pj_hotspot_open(JNIEnv *env) {
    const char *undecided = not_started;
    if (refusal == undecided) {
        const char *found = check(env);
        if (found == NULL) {
            pj_heap_gate_open(pj_collections_are_announced(jvmti) && watch_collections());
        }
        /* direct=off may have come meanwhile. */
        atomic_compare_exchange_strong(&refusal, &undecided, found);
    }
    return refusal;
}

const char *pj_hotspot_refusal(void) {
    return refusal;
}

char *pj_hotspot_enter_heap(JNIEnv *env, jobject object) {
    if (!pj_enter_heap(env)) {
        return NULL;
    }
    pj_oop address = pj_peek(object);
    if (address == 0) {
        pj_leave_vm(env);
    }
    return (char *)address;
}
