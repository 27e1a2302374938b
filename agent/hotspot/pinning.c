#include "pinning.h"

#include "vm_structs.h"

#include <string.h>

enum {
    /* G1's data for a thread comes before the TLAB. */
    MOST_WORDS_BEFORE_TLAB = 128
};

struct pj_pinning pj_pinning = {.unblocked_at = UINT32_MAX};

/*
 * The VM's generated GetIntField starts by loading the counter, and testing its lowest bit. It uses
 * two of r8 to r15, which may be one; builds differ in which.
 */
static const volatile uint32_t *counter_loaded_by(const uint8_t *code, uint8_t value,
                                                  uint8_t pointer) {
    const uint8_t load_near[] = {0x44, 0x8b, (uint8_t)(value << 3 | 5)}; /* mov value, [rip + x] */
    const uint8_t load_address[] = {0x49, 0xb8 | pointer};               /* mov pointer, x */
    const uint8_t load_far[] = {0x45, 0x8b, (uint8_t)(value << 3 | pointer)};
    const uint8_t test[] = {0x4c, 0x8b, 0xce,             /* mov r9, rsi */
                            0x41, 0xf6, 0xc0 | value, 1}; /* test value, 1 */
    if (memcmp(code, load_near, sizeof load_near) == 0 &&
        memcmp(code + 7, test, sizeof test) == 0) {
        int32_t distance;
        memcpy(&distance, code + 3, sizeof distance);
        return (const uint32_t *)(code + 7 + distance);
    }
    const uint32_t *counter = NULL;
    if (memcmp(code, load_address, sizeof load_address) == 0 &&
        memcmp(code + 10, load_far, sizeof load_far) == 0 &&
        memcmp(code + 13, test, sizeof test) == 0) {
        memcpy((void *)&counter, code + 2, sizeof counter);
    }
    return counter;
}

static const volatile uint32_t *find_safepoint_counter(const jniNativeInterface *jni) {
    const uint8_t *code = (const uint8_t *)(uintptr_t)jni->GetIntField;
    const volatile uint32_t *counter = NULL;
    for (uint8_t registers = 0; counter == NULL && registers < 8 * 8; registers++) {
        counter = counter_loaded_by(code, registers / 8, registers % 8);
    }
    return counter;
}

static bool start_gc_locker(JNIEnv *env, const jniNativeInterface *jni, jarray sample) {
    const volatile int *depth = &PJ_AT(int, env, pj_layout.thread.jni_active_critical);
    int before = *depth;
    void *elements = jni->GetPrimitiveArrayCritical(env, sample, NULL);
    int during = *depth;
    jni->ReleasePrimitiveArrayCritical(env, sample, elements, 0);
    pj_pinning.safepoint_counter = find_safepoint_counter(jni);
    return before == 0 && during == 1 && *depth == 0 && pj_pinning.safepoint_counter != NULL;
}

/* The count is the one word that a second pin raises by 1, right behind the array's region. */
static bool find_pin_cache(JNIEnv *env, const jniNativeInterface *jni, jarray sample) {
    const volatile size_t *thread = &PJ_AT(size_t, env, pj_layout.thread.start);
    size_t words = (size_t)(pj_layout.thread.tlab_top - pj_layout.thread.start) / 8;
    size_t before[MOST_WORDS_BEFORE_TLAB];
    if (words > MOST_WORDS_BEFORE_TLAB) {
        return false;
    }
    void *elements = jni->GetPrimitiveArrayCritical(env, sample, NULL);
    size_t region = ((uintptr_t)elements >> pj_pinning.region_shift) - pj_pinning.region_bias;
    for (size_t i = 0; i < words; i++) {
        before[i] = thread[i];
    }
    jni->GetPrimitiveArrayCritical(env, sample, NULL);
    int found = 0;
    for (size_t i = 1; i < words; i++) {
        if (thread[i] == before[i] + 1 && (uint32_t)thread[i - 1] == region) {
            pj_pinning.cached_count = pj_layout.thread.start + (ptrdiff_t)(8 * i);
            pj_pinning.cached_region = pj_pinning.cached_count - 8;
            found++;
        }
    }
    jni->ReleasePrimitiveArrayCritical(env, sample, elements, 0);
    jni->ReleasePrimitiveArrayCritical(env, sample, elements, 0);
    return found == 1;
}

static bool start_region_pins(JNIEnv *env, const jniNativeInterface *jni, jarray sample) {
    const uintptr_t *heap = pj_vm_static("Universe", "_collectedHeap");
    ptrdiff_t manager = pj_vm_offset("G1CollectedHeap", "_hrm");
    ptrdiff_t regions = pj_vm_offset("G1HeapRegionManager", "_regions");
    ptrdiff_t base = pj_vm_offset("G1HeapRegionTable", "_base");
    ptrdiff_t bias = pj_vm_offset("G1HeapRegionTable", "_bias");
    ptrdiff_t shift = pj_vm_offset("G1HeapRegionTable", "_shift_by");
    pj_pinning.pinned_object_count = pj_vm_offset("G1HeapRegion", "_pinned_object_count");
    if (heap == NULL ||
        (manager | regions | base | bias | shift | pj_pinning.pinned_object_count) < 0) {
        return false;
    }
    uintptr_t table = *heap + (uintptr_t)(manager + regions);
    pj_pinning.regions = PJ_AT(const uintptr_t *, table, base);
    pj_pinning.region_bias = PJ_AT(size_t, table, bias);
    pj_pinning.region_shift = PJ_AT(unsigned, table, shift);
    /* A collection in between empties the cache. */
    for (int attempt = 0; attempt < PJ_PROOF_ATTEMPTS; attempt++) {
        if (find_pin_cache(env, jni, sample)) {
            return true;
        }
    }
    return false;
}

bool pj_pinning_start(jvmtiEnv *jvmti, JNIEnv *env, const jniNativeInterface *jni) {
    bool has_locker = pj_vm_jdk(jvmti) < 25 && (pj_layout.heap.barrier == PJ_NO_BARRIER ||
                                                pj_layout.heap.barrier == PJ_ZGC_BARRIER);
    if (!has_locker && !pj_vm_flag("UseG1GC")) {
        return false;
    }
    jarray sample = jni->NewByteArray(env, 1);
    if (sample == NULL) {
        jni->ExceptionClear(env);
        return false;
    }
    bool is_known =
        has_locker ? start_gc_locker(env, jni, sample) : start_region_pins(env, jni, sample);
    jni->DeleteLocalRef(env, sample);
    return is_known;
}

void *pj_pin_in_vm(JNIEnv *env, const jniNativeInterface *jni, jarray array, jboolean *is_copy) {
    const volatile uint32_t *counter = pj_pinning.safepoint_counter;
    uint32_t before = counter == NULL ? 1 : *counter;
    void *elements = jni->GetPrimitiveArrayCritical(env, array, is_copy);
    /* An outermost section begins only while no collection waits. */
    if (before % 2 == 0 && *counter == before &&
        PJ_AT(int, env, pj_layout.thread.jni_active_critical) == 1) {
        atomic_store_explicit(&pj_pinning.unblocked_at, before, memory_order_relaxed);
    }
    return elements;
}
