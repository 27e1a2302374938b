/*
 * Reading objects and their classes. All of it needs pj_enter_heap or pj_enter_vm. Where a
 * collector's barrier would have work to do, these give up, and the VM's own function does it.
 */
#ifndef PJ_AGENT_HOTSPOT_OOPS_H
#define PJ_AGENT_HOTSPOT_OOPS_H

#include "layout.h"

/* An object's address. */
typedef uintptr_t pj_oop;

enum {
    PJ_WEAK_TAG = 1,
    /* JDK 17 has no tag for a global reference. */
    PJ_TAG_MASK = 3,
    PJ_MARK_KLASS_SHIFT = 42
};

PJ_INLINE bool pj_shenandoah_may_move(pj_oop object) {
    size_t index = (object - pj_layout.shenandoah.base) >> pj_layout.shenandoah.region_shift;
    unsigned state = PJ_AT(volatile unsigned, pj_layout.shenandoah.regions[index],
                           pj_layout.shenandoah.region_state);
    return (pj_layout.shenandoah.moving_states >> state & 1) != 0;
}

/* What a strong reference in the heap or in a global handle points to; 0 if that is not known. */
PJ_INLINE pj_oop pj_pass_barrier(uintptr_t word) {
    switch (pj_layout.heap.barrier) {
    case PJ_ZGC_BARRIER:
        return (word & *pj_layout.zgc.load_bad_mask) == 0 ? word : 0;
    case PJ_GENERATIONAL_ZGC_BARRIER:
        return (word & *pj_layout.zgc.load_bad_mask) == 0 ? word >> *pj_layout.zgc.load_shift : 0;
    case PJ_SHENANDOAH_BARRIER:
        return word == 0 || pj_shenandoah_may_move(word) ? 0 : word;
    default:
        return word;
    }
}

/*
 * The object behind a reference that is not NULL, or 0 if the VM has to tell. Of a weak reference,
 * the object may be garbage: nothing that it points to, nor itself, may become reachable again.
 */
PJ_INLINE pj_oop pj_peek(jobject reference) {
    uintptr_t tag = (uintptr_t)reference & PJ_TAG_MASK;
    uintptr_t word = *(const volatile uintptr_t *)((uintptr_t)reference - tag);
    if (PJ_LIKELY(pj_layout.heap.barrier == PJ_NO_BARRIER)) {
        return word;
    }
    if (pj_layout.heap.barrier == PJ_GENERATIONAL_ZGC_BARRIER) {
        /* A local reference has no colour. */
        if (tag == 0) {
            return word;
        }
        if (tag == PJ_WEAK_TAG && (word & *pj_layout.zgc.mark_bad_mask) != 0) {
            return 0;
        }
    } else if (pj_layout.heap.barrier == PJ_SHENANDOAH_BARRIER && tag == PJ_WEAK_TAG) {
        return 0;
    }
    return pj_pass_barrier(word);
}

/* Like pj_peek, for any use. A concurrent marking has to be told of a weak reference's object. */
PJ_INLINE pj_oop pj_resolve(jobject reference) {
    return PJ_UNLIKELY((uintptr_t)reference & PJ_WEAK_TAG) ? 0 : pj_peek(reference);
}

/* Reads a strong reference in the heap, which may be null. False if the VM has to. */
PJ_INLINE bool pj_load_oop(uintptr_t address, pj_oop *object) {
    uintptr_t word;
    if (PJ_LIKELY(pj_layout.heap.has_narrow_oops)) {
        word = *(const volatile uint32_t *)address;
        word = word == 0 ? 0 : pj_layout.heap.oop_base + (word << pj_layout.heap.oop_shift);
    } else {
        word = *(const volatile uintptr_t *)address;
    }
    if (PJ_LIKELY(pj_layout.heap.barrier == PJ_NO_BARRIER)) {
        *object = word;
        return true;
    }
    *object = pj_pass_barrier(word);
    /* Generational ZGC colours null too, in the low 16 bits. */
    return *object != 0 || word <= UINT16_MAX;
}

/* Stores a reference in an object that this thread has just allocated, which needs no barrier. */
PJ_INLINE void pj_initialise_oop(uintptr_t address, pj_oop object) {
    if (PJ_LIKELY(pj_layout.heap.has_narrow_oops)) {
        *(uint32_t *)address =
            (uint32_t)((object - pj_layout.heap.oop_base) >> pj_layout.heap.oop_shift);
    } else if (pj_layout.heap.barrier == PJ_GENERATIONAL_ZGC_BARRIER) {
        *(uintptr_t *)address =
            object << *pj_layout.zgc.load_shift | *pj_layout.zgc.store_good_mask;
    } else {
        *(uintptr_t *)address = object;
    }
}

