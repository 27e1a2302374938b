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

#endif
