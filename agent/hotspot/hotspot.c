#include "hotspot.h"

#include "allow_list.h"
#include "boxes.h"
#include "gate.h"
#include "self_test.h"
#include "vm.h"

#include <pthread.h>
#include <stdatomic.h>

#define NO_BARRIER "the kernel refuses membarrier"

static jvmtiEnv *tool;
static bool is_wanted;

static pthread_once_t opening = PTHREAD_ONCE_INIT;
static bool is_hotspot;
static ptrdiff_t static_id_offset;

/* Guards the decision. Not held across a call into the JVM. */
static pthread_mutex_t deciding = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_decided;
static const char *refusal;

static void JNICALL on_collection_start(jvmtiEnv *jvmti) {
    (void)jvmti;
    pj_gate_close();
}

static void JNICALL on_collection_finish(jvmtiEnv *jvmti) {
    (void)jvmti;
    pj_gate_reopen();
}

void pj_hotspot_start(jvmtiEnv *jvmti, bool wanted, jvmtiEventCallbacks *callbacks) {
    tool = jvmti;
    is_wanted = wanted;
    callbacks->GarbageCollectionStart = on_collection_start;
    callbacks->GarbageCollectionFinish = on_collection_finish;
}

/* Collections go on after VMDeath, and are not announced. */
void pj_hotspot_stop(void) {
    pj_gate_shut();
}

static void open_vm(void) {
    is_hotspot = pj_vm_open(tool);
    static_id_offset = pj_vm_offset("JNIid", "_offset");
}

/* An instance jfieldID is `offset << 2 | 2`; a static one points to a JNIid. */
uint32_t pj_hotspot_field_offset(jfieldID field, bool is_static) {
    pthread_once(&opening, open_vm);
    uintptr_t id = (uintptr_t)field;
    if (!is_hotspot || (id & 3) != (is_static ? 0 : 2)) {
        return 0;
    }
    if (!is_static) {
        return id >> 2 <= INT32_MAX ? (uint32_t)(id >> 2) : 0;
    }
    return static_id_offset < 0 ? 0 : *(const uint32_t *)((const char *)field + static_id_offset);
}

static bool enable(jvmtiEvent event) {
    return (*tool)->SetEventNotificationMode(tool, JVMTI_ENABLE, event, NULL) == JVMTI_ERROR_NONE;
}

/* The end comes first, or a start could go without its end and leave the gate closed. */
static bool watch_collections(void) {
    const jvmtiCapabilities events = {.can_generate_garbage_collection_events = 1};
    return (*tool)->AddCapabilities(tool, &events) == JVMTI_ERROR_NONE &&
           enable(JVMTI_EVENT_GARBAGE_COLLECTION_FINISH) &&
           enable(JVMTI_EVENT_GARBAGE_COLLECTION_START);
}

static const char *examine(JNIEnv *env, pj_box_layout *boxes, bool *knows_boxes) {
    if (!is_wanted) {
        return "the option direct=off";
    }
    pthread_once(&opening, open_vm);
    const char *unlisted = is_hotspot ? pj_allow_list_refusal(tool) : "the VM is not HotSpot";
    if (unlisted != NULL) {
        return unlisted;
    }
    if (!pj_gate_is_possible()) {
        return NO_BARRIER;
    }
    if (!watch_collections()) {
        return "the VM does not announce its collections";
    }
    bool passed = (*env)->PushLocalFrame(env, 64) == JNI_OK;
    if (passed) {
        passed = pj_self_test(env, tool);
        *knows_boxes = passed && pj_measure_boxes(env, boxes);
        (*env)->PopLocalFrame(env, NULL);
    }
    (*env)->ExceptionClear(env);
    return passed ? NULL : "the self-test failed";
}

/* Threads that race here each examine the VM, and the first to finish decides. */
bool pj_hotspot_is_direct(JNIEnv *env) {
    if (!atomic_load(&is_decided)) {
        pj_box_layout boxes;
        bool knows_boxes = false;
        const char *found = examine(env, &boxes, &knows_boxes);
        pthread_mutex_lock(&deciding);
        if (!atomic_load(&is_decided)) {
            refusal = found != NULL || pj_gate_start() ? found : "the gate could not be started";
            if (refusal == NULL && knows_boxes) {
                pj_use_boxes(&boxes);
            }
            atomic_store(&is_decided, true);
        }
        pthread_mutex_unlock(&deciding);
    }
    return refusal == NULL;
}

const char *pj_hotspot_refusal(JNIEnv *env) {
    if (!pj_hotspot_is_direct(env)) {
        return refusal;
    }
    return pj_gate_await() ? NULL : NO_BARRIER;
}