PJ_INLINE pj_klass pj_klass_of_oop(pj_oop object) {
    uintptr_t narrow;
    if (PJ_LIKELY(pj_layout.heap.header == PJ_NARROW_KLASS)) {
        narrow = PJ_AT(uint32_t, object, 8);
    } else if (pj_layout.heap.header == PJ_KLASS_IN_MARK) {
        narrow = PJ_AT(volatile uintptr_t, object, 0) >> PJ_MARK_KLASS_SHIFT;
    } else {
        return PJ_AT(pj_klass, object, 8);
    }
    return pj_layout.heap.klass_base + (narrow << pj_layout.heap.klass_shift);
}

/* 0 for a primitive type's Class. */
PJ_INLINE pj_klass pj_klass_of_mirror(pj_oop mirror) {
    return PJ_AT(pj_klass, mirror, pj_layout.klass.of_mirror);
}

/* The Class object, or 0 if the VM has to tell. */
PJ_INLINE pj_oop pj_mirror_of(pj_klass klass) {
    uintptr_t word = *PJ_AT(const volatile uintptr_t *, klass, pj_layout.klass.java_mirror);
    return PJ_LIKELY(pj_layout.heap.barrier == PJ_NO_BARRIER) ? word : pj_pass_barrier(word);
}

PJ_INLINE bool pj_is_subtype(pj_klass klass, pj_klass super) {
    uint32_t offset = PJ_AT(uint32_t, super, pj_layout.klass.super_check_offset);
    if (klass == super || PJ_AT(volatile pj_klass, klass, offset) == super) {
        return true;
    }
    if (offset != pj_layout.klass.secondary_super_cache) {
        return false;
    }
    /* An Array<Klass*>: its length, then its elements. */
    const pj_klass *supers = PJ_AT(const pj_klass *, klass, pj_layout.klass.secondary_supers);
    for (int i = *(const int *)supers; i > 0; i--) {
        if (supers[i] == super) {
            return true;
        }
    }
    return false;
}

/*
 * An instance's size, with the low bit set if the VM must allocate it. For an array it is negative,
 * and its bytes are a tag, the header's size, the element's BasicType and the log of its size.
 */
PJ_INLINE int32_t pj_layout_helper(pj_klass klass) {
    return PJ_AT(int32_t, klass, pj_layout.klass.layout_helper);
}

PJ_INLINE size_t pj_array_header_size(int32_t layout_helper) {
    return (uint8_t)(layout_helper >> 16);
}

PJ_INLINE size_t pj_array_bytes(int32_t layout_helper, jsize length) {
    return (size_t)length << (uint8_t)layout_helper;
}

PJ_INLINE bool pj_is_type_array(int32_t layout_helper) {
    return (uint32_t)layout_helper >> 30 == 3;
}

PJ_INLINE jsize pj_array_length(pj_oop array) {
    return PJ_AT(jsize, array, pj_layout.heap.array_length);
}

PJ_INLINE uintptr_t pj_element_address(pj_oop array, jsize index) {
    int32_t helper = pj_layout_helper(pj_klass_of_oop(array));
    return array + pj_array_header_size(helper) + pj_array_bytes(helper, index);
}

/* An instance jfieldID is `offset << 2 | 2`. */
PJ_INLINE uintptr_t pj_instance_offset(jfieldID field) {
    return (uintptr_t)field >> 2;
}

/* A static jfieldID points to a JNIid. Returns the field's address, or 0 if the VM has to. */
PJ_INLINE uintptr_t pj_static_address(jfieldID field) {
    pj_oop mirror = pj_mirror_of(PJ_AT(pj_klass, field, pj_layout.jni_id.holder));
    return mirror == 0 ? 0 : mirror + PJ_AT(uint32_t, field, pj_layout.jni_id.offset);
}

/* Whether it is a java.lang.ref.Reference, whose referent needs the collector's barriers. */
PJ_INLINE bool pj_is_reference_object(pj_oop object) {
    return PJ_AT(uint8_t, pj_klass_of_oop(object), pj_layout.klass.reference_type) != 0;
}

#endif
