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

/* The agent's words, and copies of those that never change: a shorter way to each address. */
typedef struct {
    ptrdiff_t thread_state, polling_word, rseq;
    uint64_t read_bit, write_bit;
    const prejni_gate_words_ *words;
} prejni_gate_link_;

/* Set before any handle is direct. */
PREJNI_API extern prejni_gate_link_ prejni_gate_;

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

/* The cell of an instance field's object; NULL for JNI, unless the handle has `bit`. */
PREJNI_INLINE_ prejni_cell_ prejni_object_cell_(jobject object, uint64_t bits, uint64_t bit) {
    return PREJNI_LIKELY_((bits & bit) != 0) ? prejni_cell_of_(object) : NULL;
}

/* The cell of the Class object that holds a static field; NULL for JNI. */
PREJNI_INLINE_ prejni_cell_ prejni_holder_cell_(uint64_t bits, prejni_type type) {
    uint32_t index = prejni_first_index_(bits, PREJNI_STATIC_BIT | PREJNI_DIRECT_BIT, type);
    if (PREJNI_LIKELY_(index < PREJNI_PAGE_ROWS_)) {
        return __atomic_load_n(&prejni_first_holders_[index], __ATOMIC_RELAXED);
    }
    if (PREJNI_LIKELY_((bits & prejni_gate_.write_bit) == 0)) {
        return NULL;
    }
    const prejni_row_ *row = prejni_row_of_(bits);
    return prejni_stored_id_(row) == NULL ? NULL : prejni_cell_of_(row->extra.holder);
}

/* An object that stays where it is until prejni_leave_gate_. */
typedef struct {
    char *address;
    ptrdiff_t state;
} prejni_held_;

#if defined(__x86_64__) && defined(__LP64__) && defined(__linux__)

PREJNI_INLINE_ void prejni_leave_gate_(JNIEnv *env, prejni_held_ held) {
    __asm__ volatile("movl %2, (%0, %1)"
                     :
                     : "r"(env), "r"(held.state), "i"(PREJNI_THREAD_IN_NATIVE)
                     : "memory");
}

/* Says whether the thread may stay. x86-64 reads the mask before the poll, as is needed. */
PREJNI_INLINE_ bool prejni_try_gate_(JNIEnv *env, prejni_held_ held) {
    bool may_stay;
    intptr_t mask;
    __asm__ volatile(
        "movl %[in_vm], (%[env], %[state])\n\t"
        "movq %[poll_mask], %[mask]\n\t"
        "testq %[mask], (%[env], %[poll])"
        : "=@ccz"(may_stay), [mask] "=&r"(mask)
        : [env] "r"(env), [state] "r"(held.state), [in_vm] "i"(PREJNI_THREAD_IN_VM),
          [poll] "r"(prejni_gate_.polling_word), [poll_mask] "m"(prejni_gate_.words->poll_mask)
        : "memory");
    return may_stay;
}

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
    [rseq] "r"(prejni_gate_.rseq), [read_blocks] "m"(prejni_gate_.words->read_blocks),             \
        [cell] "r"(cell)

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

#define PREJNI_LOAD_(n)                                                                            \
    ".if %c[size" #n "] == 1\n\tmovzbl (%[object], %[at" #n "]), %k[at" #n "]\n"                   \
    ".elseif %c[size" #n "] == 2\n\tmovzwl (%[object], %[at" #n "]), %k[at" #n "]\n"               \
    ".elseif %c[size" #n "] == 4\n\tmovl (%[object], %[at" #n "]), %k[at" #n "]\n"                 \
    ".elseif %c[size" #n "] == 8\n\tmovq (%[object], %[at" #n "]), %[at" #n "]\n.endif\n"

/*
 * Like prejni_read_, for up to four fields, whose offsets in `at` become their values. It is false
 * too unless the compiler knows the sizes, of which 0 means no field.
 */
/* NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes through it */
PREJNI_INLINE_ bool prejni_read_four_(prejni_cell_ cell, uint64_t *at, size_t size0, size_t size1,
                                      size_t size2, size_t size3) {
    bool is_read = false;
    if (__builtin_constant_p(size0) && __builtin_constant_p(size1) && __builtin_constant_p(size2) &&
        __builtin_constant_p(size3)) {
        uintptr_t object;
        __asm__ volatile(
            PREJNI_SEQUENCE_(PREJNI_LOAD_(0) PREJNI_LOAD_(1) PREJNI_LOAD_(2) PREJNI_LOAD_(3))
            : "=@ccnz"(is_read), [object] "=&r"(object), [at0] "+&r"(at[0]), [at1] "+&r"(at[1]),
              [at2] "+&r"(at[2]), [at3] "+&r"(at[3])
            : PREJNI_SEQUENCE_INPUTS_, [size0] "i"(size0), [size1] "i"(size1), [size2] "i"(size2),
              [size3] "i"(size3)
            : "memory");
    }
    return is_read;
}

#else

/* No handle is direct here. */
#define prejni_leave_gate_(env, held) ((void)(env), (void)(held))
#define prejni_try_gate_(env, held) false
#define prejni_read_four_(cell, at, size0, size1, size2, size3) ((void)(cell), false)

PREJNI_INLINE_ bool prejni_read_(prejni_cell_ cell, uint64_t bits, size_t size, void *value) {
    (void)cell, (void)bits, (void)size, (void)value;
    return false;
}

#endif

/* False for JNI, as when `cell` is NULL. */
PREJNI_INLINE_ bool prejni_enter_gate_(JNIEnv *env, prejni_cell_ cell, prejni_held_ *held) {
    if (!PREJNI_LIKELY_(cell != NULL)) {
        return false;
    }
    held->state = prejni_gate_.thread_state;
    if (PREJNI_LIKELY_(prejni_try_gate_(env, *held))) {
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
    prejni_cell_ cell = prejni_object_cell_(object, bits, PREJNI_DIRECT_BIT);
    if (!PREJNI_LIKELY_(cell != NULL)) {
        return false;
    }
    if (!PREJNI_LIKELY_(prejni_enter_gate_(env, cell, held))) {
        held->address = prejni_enter_through_agent_(env, object);
    }
    return held->address != NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define PREJNI_IN_HEAP_(type, held, bits)                                                          \
    (*(volatile type *)(void *)((held).address + (uint32_t)(bits)))
/* What HotSpot stores for a value: of a boolean, the lowest bit. */
#define PREJNI_STORED_(type, TYPE, value)                                                          \
    (PREJNI_TYPE_##TYPE == PREJNI_TYPE_BOOLEAN ? (type)((jboolean)(value)&1) : (value))
/* NOLINTEND(bugprone-macro-parentheses) */

PREJNI_END_

#endif
