/*
 * Keeps native threads out of a JVM that is exiting. One that is inside when the VM dies never
 * comes back, and a driver that joins it in atexit would hang the process.
 */
#ifndef PJ_CORE_CALLBACK_EXIT_GUARD_H
#define PJ_CORE_CALLBACK_EXIT_GUARD_H

#include <jni.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    PJ_EXIT_COUNTERS = 32
};

/* Counts threads that are inside the VM. They share several counters, a cache line apart. */
typedef struct {
    _Alignas(64) atomic_int inside;
    /* The pj_thread_id of the one that found the count at 0. */
    atomic_long first_thread;
} pj_exit_counter;

/* One for the process, never freed. ExitHook.java sets the flags: the second one first. */
typedef struct {
    _Alignas(64) atomic_bool closed;
    atomic_bool queues_closed;
    pj_exit_counter counters[PJ_EXIT_COUNTERS];
} pj_exit_state;

/* How many of a queue's records have been given to Java, and how many have come back. */
typedef struct {
    _Alignas(8) _Atomic uint64_t handed_over;
    _Alignas(8) _Atomic uint64_t finished;
} pj_queue_progress;

/*
 * Finds or makes the state, and has the JVM close it at exit. Returns NULL with an exception
 * pending on failure, and leaves local references for the caller's frame to free.
 */
pj_exit_state *pj_exit_guard(JNIEnv *env);

/*
 * Has the exit wait for the queue that the calling thread delivers, through `batch`. The memory
 * may be freed if the queues are still open after the thread has detached. May throw, and leaves
 * local references likewise.
 */
void pj_drain_at_exit(JNIEnv *env, void *tail, pj_queue_progress *progress, jlongArray batch);

/* Set once the C library runs its exit handlers. */
extern atomic_bool pj_process_is_exiting;

static inline bool pj_is_closed(const pj_exit_state *state) {
    return atomic_load(&state->closed) || atomic_load(&pj_process_is_exiting);
}

static inline bool pj_are_queues_closed(const pj_exit_state *state) {
    return atomic_load(&state->queues_closed) || atomic_load(&pj_process_is_exiting);
}

/* Counts the living threads that this copy of the library has attached. */
void pj_count_attached_threads(int change);

/*
 * Registers an exit handler: all the warning there is of Runtime.halt without the agent. Call it
 * for each thread that is attached, so that it runs before the handler of the driver that made the
 * thread; the first thread, such as a dispatcher's, may be older than the driver.
 */
void pj_watch_process_exit(const pj_exit_state *state);

#endif
