/*
 * Allocating in the thread's TLAB, as compiled code does. It needs pj_enter_vm: a safepoint that
 * posts no event may retire the TLAB. The VM lowers a TLAB's end where it wants a sample, and
 * reports allocations only when it refills one, so it loses none of that.
 */
#ifndef PJ_AGENT_HOTSPOT_TLAB_H
#define PJ_AGENT_HOTSPOT_TLAB_H

#include "oops.h"

#include <string.h>

enum {
    PJ_UNLOCKED_MARK = 1,
    PJ_SLOW_PATH_BIT = 1,
    /* The VM refuses the longest arrays, also where a TLAB has the room. */
    PJ_LONGEST_ARRAY = INT32_MAX - 256
};

/* Memory that is not cleared, or 0. It must be a whole object before the thread leaves the VM. */
PJ_INLINE pj_oop pj_tlab_allocate(JNIEnv *env, size_t size) {
    uintptr_t top = PJ_AT(uintptr_t, env, pj_layout.thread.tlab_top);
    if (PJ_UNLIKELY(PJ_AT(uintptr_t, env, pj_layout.thread.tlab_end) - top < size)) {
        return 0;
    }
    PJ_AT(uintptr_t, env, pj_layout.thread.tlab_top) = top + size;
    __builtin_prefetch((const char *)top + size + 256, 1);
    return top;
}

/* The size is a multiple of 8. Most objects are too small for a call to pay. */
PJ_INLINE void pj_clear(uintptr_t start, size_t size) {
    if (size > 128) {
        memset((void *)start, 0, size);
        return;
    }
    for (size_t i = 0; i < size; i += 8) {
        PJ_AT(volatile uint64_t, start, i) = 0;
    }
}

PJ_INLINE void pj_set_header(pj_oop object, pj_klass klass) {
    uintptr_t narrow = (klass - pj_layout.heap.klass_base) >> pj_layout.heap.klass_shift;
    uintptr_t mark = PJ_UNLIKELY(pj_layout.klass.prototype_header >= 0)
                         ? PJ_AT(uintptr_t, klass, pj_layout.klass.prototype_header)
                         : PJ_UNLOCKED_MARK;
    if (PJ_LIKELY(pj_layout.heap.header == PJ_NARROW_KLASS)) {
        PJ_AT(uint32_t, object, 8) = (uint32_t)narrow;
    } else if (pj_layout.heap.header == PJ_KLASS_IN_MARK) {
        mark |= narrow << PJ_MARK_KLASS_SHIFT;
    } else {
        PJ_AT(pj_klass, object, 8) = klass;
    }
    PJ_AT(uintptr_t, object, 0) = mark;
}

/* 0 if the VM has to: the class is abstract, an array, not initialised, or has a finalizer. */
PJ_INLINE pj_oop pj_new_instance(JNIEnv *env, pj_klass klass) {
    int32_t size = pj_layout_helper(klass);
    if (PJ_UNLIKELY(size <= 0 || (size & PJ_SLOW_PATH_BIT) != 0 ||
                    !pj_klass_is_initialised(klass))) {
        return 0;
    }
    pj_oop object = pj_tlab_allocate(env, (size_t)size);
    if (PJ_LIKELY(object != 0)) {
        pj_clear(object + 8, (size_t)size - 8);
        pj_set_header(object, klass);
    }
    return object;
}

/* The length is not negative. Unless `clears`, the caller fills in every element. */
PJ_INLINE pj_oop pj_new_array(JNIEnv *env, pj_klass klass, jsize length, bool clears) {
    int32_t helper = pj_layout_helper(klass);
    size_t used = pj_array_header_size(helper) + pj_array_bytes(helper, length);
    size_t size = (used + pj_layout.heap.alignment_mask) & ~pj_layout.heap.alignment_mask;
    pj_oop array = PJ_LIKELY(length <= PJ_LONGEST_ARRAY) ? pj_tlab_allocate(env, size) : 0;
    if (PJ_LIKELY(array != 0)) {
        if (clears) {
            pj_clear(array + 8, size - 8);
        } else {
            pj_clear(array + 8, (pj_array_header_size(helper) - 1) & ~(size_t)7);
            pj_clear(array + (used & ~(size_t)7), size - (used & ~(size_t)7));
        }
        pj_set_header(array, klass);
        PJ_AT(jsize, array, pj_layout.heap.array_length) = length;
    }
    return array;
}

#endif
