/* Event callbacks as a binding writes them: with prejni, and with JNI alone. */
#define BENCHMARK NativeCallbacks
#include "bench.h"

#include <stdatomic.h>

#define LISTENER PACKAGE "NativeCallbacks$Listener"

enum {
    /* One more than there are calling threads: events count from 1. */
    EVENTS = 9
};

static prejni_method on_event;

static const prejni_member members[] = {PREJNI_METHOD(&on_event, LISTENER, "onEvent", "(JI)V")};

static JavaVM *java;
static jmethodID cached_on_event;
static prejni_callbacks *callbacks;
static prejni_dispatcher *dispatcher;

static struct { _Alignas(128) jlong sum; } arrived_in_c[EVENTS];

/* The linker sends this library's allocations, and so prejni's, through these. */
static atomic_int allocations;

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
    cached_on_event = prejni_method_id(on_event);
    return JNI_VERSION_1_8;
}

static void by_dispatcher(intptr_t event, jint status, void *token) {
    prejni_dispatch(dispatcher, token, event, status, 0, NULL);
}

static void by_token(intptr_t event, jint status, void *token) {
    const jvalue arguments[] = {{.j = event}, {.i = status}};
    prejni_callback_call(callbacks, token, arguments, NULL);
}

static void call_listener(JNIEnv *env, jobject listener, intptr_t event, jint status) {
    const jvalue arguments[] = {{.j = event}, {.i = status}};
    (*env)->CallVoidMethodA(env, listener, cached_on_event, arguments);
    if ((*env)->ExceptionCheck(env)) {
        (*env)->ExceptionDescribe(env);
    }
}

static JNIEnv *kept_env(void) {
    static _Thread_local JNIEnv *env;
    if (env == NULL) {
        attach(java, &env);
    }
    return env;
}

static void by_cached_id(intptr_t event, jint status, void *listener) {
    call_listener(kept_env(), listener, event, status);
}

static void by_attaching(intptr_t event, jint status, void *listener) {
    JNIEnv *env;
    if (attach(java, &env)) {
        call_listener(env, listener, event, status);
        (*java)->DetachCurrentThread(java);
    }
}

static void in_c(intptr_t event, jint status, void *unused) {
    (void)unused;
    arrived_in_c[event].sum += status;
}

/* In the order of NativeCallbacks.Function's constants. */
NATIVE(jlong, address, jint index) {
    (void)env;
    static void (*const all[])(intptr_t, jint, void *) = {by_dispatcher, by_token, by_cached_id,
                                                          by_attaching, in_c};
    return (intptr_t)all[index];
}

NATIVE(void, open, jobject object) {
    prejni_dispatcher_open(env, object, &dispatcher);
}

NATIVE(void, dispatch, jlong token) {
    (void)env;
    by_dispatcher(0, 0, (void *)(intptr_t)token);
}

NATIVE(jlong, token, jobject listener) {
    return (intptr_t)prejni_callback_add(env, callbacks, listener, on_event, 0);
}

NATIVE(jlong, globalReference, jobject listener) {
    return (intptr_t)(*env)->NewGlobalRef(env, listener);
}

NATIVE(jlong, takeArrivedInC, jint event) {
    (void)env;
    jlong sum = arrived_in_c[event].sum;
    arrived_in_c[event].sum = 0;
    return sum;
}

JNIEXPORT jint JNICALL SYMBOL(BENCHMARK, allocations)(JNIEnv *env, jclass owner) {
    (void)env;
    (void)owner;
    return allocations;
}
