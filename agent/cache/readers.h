/*
 * Lets threads read the cache without a lock while its memory is freed, as in RCU. What was made
 * unreachable before a grace period began may be freed once that is over.
 */
#ifndef PJ_AGENT_CACHE_READERS_H
#define PJ_AGENT_CACHE_READERS_H

#include <stdatomic.h>
#include <stdbool.h>

typedef enum {
    /* The thread has not read yet, or has ended. */
    PJ_READER_UNKNOWN,
    PJ_READER_IDLE,
    PJ_READER_READING,
    /* Still in the read that a grace period found it in. */
    PJ_READER_AWAITED
} pj_reader_state;

extern _Thread_local _Atomic(pj_reader_state) pj_reader
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

/* Like pj_read_begin, but also false at a thread's first time. */
static inline bool pj_read_try_begin(void) {
    if (__builtin_expect(atomic_load_explicit(&pj_reader, memory_order_relaxed) != PJ_READER_IDLE,
                         0)) {
        return false;
    }
    /* The barrier in pj_grace_period_is_over orders this store before the reads that follow.
     * Without it, a thread could be seen idle while it holds an entry. */
    atomic_store_explicit(&pj_reader, PJ_READER_READING, memory_order_release);
    atomic_signal_fence(memory_order_seq_cst);
    return true;
}

/* False if this thread must not read: it is reading already or has ended, or memory ran out. */
bool pj_read_begin(void);

/* Release: the reads are done before a grace period sees the thread idle, and frees what they read.
 */
static inline void pj_read_end(void) {
    atomic_store_explicit(&pj_reader, PJ_READER_IDLE, memory_order_release);
}

/* One thread at a time. Neither waits for a reader, since a debugger may have suspended that. */
void pj_grace_period_begin(void);
bool pj_grace_period_is_over(void);

#endif
