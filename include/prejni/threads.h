/*
 * A JNIEnv for any thread. A thread that the JVM does not know is attached once, as a daemon named
 * after the thread, and detached when it ends. Once the JVM's shutdown hooks have run, it waits
 * briefly for threads that have entered, and from then on none enters or detaches.
 */
#ifndef PREJNI_THREADS_H
#define PREJNI_THREADS_H

#include <prejni/base.h>

PREJNI_BEGIN_

/*
 * Call it before the first prejni_enter, as from JNI_OnLoad; prejni_callbacks_new and
 * prejni_dispatcher_open do. Scopes will use the calling thread's context class loader. On failure
 * an exception is pending.
 */
PREJNI_API prejni_status prejni_threads_init(JNIEnv *env);

/* The state of one prejni_enter, kept on the caller's stack. Its members are private. */
typedef struct {
    JNIEnv *env;
    jthrowable suspended;
    void *thread;
} prejni_scope;

/*
 * Gives the calling thread's JNIEnv, with a new frame for local references and with no exception
 * pending. Returns NULL, and needs no prejni_leave, if the JVM is exiting or refuses the thread.
 * Scopes nest.
 */
PREJNI_API JNIEnv *prejni_enter(prejni_scope *scope);

/*
 * Frees the scope's local references and gives a pending exception to the thread's uncaught
 * handler. An exception that was pending before prejni_enter is pending again.
 */
PREJNI_API void prejni_leave(prejni_scope *scope);

/* The state of one prejni_caller_begin, kept on the caller's stack. Its members are private. */
typedef struct {
    jthrowable thrown;
    const void *callbacks;
    const void *token;
    bool has_begun;
    bool has_exception;
} prejni_caller;

/*
 * A native method puts these two around its call into a C library, to get the first exception
 * that a PREJNI_TO_CALLER callback or prejni_leave_to_caller leaves on this thread meanwhile. Pairs
 * nest, and the innermost gets it.
 *
 * prejni_caller_end throws that exception and returns true, if there is one. Another that was
 * pending is added to it as a suppressed one.
 */
PREJNI_API void prejni_caller_begin(prejni_caller *caller);
PREJNI_API bool prejni_caller_end(JNIEnv *env, prejni_caller *caller);

/* Whether this thread's innermost prejni_caller_end will throw, so that the work may as well stop.
 */
PREJNI_API bool prejni_caller_has_exception(void);

/* Like prejni_leave; but a pending exception goes to a prejni_caller, if one can take it. */
PREJNI_API void prejni_leave_to_caller(prejni_scope *scope);

/* Whether the calling thread is in an inline callback, or in a scope, of this copy of prejni. */
PREJNI_API bool prejni_in_inline_callback(void);

/*
 * Each library that includes this header has its own copy of this variable, so that bindings which
 * share libprejni.so keep their context class loaders apart.
 */
#ifdef _WIN32
__attribute__((selectany)) jlong prejni_scope_loader_ = 0;
#else
extern jlong prejni_scope_loader_;
__attribute__((weak, visibility("hidden"))) jlong prejni_scope_loader_ = 0;
#endif

PREJNI_API prejni_status prejni_threads_init_(JNIEnv *env, jlong *scope_loader);
PREJNI_API JNIEnv *prejni_enter_(prejni_scope *scope, const jlong *scope_loader);
#define prejni_threads_init(env) prejni_threads_init_(env, &prejni_scope_loader_)
#define prejni_enter(scope) prejni_enter_(scope, &prejni_scope_loader_)

PREJNI_END_

#endif
