/*
 * The accessors' side of the gate, which keeps objects still while a thread touches them.
 *
 * A thread sets its *busy* word and then reads its *open* word. A collection first clears every
 * *open*, then runs membarrier, then waits until no thread is *busy*. The membarrier stands for the
 * fence that is missing here between the store and the load: a thread has either made its *busy*
 * visible before it, and is waited for, or reads *open* after it, and keeps out. x86-64 orders the
 * rest: the load of *open* before the dereference, and the access before the clearing of *busy*.
 */
#ifndef PREJNI_INTERNAL_GATE_H
#define PREJNI_INTERNAL_GATE_H

#include <prejni/internal/rows.h>

PREJNI_BEGIN_

/* From the thread pointer to the gate's words. Set before any handle is direct. */
PREJNI_API extern ptrdiff_t prejni_gate_offset_;

/*
 * For each direct static field in prejni_first_page_: 0 until its class is initialised, and then
 * the address of its holder's cell plus 1. *open* is 0 or 1, so one test covers both.
 */
PREJNI_API extern uintptr_t prejni_first_holders_[PREJNI_PAGE_ROWS_];

/* Opens the gate of a thread that is new to it. */
PREJNI_API void prejni_join_gate_(void) __attribute__((cold));

#if defined(__x86_64__) && defined(__linux__)

PREJNI_INLINE_ void prejni_leave_gate_(ptrdiff_t gate) {
    __asm__ volatile("movq $0, %%fs:%c1(%0)" : : "r"(gate), "i"(PREJNI_GATE_BUSY) : "memory");
}

/* Sets *busy*, and says whether the gate is open. prejni_leave_gate_ follows either way. */
PREJNI_INLINE_ bool prejni_try_gate_(ptrdiff_t gate) {
    bool is_open;
    __asm__ volatile("movq $1, %%fs:%c2(%1)\n\tcmpq $0, %%fs:%c3(%1)"
                     : "=@ccne"(is_open)
                     : "r"(gate), "i"(PREJNI_GATE_BUSY), "i"(PREJNI_GATE_OPEN)
                     : "memory");
    return is_open;
}

/* Likewise, but false too if `holder` is 0. */
PREJNI_INLINE_ bool prejni_try_gate_with_(ptrdiff_t gate, uintptr_t holder) {
    bool is_open;
    __asm__ volatile("movq $1, %%fs:%c2(%1)\n\ttestq %4, %%fs:%c3(%1)"
                     : "=@ccne"(is_open)
                     : "r"(gate), "i"(PREJNI_GATE_BUSY), "i"(PREJNI_GATE_OPEN), "r"(holder)
                     : "memory");
    return is_open;
}

#else

PREJNI_INLINE_ void prejni_leave_gate_(ptrdiff_t gate) {
    (void)gate;
}

PREJNI_INLINE_ bool prejni_try_gate_(ptrdiff_t gate) {
    (void)gate;
    return false;
}

PREJNI_INLINE_ bool prejni_try_gate_with_(ptrdiff_t gate, uintptr_t holder) {
    (void)gate, (void)holder;
    return false;
}

#endif

/* Where the VM keeps an object's address. The low bits tag global and weak references. */
PREJNI_INLINE_ char *volatile *prejni_cell_of_(jobject reference) {
    return (char *volatile *)((uintptr_t)reference & ~(uintptr_t)3);
}

/* The address of the object behind `reference`, good until prejni_leave_gate_; NULL for JNI. */
PREJNI_INLINE_ char *prejni_enter_gate_(ptrdiff_t gate, jobject reference) {
    if (PREJNI_LIKELY_(prejni_try_gate_(gate))) {
        char *object = *prejni_cell_of_(reference);
        /* A weak reference may have been cleared. */
        if (PREJNI_LIKELY_(object != NULL)) {
            return object;
        }
    }
    prejni_leave_gate_(gate);
    prejni_join_gate_();
    return NULL;
}

/* Like prejni_enter_gate_, for an instance field's object. */
PREJNI_INLINE_ char *prejni_enter_object_(ptrdiff_t gate, jobject object, uint64_t bits) {
    return PREJNI_LIKELY_((bits & PREJNI_DIRECT_BIT) != 0 && object != NULL)
               ? prejni_enter_gate_(gate, object)
               : NULL;
}

/* Like prejni_enter_gate_, for the Class object that holds a static field. False for JNI. */
PREJNI_INLINE_ bool prejni_enter_holder_(ptrdiff_t gate, uint64_t bits, prejni_type type,
                                         char **holder) {
    uint32_t index = prejni_first_index_(bits, PREJNI_STATIC_BIT | PREJNI_DIRECT_BIT, type);
    if (PREJNI_LIKELY_(index < PREJNI_PAGE_ROWS_)) {
        uintptr_t cell = __atomic_load_n(&prejni_first_holders_[index], __ATOMIC_RELAXED);
        if (PREJNI_LIKELY_(prejni_try_gate_with_(gate, cell))) {
            /* The handle has no weak bit, so the cell is never cleared. */
            *holder = *(char *volatile *)(cell - 1);
            return true;
        }
        prejni_leave_gate_(gate);
        prejni_join_gate_();
        return false;
    }
    if (PREJNI_LIKELY_((bits & PREJNI_DIRECT_BIT) == 0)) {
        return false;
    }
    const prejni_row_ *row = prejni_row_of_(bits);
    *holder = prejni_stored_id_(row) == NULL ? NULL : prejni_enter_gate_(gate, row->extra.holder);
    return *holder != NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define PREJNI_IN_HEAP_(type, object, bits) (*(volatile type *)((object) + (uint32_t)(bits)))
/* The gate's barriers hold a read in place. Without volatile, it takes two instructions fewer. */
#define PREJNI_FROM_HEAP_(type, object, bits) (*(const type *)((object) + (uint32_t)(bits)))
/* What HotSpot stores for a value: of a boolean, the lowest bit. */
#define PREJNI_STORED_(type, TYPE, value)                                                          \
    (PREJNI_TYPE_##TYPE == PREJNI_TYPE_BOOLEAN ? (type)((jboolean)(value)&1) : (value))
/* NOLINTEND(bugprone-macro-parentheses) */

PREJNI_END_

#endif
