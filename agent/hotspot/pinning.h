/*
 * Critical sections, counted where the VM's own functions count them, so that either side may end
 * what the other began. That is known for the GCLocker of JDK 17 and 21, and for G1 from 25.
 */
#ifndef PJ_AGENT_HOTSPOT_PINNING_H
#define PJ_AGENT_HOTSPOT_PINNING_H

#include "java_thread.h"
#include "oops.h"

/* Written only by pj_pinning_start, but for unblocked_at. */
extern struct pj_pinning {
    /* Null where G1 pins regions. It is odd during a safepoint. */
    const volatile uint32_t *safepoint_counter;
    /*
     * The GCLocker's flag for a collection that waits is not exported. But only a safepoint sets
     * it, so it is clear while the counter has a value at which the VM let a thread in.
     */
    _Atomic uint32_t unblocked_at;

    /* The thread's G1RegionPinCache, from its JNIEnv. */
    ptrdiff_t cached_region, cached_count;
    const uintptr_t *regions;
    size_t region_bias;
    unsigned region_shift;
    ptrdiff_t pinned_object_count;
} pj_pinning __attribute__((visibility("hidden")));

/* Whether the rest may be used. Called once, after pj_layout_start has succeeded. */
bool pj_pinning_start(jvmtiEnv *jvmti, JNIEnv *env, const jniNativeInterface *jni);

/* Calls the VM's GetPrimitiveArrayCritical, and learns from it. */
void *pj_pin_in_vm(JNIEnv *env, const jniNativeInterface *jni, jarray array, jboolean *is_copy);

PJ_INLINE void pj_count_region_pin(JNIEnv *env, pj_oop array, int change) {
    uint32_t region = (uint32_t)((array >> pj_pinning.region_shift) - pj_pinning.region_bias);
    uint32_t *cached = &PJ_AT(uint32_t, env, pj_pinning.cached_region);
    size_t *count = &PJ_AT(size_t, env, pj_pinning.cached_count);
    if (region != *cached) {
        if (*count != 0) {
            __atomic_fetch_add(
                &PJ_AT(size_t, pj_pinning.regions[*cached], pj_pinning.pinned_object_count), *count,
                __ATOMIC_RELAXED);
        }
        *cached = region;
        *count = 0;
    }
    *count += (size_t)change;
}

/* Begins (1) or ends (-1) a critical section, after pj_enter_vm. False if the VM has to. */
PJ_INLINE bool pj_change_pin(JNIEnv *env, pj_oop array, int change) {
    if (pj_pinning.safepoint_counter == NULL) {
        pj_count_region_pin(env, array, change);
        return true;
    }
    int *depth = &PJ_AT(int, env, pj_layout.thread.jni_active_critical);
    bool is_outermost = *depth == 0 || *depth + change == 0;
    if (is_outermost && *pj_pinning.safepoint_counter !=
                            atomic_load_explicit(&pj_pinning.unblocked_at, memory_order_relaxed)) {
        return false;
    }
    *depth += change;
    return true;
}

#endif
