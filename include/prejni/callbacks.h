/* Inline callbacks to a method of any object. They need no jar; dispatch.h has queued ones. */
#ifndef PREJNI_CALLBACKS_H
#define PREJNI_CALLBACKS_H

#include <prejni/handles.h>
#include <prejni/tokens.h>

PREJNI_BEGIN_

/* A set of callbacks, each behind a token. Every function but the last is thread-safe. */
typedef struct prejni_callbacks prejni_callbacks;

/* Gets what a callback threw, on its thread, with nothing pending and in a frame of its own. */
typedef void prejni_exception_handler(JNIEnv *env, jthrowable thrown, void *data);

/* A NULL handler means the thread's uncaught handler. On failure an exception is pending. */
PREJNI_API prejni_status prejni_callbacks_new(JNIEnv *env, prejni_exception_handler *handler,
                                              void *data, prejni_callbacks **callbacks);

/* The token's first call spends it. */
#define PREJNI_ONCE 1U

/*
 * What the callback throws goes to its thread's prejni_caller (see threads.h), for which it then
 * runs no more. If there is none, or it has an exception already, the handler gets it.
 */
#define PREJNI_TO_CALLER 2U

/*
 * Makes a token that calls `method` on `target`, and keeps `target` alive until it is spent.
 * The call will use this thread's context class loader, which the token does not keep alive.
 * `flags` is 0, or those above. Returns NULL with an exception pending on failure.
 */
PREJNI_API prejni_callback_token prejni_callback_add(JNIEnv *env, prejni_callbacks *callbacks,
                                                     jobject target, prejni_method method,
                                                     unsigned flags);

/*
 * Runs the callback on the calling thread, which may be any. Allocates nothing, and leaves behind
 * no exception and no local reference. `result` may be NULL; it is 0 unless the status is
 * PREJNI_OK. An object as the result needs a scope to own it: outside prejni_enter and prejni_leave
 * it is dropped, and the status is PREJNI_BAD_ARGUMENT.
 *
 * Returns PREJNI_SPENT or PREJNI_NO_VM if nothing ran, and PREJNI_EXCEPTION if the callback threw,
 * now or earlier for the same prejni_caller.
 */
PREJNI_API prejni_status prejni_callback_call(prejni_callbacks *callbacks,
                                              prejni_callback_token token, const jvalue *arguments,
                                              jvalue *result);

/* Spends the token, from any thread; calls that have begun run on. False if it was spent. */
PREJNI_API bool prejni_callback_cancel(prejni_callbacks *callbacks, prejni_callback_token token);

/* Frees the set, which may be NULL, and its tokens. No thread may be using it, now or later. */
PREJNI_API void prejni_callbacks_free(prejni_callbacks *callbacks);

#define PREJNI_CALLBACK_TOKEN_(token)                                                              \
    PREJNI_TOKEN_(prejni_callback_token, prejni_dispatch_token, token)
#define prejni_callback_call(callbacks, token, ...)                                                \
    prejni_callback_call(callbacks, PREJNI_CALLBACK_TOKEN_(token), __VA_ARGS__)
#define prejni_callback_cancel(callbacks, token)                                                   \
    prejni_callback_cancel(callbacks, PREJNI_CALLBACK_TOKEN_(token))

PREJNI_END_

#endif
