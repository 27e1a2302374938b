/*
 * Batches of callbacks, each from a new native thread that stands for a driver's. Starting the
 * thread and its first attach are part of the time.
 */
#define BENCHMARK CallbackBenchmark
#include "bench.h"

#include <pthread.h>

#define LISTENER PACKAGE "CallbackBenchmark$Listener"

static prejni_method on_event;

static const prejni_member members[] = {PREJNI_METHOD(&on_event, LISTENER, "onEvent", "(J)V")};

static JavaVM *java;
static jmethodID cached_on_event;
static prejni_callbacks *callbacks;
static prejni_dispatcher *dispatcher;

/* The linker sends this library's allocations, and so prejni's, through these. */
static _Thread_local jint allocations;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker sets these names */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size) {
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size) {
    allocations++;
    return __real_realloc(old, size);
}
/* NOLINTEND(bugprone-reserved-identifier) */

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    java = vm;
    JNIEnv *env = bind_table(vm, members, COUNT(members));
    if (env == NULL || prejni_callbacks_new(env, NULL, NULL, &callbacks) != PREJNI_OK) {
        return JNI_ERR;
    }
    cached_on_event = (*env)->GetMethodID(env, (*env)->FindClass(env, LISTENER), "onEvent", "(J)V");
    return JNI_VERSION_1_8;
}

NATIVE(void, open, jobject object) {
    prejni_dispatcher_open(env, object, &dispatcher);
}

typedef struct {
    void (*callback)(void *user_data);
    void *user_data;
    jint count;
    /* Out: allocations after the thread's first callback. */
    jint allocations;
} batch;

static void *run_batch(void *data) {
    batch *work = data;
    work->callback(work->user_data);
    allocations = 0;
    for (jint i = 1; i < work->count; i++) {
        work->callback(work->user_data);
    }
    work->allocations = allocations;
    return NULL;
}

/* Returns the batch's allocations, or -1 if there was no thread for it. */
static jint on_native_thread(void *(*body)(void *), batch work) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, body, &work) != 0) {
        return -1;
    }
    pthread_join(thread, NULL);
    return work.allocations;
}

static void by_token(void *token) {
    jvalue one = {.j = 1};
    prejni_callback_call(callbacks, token, &one, NULL);
}

NATIVE(jint, callByToken, jobject listener, jint count) {
    prejni_token token = prejni_callback_add(env, callbacks, listener, on_event, 0);
    jint result = on_native_thread(run_batch, (batch){by_token, token, count, 0});
    prejni_callback_cancel(callbacks, token);
    return result;
}

static void by_dispatcher(void *token) {
    prejni_dispatch(dispatcher, token, 1, 0, 0, NULL);
}

NATIVE(jint, dispatch, jlong token, jint count) {
    (void)env;
    return on_native_thread(run_batch, (batch){by_dispatcher, (void *)(intptr_t)token, count, 0});
}

static void call_listener(JNIEnv *env, jobject listener, jmethodID method) {
    (*env)->CallVoidMethod(env, listener, method, (jlong)1);
    if ((*env)->ExceptionCheck(env)) {
        (*env)->ExceptionDescribe(env);
    }
}

static void by_cached_id(void *listener) {
    JNIEnv *env;
    attach(java, &env);
    call_listener(env, listener, cached_on_event);
}

static void by_name(void *listener) {
    JNIEnv *env;
    attach(java, &env);
    jclass klass = (*env)->GetObjectClass(env, listener);
    call_listener(env, listener, (*env)->GetMethodID(env, klass, "onEvent", "(J)V"));
    (*env)->DeleteLocalRef(env, klass);
}

static void by_attaching(void *listener) {
    by_cached_id(listener);
    (*java)->DetachCurrentThread(java);
}

static void *run_batch_and_detach(void *data) {
    run_batch(data);
    (*java)->DetachCurrentThread(java);
    return NULL;
}

static jint through_jni(JNIEnv *env, void (*callback)(void *), jobject listener, jint count) {
    jobject global = (*env)->NewGlobalRef(env, listener);
    jint result = on_native_thread(run_batch_and_detach, (batch){callback, global, count, 0});
    (*env)->DeleteGlobalRef(env, global);
    return result;
}

NATIVE(jint, callByCachedId, jobject listener, jint count) {
    return through_jni(env, by_cached_id, listener, count);
}

NATIVE(jint, callByName, jobject listener, jint count) {
    return through_jni(env, by_name, listener, count);
}

NATIVE(jint, callByAttaching, jobject listener, jint count) {
    return through_jni(env, by_attaching, listener, count);
}
