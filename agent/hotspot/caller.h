/*
 * The native method that a thread is in, read from its top Java frame in a few loads. Nothing is
 * remembered about code addresses, which the VM uses again: each call follows the code cache's own
 * map, and what it passes on the way can't be freed while the method runs.
 */
#ifndef PJ_AGENT_HOTSPOT_CALLER_H
#define PJ_AGENT_HOTSPOT_CALLER_H

#include "klass.h"

/* The address of a Method, or one of the two values below. */
typedef uintptr_t pj_caller;

enum {
    /* The top frame is not a native method's, or can't be read. */
    PJ_CALLER_UNKNOWN,
    /* The thread has no Java frame, as after AttachCurrentThread. */
    PJ_CALLER_NONE
};

/* Called once, after pj_klass_start succeeded. If it returns false, every caller is unknown. */
bool pj_caller_start(JNIEnv *env);

/* `env` is the calling thread's. */
pj_caller pj_caller_of(JNIEnv *env);

/* The class that declares a method. */
pj_klass pj_caller_class(pj_caller method);

#endif
