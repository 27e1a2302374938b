/*
 * Keeps native threads out of a JVM that is exiting. One that is inside when the VM dies never
 * comes back, and a driver that joins it in atexit would hang the process.
 */
#ifndef PJ_CORE_EXIT_GUARD_H
#define PJ_CORE_EXIT_GUARD_H

#include <jni.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    PJ_EXIT_COUNTERS = 32
};

/* One for the process, never freed. ExitGuard.java reads it, and other versions share it. */
typedef struct {
    _Alignas(64) atomic_bool closed;
    /* Threads inside the VM, spread over cache lines. */
    struct {
        _Alignas(64) atomic_int inside;
    } counters[PJ_EXIT_COUNTERS];
} pj_exit_state;

/* Finds or makes the state, and has the JVM close it at exit. NULL with an exception pending. */
pj_exit_state *pj_exit_guard(JNIEnv *env);

/* Set once the C library runs its exit handlers. */
extern atomic_bool pj_process_is_exiting;

static inline bool pj_is_closed(const pj_exit_state *state) {
    return atomic_load(&state->closed) || atomic_load(&pj_process_is_exiting);
}

/* Counts the living threads that this copy of the library has attached. */
void pj_note_foreign_thread(int change);

/*
 * Registers an exit handler: all the warning there is of Runtime.halt without the agent. Call it
 * for each thread that is attached, so that it runs before the handler of the driver that made the
 * thread; the first thread, such as a dispatcher's, may be older than the driver.
 */
void pj_watch_process_exit(const pj_exit_state *state);

#endif
