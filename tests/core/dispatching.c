/* Calls a Dispatcher's tokens, from Java's threads and from new ones. */
#include "check.h"

#include <alloca.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    MOST_THREADS = 70
};

static prejni_dispatcher *dispatcher;

typedef struct {
    prejni_token token;
    jlong thread;
    jlong calls;
    jlong sum;
    bool refused;
} burst;

static void *call_repeatedly(void *data) {
    burst *work = data;
    for (jlong i = 0; i < work->calls; i++) {
        jlong result;
        work->refused |=
            prejni_dispatch(dispatcher, work->token, work->thread, i, ~i, &result) != PREJNI_OK;
        work->sum += result;
    }
    return NULL;
}

NATIVE(void, Dispatching_open)(JNIEnv *env, jclass self, jobject object) {
    (void)self;
    prejni_dispatcher_open(env, object, &dispatcher);
}

NATIVE(void, Dispatching_close)(JNIEnv *env, jclass self) {
    (void)env;
    (void)self;
    prejni_dispatcher_close(dispatcher);
}

NATIVE(jlong, Dispatching_call)(JNIEnv *env, jclass self, jlong token, jint threads, jlong calls) {
    (void)self;
    burst work[MOST_THREADS];
    pthread_t running[MOST_THREADS];
    CHECK(threads <= MOST_THREADS);
    for (jint i = 0; i < threads; i++) {
        work[i] = (burst){(prejni_token)(intptr_t)token, i, calls, 0, false};
        CHECK(pthread_create(&running[i], NULL, call_repeatedly, &work[i]) == 0);
    }
    jlong sum = 0;
    for (jint i = 0; i < threads; i++) {
        pthread_join(running[i], NULL);
        CHECK(!work[i].refused);
        sum += work[i].sum;
    }
    return sum;
}

static __attribute__((noinline)) void call_below(burst *work, size_t depth) {
    volatile char *room = alloca(depth);
    room[0] = 0;
    jlong result;
    prejni_status status = prejni_dispatch(dispatcher, work->token, 0, 0, 0, &result);
    work->refused |= status != (result == 0 ? PREJNI_EXCEPTION : PREJNI_OK);
    work->sum += result;
}

static void *call_ever_deeper(void *work) {
    for (size_t depth = 1024; depth < 60000; depth += 4096) {
        call_below(work, depth);
    }
    return NULL;
}

NATIVE(jlong, Dispatching_callOnSmallStack)(JNIEnv *env, jclass self, jlong token) {
    (void)self;
    burst work = {.token = (prejni_token)(intptr_t)token};
    pthread_attr_t small;
    pthread_t running;
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 147456) == 0);
    CHECK(pthread_create(&running, &small, call_ever_deeper, &work) == 0);
    pthread_join(running, NULL);
    pthread_attr_destroy(&small);
    CHECK(!work.refused);
    return work.sum;
}

NATIVE(jlong, Dispatching_callHere)(JNIEnv *env, jclass self, jlong token) {
    (void)self;
    jlong result = 0;
    (*env)->ThrowNew(env, (*env)->FindClass(env, "java/io/IOException"), "the caller's");
    CHECK_THROWS("java/io/IOException",
                 prejni_dispatch(dispatcher, (prejni_token)(intptr_t)token, 1, 2, 3, &result));
    return result;
}

NATIVE(jlong, Dispatching_callPlainly)(JNIEnv *env, jclass self, jlong token) {
    (void)env;
    (void)self;
    jlong result;
    prejni_dispatch(dispatcher, (prejni_token)(intptr_t)token, 0, 0, 0, &result);
    return result;
}

NATIVE(jboolean, Dispatching_isInline)(JNIEnv *env, jclass self) {
    (void)env;
    (void)self;
    return prejni_in_inline_callback();
}
