/* A driver whose threads call back without a pause until an atexit handler joins them. */
#include "safety.h"

#include <prejni/prejni.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static prejni_method on_call;

static const prejni_member members[] = {
    PREJNI_METHOD(&on_call, PACKAGE "BusyExit", "onCall", "(J)V"),
};

static prejni_callbacks *callbacks;
static prejni_dispatcher *dispatcher;
static jobject target;
static prejni_callback_token method_token;
static prejni_dispatch_token inline_token, queued_token;
static atomic_bool stopping;

/* Each way passes its number to Java. */
enum way {
    METHOD,
    INLINE,
    QUEUED,
    SCOPE,
    /* Calls once, and so has to detach when it is joined. */
    IDLE,
    WAYS
};

static pthread_t threads[WAYS];

static prejni_status call_in_scope(jlong way) {
    prejni_scope scope;
    JNIEnv *env = prejni_enter(&scope);
    if (env == NULL) {
        return PREJNI_NO_VM;
    }
    prejni_call_void(env, target, on_call, way);
    prejni_leave(&scope);
    return PREJNI_OK;
}

static prejni_status call(jlong way) {
    switch (way) {
    case INLINE:
        return prejni_dispatch(dispatcher, inline_token, way, 0, 0, NULL);
    case QUEUED:
        return prejni_dispatch(dispatcher, queued_token, way, 0, 0, NULL);
    case SCOPE:
        return call_in_scope(way);
    default:
        return prejni_callback_call(callbacks, method_token, &(jvalue){.j = way}, NULL);
    }
}

static void *work(void *data) {
    jlong way = (intptr_t)data;
    REQUIRE(call(way) == PREJNI_OK);
    while (!stopping) {
        if (way == IDLE) {
            usleep(1000);
        } else {
            prejni_status status = call(way);
            REQUIRE(status == PREJNI_OK || status == PREJNI_NO_VM ||
                    (way == QUEUED && status == PREJNI_NO_MEMORY));
            sched_yield();
        }
    }
    return NULL;
}

static void *call_too_late(UNUSED void *data) {
    REQUIRE(call(METHOD) == PREJNI_NO_VM);
    REQUIRE(call(INLINE) == PREJNI_NO_VM);
    return NULL;
}

static void join_threads(void) {
    stopping = true;
    for (size_t i = 0; i < WAYS; i++) {
        pthread_join(threads[i], NULL);
    }
    pthread_t late;
    REQUIRE(pthread_create(&late, NULL, call_too_late, NULL) == 0);
    pthread_join(late, NULL);
    fputs("the driver joined its threads\n", stderr);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    static prejni_table *table;
    return prejni_bind(vm, members, COUNT(members), &table) == PREJNI_OK ? JNI_VERSION_1_8
                                                                         : JNI_ERR;
}

NATIVE(void, BusyExit_start)
(JNIEnv *env, jobject self, jobject object, jlong inlined, jlong queued) {
    REQUIRE(prejni_dispatcher_open(env, object, &dispatcher) == PREJNI_OK);
    REQUIRE(prejni_callbacks_new(env, NULL, NULL, &callbacks) == PREJNI_OK);
    target = (*env)->NewGlobalRef(env, self);
    method_token = prejni_callback_add(env, callbacks, self, on_call, 0);
    inline_token = (prejni_dispatch_token)(intptr_t)inlined;
    queued_token = (prejni_dispatch_token)(intptr_t)queued;
    /* As a driver's is, it is registered before the first callback. */
    REQUIRE(atexit(join_threads) == 0);
    for (intptr_t way = 0; way < WAYS; way++) {
        REQUIRE(pthread_create(&threads[way], NULL, work, (void *)way) == 0);
    }
}

NATIVE(void, BusyExit_terminateSelf)(UNUSED JNIEnv *env, UNUSED jclass owner) {
    kill(getpid(), SIGTERM);
}
