/*
 * The exception is kept in a global reference, not left pending: the C library may call back again
 * before it returns, and nothing but prejni_caller_begin tells that Java will ever look.
 */
#include "core/callback/caller.h"

#include "core/access/java.h"
#include "core/os/os.h"

#include <prejni/threads.h>

/* The innermost caller's state. Each one's own variable holds that of the next one out. */
static PJ_THREAD_LOCAL prejni_caller innermost_caller;

void prejni_caller_begin(prejni_caller *caller) {
    prejni_caller *innermost = pj_thread_local(&innermost_caller);
    *caller = *innermost;
    *innermost = (prejni_caller){.has_begun = true};
}

bool prejni_caller_end(JNIEnv *env, prejni_caller *caller) {
    prejni_caller *innermost = pj_thread_local(&innermost_caller);
    const prejni_caller ended = *innermost;
    *innermost = *caller;
    if (ended.thrown != NULL) {
        pj_suppress_pending(env, ended.thrown);
        (*env)->Throw(env, ended.thrown);
        (*env)->DeleteGlobalRef(env, ended.thrown);
    } else if (ended.has_exception) {
        /* A handler has had the exception, but the call must not seem to have succeeded. */
        pj_throw_no_memory(env);
    }
    return ended.has_exception;
}

bool prejni_caller_has_exception(void) {
    const prejni_caller *innermost = pj_thread_local(&innermost_caller);
    return innermost->has_exception;
}

void pj_keep_for_caller(JNIEnv *env, const prejni_callbacks *callbacks, const void *token) {
    prejni_caller *innermost = pj_thread_local(&innermost_caller);
    if (!innermost->has_begun || innermost->has_exception) {
        return;
    }
    innermost->has_exception = true;
    innermost->callbacks = callbacks;
    innermost->token = token;
    jthrowable thrown = pj_take_exception(env);
    innermost->thrown = (*env)->NewGlobalRef(env, thrown);
    if (innermost->thrown == NULL) {
        pj_restore_exception(env, thrown);
    } else {
        (*env)->DeleteLocalRef(env, thrown);
    }
}

bool pj_threw_to_caller(const prejni_callbacks *callbacks, const void *token) {
    const prejni_caller *innermost = pj_thread_local(&innermost_caller);
    return innermost->callbacks == callbacks && innermost->token == token;
}

void prejni_leave_to_caller(prejni_scope *scope) {
    if ((*scope->env)->ExceptionCheck(scope->env)) {
        pj_keep_for_caller(scope->env, NULL, NULL);
    }
    prejni_leave(scope);
}
