/*
 * Lets threads read the cache without a lock while its memory is freed, as in RCU. What was made
 * unreachable before a grace period began may be freed once that is over.
 */
#ifndef PJ_AGENT_CACHE_READERS_H
#define PJ_AGENT_CACHE_READERS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Counts a thread's steps into and out of reading: odd only while it is known and not reading. */
extern _Thread_local _Atomic(uint64_t) pj_reader_steps
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

/* Like pj_read_begin, but also false at a thread's first time. */
static inline bool pj_read_try_begin(void) {
    uint64_t steps = atomic_load_explicit(&pj_reader_steps, memory_order_relaxed);
    if (__builtin_expect((steps & 1) == 0, 0)) {
        return false;
    }
    /* The barrier in pj_grace_period_is_over orders this store before the reads that follow.
     * Without it, a thread could be seen idle while it holds an entry. */
    atomic_store_explicit(&pj_reader_steps, steps + 1, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

/* False if this thread must not read: it is reading already or has ended, or memory ran out. */
bool pj_read_begin(void);

/* Release: the reads are done before a grace period sees the step, and frees what they read. */
static inline void pj_read_end(void) {
    uint64_t steps = atomic_load_explicit(&pj_reader_steps, memory_order_relaxed);
    atomic_store_explicit(&pj_reader_steps, steps + 1, memory_order_release);
}

/* One thread at a time. Neither waits for a reader, since a debugger may have suspended that. */
void pj_grace_period_begin(void);
bool pj_grace_period_is_over(void);

#endif
