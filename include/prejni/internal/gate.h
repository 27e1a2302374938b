/*
 * The accessors' side of the gate, which keeps objects still while a thread touches them.
 * docs/direct-access.md has the protocol, and agent/hotspot/heap_gate.c the other side.
 *
 * A write tells the VM that its thread is inside, then checks that no safepoint is pending. A read
 * is a restartable sequence, which the kernel abandons if the thread is interrupted, so nobody ever
 * waits for it. Neither has a fence: a collection starts with a barrier on all threads. Where it
 * does not, these give up, and the accessor calls JNI.
 */
#ifndef PREJNI_INTERNAL_GATE_H
#define PREJNI_INTERNAL_GATE_H

#include <prejni/internal/rows.h>

PREJNI_BEGIN_

/* The agent's. Set before any handle is direct. */
PREJNI_API extern const prejni_gate_words_ *prejni_gate_;

/* Where the VM keeps an object's address, which is NULL once a weak reference is cleared. */
typedef char *const volatile *prejni_cell_;

/* For each direct static field in prejni_first_page_, its holder's; NULL until it may be used. */
PREJNI_API extern prejni_cell_ prejni_first_holders_[PREJNI_PAGE_ROWS_];

/* Like prejni_enter_gate_, with the fence and the load barrier that the collector needs. */
PREJNI_API char *prejni_enter_through_agent_(JNIEnv *env, jobject object);

/* The low bits tag global and weak references. */
PREJNI_INLINE_ prejni_cell_ prejni_cell_of_(jobject reference) {
    return (prejni_cell_)((uintptr_t)reference & ~(uintptr_t)3);
}

/* The cell of an instance field's object; NULL for JNI. */
PREJNI_INLINE_ prejni_cell_ prejni_object_cell_(jobject object, uint64_t bits) {
    return PREJNI_LIKELY_((bits & PREJNI_DIRECT_BIT) != 0) ? prejni_cell_of_(object) : NULL;
}

/* The cell of the Class object that holds a static field; NULL for JNI. */
PREJNI_INLINE_ prejni_cell_ prejni_holder_cell_(uint64_t bits, prejni_type type) {
    uint32_t index = prejni_first_index_(bits, PREJNI_STATIC_BIT | PREJNI_DIRECT_BIT, type);
    if (PREJNI_LIKELY_(index < PREJNI_PAGE_ROWS_)) {
        return __atomic_load_n(&prejni_first_holders_[index], __ATOMIC_RELAXED);
    }
    if (PREJNI_LIKELY_((bits & PREJNI_DIRECT_BIT) == 0)) {
        return NULL;
    }
    const prejni_row_ *row = prejni_row_of_(bits);
    return prejni_stored_id_(row) == NULL ? NULL : prejni_cell_of_(row->extra.holder);
}

