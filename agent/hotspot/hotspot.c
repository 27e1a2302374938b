#include "hotspot.h"

#include "allow_list.h"
#include "boxes.h"
#include "gate.h"
#include "heap_gate.h"
#include "layout.h"
#include "self_test.h"
#include "vm_structs.h"

#include <pthread.h>
#include <stdatomic.h>

#define NO_BARRIER "the kernel refuses membarrier"

static jvmtiEnv *jvmti;
static bool is_wanted;

/* Guards the decision. Not held across a call into the JVM. */
static pthread_mutex_t deciding = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_decided;
static const char *refusal;
static bool knows_headers;
/* Written only by start_gate. */
static atomic_bool has_gate;
static atomic_bool gate_has_failed;

static void JNICALL on_collection_start(jvmtiEnv *environment) {
    (void)environment;
    pj_gate_close();
    pj_heap_gate_wait();
}

static void JNICALL on_collection_finish(jvmtiEnv *environment) {
    (void)environment;
    pj_gate_reopen();
}

void pj_hotspot_start(jvmtiEnv *environment, bool wanted, jvmtiEventCallbacks *callbacks) {
    jvmti = environment;
    is_wanted = wanted;
    callbacks->GarbageCollectionStart = on_collection_start;
    callbacks->GarbageCollectionFinish = on_collection_finish;
}

/* Collections go on after VMDeath, and are not announced. */
void pj_hotspot_stop(void) {
    pj_gate_close_for_good();
    pj_heap_gate_fence();
}

void pj_hotspot_close(void) {
    pj_gate_close_for_good();
    pj_heap_gate_close();
}

const char *pj_hotspot_open(JNIEnv *env) {
    static bool is_tried;
    static const char *why_not;
    if (!is_tried) {
        is_tried = true;
#ifdef __x86_64__
        why_not = !pj_klass_is_readable()               ? "the VM's classes cannot be read"
                  : !pj_vm_flag("RewriteFrequentPairs") ? "another agent may watch fields"
                                                        : pj_layout_start(jvmti, env, *env);
#else
        why_not = "the processor is not x86-64";
#endif
        if (why_not == NULL) {
            pj_heap_gate_open(refusal == NULL);
        }
    }
    return why_not;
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

/* The end comes first, or a start could go without its end and leave the gate closed. */
static bool watch_collections(void) {
    const jvmtiCapabilities events = {.can_generate_garbage_collection_events = 1};
    return (*jvmti)->AddCapabilities(jvmti, &events) == JVMTI_ERROR_NONE &&
           enable(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH) &&
           enable(JVMTI_EVENT_GARBAGE_COLLECTION_START);
}

static const char *check(JNIEnv *env) {
    if (!is_wanted) {
        return "the option direct=off";
    }
    const char *unlisted =
        pj_vm_open(jvmti) ? pj_allow_list_refusal(jvmti) : "the VM is not HotSpot";
    if (unlisted != NULL) {
        return unlisted;
    }
    if (!pj_gate_is_possible()) {
        return NO_BARRIER;
    }
    if (!watch_collections()) {
        return "the VM does not announce its collections";
    }
    bool passed = (*env)->PushLocalFrame(env, 8) == JNI_OK;
    if (passed) {
        passed = pj_self_test(env, jvmti);
        (*env)->PopLocalFrame(env, NULL);
    }
    (*env)->ExceptionClear(env);
    return passed ? NULL : "the self-test failed";
}

/* Threads that race here each check the VM, and the first to finish decides. */
void pj_hotspot_check(JNIEnv *env) {
    if (!atomic_load(&is_decided)) {
        const char *found = check(env);
        /* Some vendors' 17 and 21 have compact headers of another layout. */
        bool is_known =
            found == NULL && (pj_vm_jdk(jvmti) >= 25 || !pj_vm_flag("UseCompactObjectHeaders"));
        pthread_mutex_lock(&deciding);
        if (!atomic_load(&is_decided)) {
            refusal = found;
            knows_headers = is_known;
            atomic_store(&is_decided, true);
        }
        pthread_mutex_unlock(&deciding);
    }
}

static void start_gate(void) {
    has_gate = pj_gate_start();
    gate_has_failed = !has_gate;
    if (has_gate && knows_headers) {
        pj_boxes_allow();
    }
}

bool pj_hotspot_start_gate(void) {
    static pthread_once_t starting = PTHREAD_ONCE_INIT;
    return atomic_load(&is_decided) && refusal == NULL &&
           pthread_once(&starting, start_gate) == 0 && has_gate;
}

bool pj_hotspot_is_direct(JNIEnv *env) {
    pj_hotspot_check(env);
    return pj_hotspot_start_gate();
}

const char *pj_hotspot_refusal(void) {
    if (!is_decided) {
        return "the agent has not started yet";
    }
    if (refusal != NULL || gate_has_failed) {
        return refusal != NULL ? refusal : "the gate could not be started";
    }
    return !has_gate || pj_gate_await() ? NULL : NO_BARRIER;
}
