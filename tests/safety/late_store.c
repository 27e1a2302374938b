/*
 * Copies arrays with the store of the thread's state held back: stores leave a processor in order,
 * so it waits for microseconds behind others that miss every cache. Without a fence or the gate, a
 * safepoint then misses the thread, and a collection starts in the middle of its copy.
 */
#include "safety.h"

#include <jvmti.h>
#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    LENGTH = 1 << 16,
    COLD_STORES = 16,
    /* Far enough apart that nothing is prefetched. */
    COLD_STRIDE = 4096 + 64
};

static jlong written[LENGTH], copy[LENGTH];
static volatile char cold[COLD_STORES * COLD_STRIDE];

/* The two threads race only on different processors, which a busy machine seldom gives them. */
static void stay_on_processor(int nth) {
    static _Thread_local bool is_placed;
    cpu_set_t allowed;
    if (is_placed || sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
        return;
    }
    is_placed = true;
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &allowed) && nth-- != 0) {
            CPU_CLR(cpu, &allowed);
        }
    }
    sched_setaffinity(0, sizeof allowed, &allowed);
}

/* The agent's own callback has run by now. */
static void JNICALL on_collection(UNUSED jvmtiEnv *jvmti) {
    const volatile jlong *watched = copy;
    for (size_t i = 0; i < LENGTH; i += LENGTH / 16) {
        REQUIRE(watched[i] == watched[LENGTH - 1]);
    }
    stay_on_processor(0);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    jvmtiEnv *jvmti;
    const jvmtiCapabilities wanted = {.can_generate_garbage_collection_events = 1};
    const jvmtiEventCallbacks callbacks = {.GarbageCollectionStart = on_collection};
    REQUIRE((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK);
    REQUIRE((*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE);
    REQUIRE((*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE);
    REQUIRE((*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE,
                                               JVMTI_EVENT_GARBAGE_COLLECTION_START,
                                               NULL) == JVMTI_ERROR_NONE);
    return JNI_VERSION_1_8;
}

static void hold_stores_back(void) {
#ifdef __x86_64__
    for (size_t i = 0; i < COLD_STORES; i++) {
        __builtin_ia32_clflush((const void *)(uintptr_t)&cold[i * COLD_STRIDE]);
    }
    __builtin_ia32_mfence();
#endif
    for (size_t i = 0; i < COLD_STORES; i++) {
        cold[i * 17 % COLD_STORES * COLD_STRIDE] = 1;
    }
}

/* Each array has one value throughout, which no other has. */
NATIVE(void, LateStore_read)(JNIEnv *env, UNUSED jclass owner, jlongArray one, jlongArray other) {
    stay_on_processor(1);
    for (int step = 0; step < 100; step++) {
        hold_stores_back();
        (*env)->GetLongArrayRegion(env, step % 2 == 0 ? one : other, 0, LENGTH, copy);
    }
}

/* For when collections are no longer announced: one that moves the array loses the rest. */
NATIVE(void, LateStore_write)(JNIEnv *env, UNUSED jclass owner, jlongArray array) {
    for (jlong step = 1; step <= 20; step++) {
        written[0] = written[LENGTH - 1] = step;
        hold_stores_back();
        (*env)->SetLongArrayRegion(env, array, 0, LENGTH, written);
        jlong ends[2];
        (*env)->GetLongArrayRegion(env, array, 0, 1, &ends[0]);
        (*env)->GetLongArrayRegion(env, array, LENGTH - 1, 1, &ends[1]);
        REQUIRE(ends[0] == step && ends[1] == step);
    }
}
