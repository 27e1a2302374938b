/*
 * Context class loaders for scopes and for callbacks to methods; Dispatcher.java has the same rule
 * for its own. A loader is known by a number, which needs no freeing and keeps nothing alive.
 */
#ifndef PJ_CORE_CALLBACK_CONTEXT_LOADER_H
#define PJ_CORE_CALLBACK_CONTEXT_LOADER_H

#include <jni.h>
#include <stdbool.h>

/* Mirrors ContextLoader.java. */
enum {
    PJ_LOADER_UNCHANGED = 0,
    PJ_SYSTEM_LOADER = 2
};

/* Comes before the others. Returns false with an exception pending. */
bool pj_context_loader_init(JNIEnv *env);

/* The number of the thread's loader, or 0 for none or the system's. May throw. */
jlong pj_capture_context_loader(JNIEnv *env);

/*
 * Gives the thread that loader, if it is still alive and the thread has none or the system's.
 * Returns PJ_LOADER_UNCHANGED, or else what to restore. May throw.
 */
jint pj_install_context_loader(JNIEnv *env, jlong number);

/* Leaves no exception. */
void pj_restore_context_loader(JNIEnv *env, jint replaced);

#endif