/* Only x86-64 has direct handles. It keeps stores in order, and loads. */
PREJNI_INLINE_ void prejni_set_state_(JNIEnv *env, ptrdiff_t offset, int state) {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    *(volatile int *)((uintptr_t)env + (uintptr_t)offset) = state;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* An object that stays where it is until prejni_leave_gate_. */
typedef struct {
    char *address;
    ptrdiff_t state;
} prejni_held_;

PREJNI_INLINE_ void prejni_leave_gate_(JNIEnv *env, prejni_held_ held) {
    prejni_set_state_(env, held.state, PREJNI_THREAD_IN_NATIVE);
}

/* False for JNI, as when `cell` is NULL. The mask is read after the store, and before the poll. */
PREJNI_INLINE_ bool prejni_enter_gate_(JNIEnv *env, prejni_cell_ cell, prejni_held_ *held) {
    if (!PREJNI_LIKELY_(cell != NULL)) {
        return false;
    }
    const prejni_gate_words_ *gate = prejni_gate_;
    held->state = gate->thread_state;
    prejni_set_state_(env, held->state, PREJNI_THREAD_IN_VM);
    intptr_t mask = __atomic_load_n(&gate->poll_mask, __ATOMIC_ACQUIRE);
    intptr_t poll = *(const volatile intptr_t *)((uintptr_t)env + (uintptr_t)gate->polling_word);
    if (PREJNI_LIKELY_((poll & mask) == 0)) {
        held->address = *cell;
        if (PREJNI_LIKELY_(held->address != NULL)) {
            return true;
        }
    }
    prejni_leave_gate_(env, *held);
    return false;
}

/* For work that costs more than one JNI call, and so is worth entering on any collector. */
PREJNI_INLINE_ bool prejni_hold_object_(JNIEnv *env, jobject object, uint64_t bits,
                                        prejni_held_ *held) {
    prejni_cell_ cell = prejni_object_cell_(object, bits);
    if (!PREJNI_LIKELY_(cell != NULL)) {
        return false;
    }
    if (!PREJNI_LIKELY_(prejni_enter_gate_(env, cell, held))) {
        held->address = prejni_enter_through_agent_(env, object);
    }
    return held->address != NULL;
}

#if defined(__x86_64__) && defined(__linux__)

/*
 * The sequence runs from 1 to 2, 3 describes it to the kernel, and 4 is where it is abandoned,
 * after the C library's signature. The thread's struct rseq has the CPU at 4, negative if the
 * kernel does not know the thread, and the description at 8. That is cleared, as the binding may be
 * unloaded.
 * "?" keeps the sections with a C++ function that the linker may discard.
 */
#define PREJNI_SEQUENCE_(loads)                                                                    \
    "leaq 3f(%%rip), %[object]\n\t"                                                                \
    "movq %[object], %%fs:8(%[rseq])\n"                                                            \
    "1:\tmovl %[read_blocks], %k[object]\n\t"                                                      \
    "orl %%fs:4(%[rseq]), %k[object]\n\t"                                                          \
    "js 4f\n\t"                                                                                    \
    "movq (%[cell]), %[object]\n\t"                                                                \
    "testq %[object], %[object]\n\t"                                                               \
    "jz 2f\n\t" loads "\n"                                                                         \
    "2:\tmovq $0, %%fs:8(%[rseq])\n\t"                                                             \
    ".pushsection .data.rel.ro.prejni, \"aw?\", @progbits\n\t"                                     \
    ".balign 32\n"                                                                                 \
    "3:\t.quad 0, 1b, 2b - 1b, 4f\n\t"                                                             \
    ".popsection\n\t"                                                                              \
    ".pushsection .text.unlikely.prejni, \"ax?\", @progbits\n\t"                                   \
    ".byte 0x0f, 0xb9, 0x3d\n\t"                                                                   \
    ".long 0x53053053\n"                                                                           \
    "4:\txorl %k[object], %k[object]\n\t"                                                          \
    "jmp 2b\n\t"                                                                                   \
    ".popsection"

#define PREJNI_SEQUENCE_INPUTS_                                                                    \
    [rseq] "r"(prejni_gate_->rseq), [read_blocks] "m"(prejni_gate_->read_blocks), [cell] "r"(cell)

#define PREJNI_READ_CASE_(size, load)                                                              \
    case size:                                                                                     \
        __asm__ volatile(PREJNI_SEQUENCE_(load)                                                    \
                         : "=@ccnz"(is_read), [object] "=&r"(loaded)                               \
                         : PREJNI_SEQUENCE_INPUTS_, [offset] "r"(bits & PREJNI_OFFSET_MASK)        \
                         : "memory");                                                              \
        break;

/* Copies a field of `size` bytes to `value`. False for JNI, as when `cell` is NULL. */
PREJNI_INLINE_ bool prejni_read_(prejni_cell_ cell, uint64_t bits, size_t size, void *value) {
    if (!PREJNI_LIKELY_(cell != NULL)) {
        return false;
    }
    bool is_read = false;
    uint64_t loaded = 0;
    switch (size) {
        PREJNI_READ_CASE_(1, "movzbl (%[object], %[offset]), %k[object]")
        PREJNI_READ_CASE_(2, "movzwl (%[object], %[offset]), %k[object]")
        PREJNI_READ_CASE_(4, "movl (%[object], %[offset]), %k[object]")
        PREJNI_READ_CASE_(8, "movq (%[object], %[offset]), %[object]")
    default:
        break;
    }
    if (PREJNI_LIKELY_(is_read)) {
        __builtin_memcpy(value, &loaded, size);
    }
    return is_read;
}

#else

PREJNI_INLINE_ bool prejni_read_(prejni_cell_ cell, uint64_t bits, size_t size, void *value) {
    (void)cell, (void)bits, (void)size, (void)value;
    return false;
}

#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define PREJNI_IN_HEAP_(type, held, bits) (*(volatile type *)((held).address + (uint32_t)(bits)))
/* What HotSpot stores for a value: of a boolean, the lowest bit. */
#define PREJNI_STORED_(type, TYPE, value)                                                          \
    (PREJNI_TYPE_##TYPE == PREJNI_TYPE_BOOLEAN ? (type)((jboolean)(value)&1) : (value))
/* NOLINTEND(bugprone-macro-parentheses) */

PREJNI_END_

#endif
