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

/* From the JNIEnv. Written only by pj_caller_start; until then it leads to a constant. */
extern ptrdiff_t pj_caller_pc_offset __attribute__((visibility("hidden")));

/* The address in the top Java frame's code, which takes one load. */
static inline uintptr_t pj_caller_pc(JNIEnv *env) {
    return *(const volatile uintptr_t *)((const char *)env + pj_caller_pc_offset);
}

/*
 * A word that is always readable. While it holds `caller`, which pj_caller_of has just given, that
 * is the caller wherever pj_caller_pc is as it is now. NULL if there is none, as in the
 * interpreter.
 */
const volatile pj_caller *pj_caller_witness(JNIEnv *env, pj_caller caller);

/* The class that declares a method. */
pj_klass pj_caller_class(pj_caller method);

/* Modified UTF-8 without a terminator, which lasts as long as the class. */
typedef struct {
    const char *bytes;
    size_t length;
} pj_symbol;

/* A method's name, and its class's with slashes. */
pj_symbol pj_caller_name(pj_caller method);
pj_symbol pj_caller_class_name(pj_caller method);

/* The C function that a native method is bound to. */
const void *pj_caller_function(pj_caller method);

#endif
