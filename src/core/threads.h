/* Entering the JVM without a frame for local references: for callers that make none. */
#ifndef PJ_CORE_THREADS_H
#define PJ_CORE_THREADS_H

#include <prejni/callbacks.h>
#include <prejni/threads.h>

/* Like prejni_enter and prejni_leave; but the caller deals with any exception before it leaves. */
JNIEnv *pj_enter(prejni_scope *scope);
void pj_leave(prejni_scope *scope);

/* Whether the scope is inside another. */
bool pj_is_nested(const prejni_scope *scope);

/* Whether the scope is the outermost on a thread that this library attached. */
bool pj_is_outermost_on_foreign_thread(const prejni_scope *scope);

/* Whether the JVM is past taking callbacks. Only after prejni_threads_init. */
bool pj_is_exiting(void);

/* Clears a pending exception, gives it to the handler, and says whether there was one. */
bool pj_handle_exception(JNIEnv *env, prejni_exception_handler *handler, void *data);

#endif
