/* The native side of org.prejni.dispatch.Dispatcher: inline and queued callbacks to lambdas. */
#ifndef PREJNI_DISPATCH_H
#define PREJNI_DISPATCH_H

#include <prejni/tokens.h>

PREJNI_BEGIN_

typedef struct prejni_dispatcher prejni_dispatcher;

/*
 * Connects to a Dispatcher and starts the thread for its queued callbacks. The object is held
 * weakly: keep it in a static field. On failure an exception is pending.
 */
PREJNI_API prejni_status prejni_dispatcher_open(JNIEnv *env, jobject object,
                                                prejni_dispatcher **dispatcher);

/*
 * Calls a token that the Dispatcher made, from any thread. An inline callback has run on return,
 * and *result is its value; a queued one runs later, and the caller never waits for Java. For
 * those, for a spent token and after an exception, *result is 0. `result` may be NULL.
 *
 * Anything but PREJNI_OK means that the callback did not and will not run: PREJNI_NO_VM while the
 * JVM exits, PREJNI_NO_MEMORY if the queue holds 4,194,304 calls or cannot grow, or
 * PREJNI_EXCEPTION if the thread's stack had no room for Java.
 */
PREJNI_API prejni_status prejni_dispatch(prejni_dispatcher *dispatcher, prejni_dispatch_token token,
                                         jlong first, jlong second, jlong third, jlong *result);

/*
 * Delivers what is queued, ends the thread and frees the dispatcher, which may be NULL. No thread
 * may dispatch through it, now or later. Not to be called from one of its callbacks.
 */
PREJNI_API void prejni_dispatcher_close(prejni_dispatcher *dispatcher);

#define prejni_dispatch(dispatcher, token, ...)                                                    \
    prejni_dispatch(dispatcher,                                                                    \
                    PREJNI_TOKEN_(prejni_dispatch_token, prejni_callback_token, token),            \
                    __VA_ARGS__)

PREJNI_END_

#endif
