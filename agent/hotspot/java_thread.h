/*
 * Holding the VM still from native code, as HotSpot's own JNI functions do.
 *
 * A thread stores _thread_in_vm in its state and then reads its polling word. A safepoint or a
 * handshake arms that word and then reads the state, and waits for a thread that is in the VM. With
 * a fence on both sides, one of them sees the other. A thread that finds its poll armed steps back
 * and calls the VM's own function, which blocks as it should.
 *
 * The fence is most of what a short function costs. pj_enter_heap leaves it out where the other
 * side makes up for it: see heap_gate.h.
 */
#ifndef PJ_AGENT_HOTSPOT_JAVA_THREAD_H
#define PJ_AGENT_HOTSPOT_JAVA_THREAD_H

#include "layout.h"

#include <prejni/internal/encoding.h>

#include <stdatomic.h>

enum {
    PJ_THREAD_IN_NATIVE = PREJNI_THREAD_IN_NATIVE,
    PJ_THREAD_IN_VM = PREJNI_THREAD_IN_VM,
    PJ_THREAD_IN_JAVA = 8,
    PJ_STACK_GUARD_ENABLED = 3,
    PJ_POLL_ARMED = 1,
    /* A proof that meets a safepoint, or a reference that needs a barrier, starts again. */
    PJ_PROOF_ATTEMPTS = 100
};

#define PJ_POLL_DISARMED (~(uintptr_t)PJ_POLL_ARMED)

/*
 * A way of entering is also a mask for the polling word, which is never 0. So one test tells that
 * a thread needs no fence and that its poll is not armed.
 */
typedef intptr_t pj_entry;
enum {
    PJ_ENTRY_UNFENCED = PJ_POLL_ARMED,
    PJ_ENTRY_FENCED = ~0,
    PJ_ENTRY_CLOSED = ~2
};

/* How threads enter at present. Written only by heap_gate.c. */
extern struct pj_entries {
    _Atomic(pj_entry) heap;
    _Atomic(pj_entry) vm;
} pj_entries __attribute__((visibility("hidden")));

/* x86-64 keeps stores in order, and loads, so only the compiler has to be told. */
PJ_INLINE void pj_compiler_barrier(void) {
    atomic_signal_fence(memory_order_seq_cst);
}

PJ_INLINE void pj_set_thread_state(JNIEnv *env, int state) {
    pj_compiler_barrier();
    PJ_AT(volatile int, env, pj_layout.thread.state) = state;
    pj_compiler_barrier();
}

PJ_INLINE uintptr_t pj_polling_word(JNIEnv *env) {
    return PJ_AT(volatile uintptr_t, env, pj_layout.thread.polling_word);
}

PJ_INLINE bool pj_poll_is_armed(JNIEnv *env) {
    return (pj_polling_word(env) & PJ_POLL_ARMED) != 0;
}

/* Whether the VM wants the thread to stop, or to take an exception, before it runs Java code. */
PJ_INLINE bool pj_has_exit_condition(JNIEnv *env) {
    return (PJ_AT(volatile uint32_t, env, pj_layout.thread.suspend_flags) |
            PJ_AT(volatile uint32_t, env, pj_layout.thread.async_exception_condition)) != 0;
}

/* A collector may change the address, but never to or from null. */
PJ_INLINE bool pj_has_pending_exception(JNIEnv *env) {
    return PJ_AT(volatile uintptr_t, env, pj_layout.thread.pending_exception) != 0;
}

PJ_INLINE void pj_leave_vm(JNIEnv *env) {
    pj_set_thread_state(env, PJ_THREAD_IN_NATIVE);
}

/* Orders the store of the state before the load of the polling word. */
PJ_INLINE void pj_fence(void) {
#ifdef __x86_64__
    /* Compilers use mfence, or a word at the top of the stack, and both are slower. */
    __asm__ volatile("lock addl $0, -64(%%rsp)" : : : "memory", "cc");
#else
    atomic_thread_fence(memory_order_seq_cst);
#endif
}

/* The way of entering is read after the store, so that one barrier on all threads can change it. */
PJ_INLINE bool pj_enter_by(JNIEnv *env, const _Atomic(pj_entry) *way, bool expects_fence) {
    pj_set_thread_state(env, PJ_THREAD_IN_VM);
    pj_entry entry = atomic_load_explicit(way, memory_order_acquire);
    if (__builtin_expect((pj_polling_word(env) & (uintptr_t)entry) != 0, expects_fence)) {
        pj_fence();
        if (PJ_UNLIKELY(entry == PJ_ENTRY_CLOSED || pj_poll_is_armed(env))) {
            pj_leave_vm(env);
            return false;
        }
    }
    pj_compiler_barrier();
    return true;
}

/*
 * If true, no object moves until pj_leave_vm. That is enough to read the heap, to write primitives
 * and to make local references; other safepoints may go on meanwhile.
 */
PJ_INLINE bool pj_enter_heap(JNIEnv *env) {
    return pj_enter_by(env, &pj_entries.heap, false);
}

/* If true, no safepoint or handshake reaches this thread until pj_leave_vm. */
PJ_INLINE bool pj_enter_vm(JNIEnv *env) {
    return pj_enter_by(env, &pj_entries.vm, true);
}

/* Like pj_enter_vm, before the entries are open. */
PJ_INLINE bool pj_enter_vm_for_proof(JNIEnv *env) {
    static const _Atomic(pj_entry) fenced = PJ_ENTRY_FENCED;
    return pj_enter_by(env, &fenced, true);
}

#endif
