/* Callbacks that leave their exceptions to the caller, one native method for each step. */
#include "safety.h"

#include <prejni/prejni.h>

#include <pthread.h>

static prejni_method run;
static prejni_static_method handle;
static const prejni_member members[] = {
    PREJNI_METHOD(&run, "java/util/function/IntSupplier", "getAsInt", "()I"),
    PREJNI_METHOD(&handle, PACKAGE "ToCaller", "handle", "(Ljava/lang/Throwable;)V"),
};

/* The two sets give out equal tokens. */
static prejni_callbacks *sets[2];

static void to_handler(JNIEnv *env, jthrowable thrown, UNUSED void *data) {
    prejni_call_static_void(env, handle, thrown);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    static prejni_table *table;
    void *env;
    REQUIRE((*vm)->GetEnv(vm, &env, JNI_VERSION_1_6) == JNI_OK);
    REQUIRE(prejni_bind(vm, members, COUNT(members), &table) == PREJNI_OK);
    REQUIRE(prejni_callbacks_new(env, to_handler, NULL, &sets[0]) == PREJNI_OK);
    REQUIRE(prejni_callbacks_new(env, to_handler, NULL, &sets[1]) == PREJNI_OK);
    return JNI_VERSION_1_6;
}

NATIVE(jlong, ToCaller_add)
(JNIEnv *env, UNUSED jclass owner, jint set, jobject target, jint flags) {
    return (intptr_t)prejni_callback_add(env, sets[set], target, run, (unsigned)flags);
}

/* The callback's result, or -1 for PREJNI_EXCEPTION, or -2 for PREJNI_SPENT. */
static jint call(jint set, jlong token) {
    jvalue result;
    prejni_status status =
        prejni_callback_call(sets[set], (prejni_token)(intptr_t)token, NULL, &result);
    REQUIRE(status == PREJNI_OK || result.j == 0);
    return status == PREJNI_EXCEPTION ? -1 : status == PREJNI_SPENT ? -2 : result.i;
}

NATIVE(jint, ToCaller_call)
(JNIEnv *env, UNUSED jclass owner, jint set, jlong token, jboolean in_scope) {
    prejni_scope scope;
    REQUIRE(!in_scope || prejni_enter(&scope) == env);
    jint result = call(set, token);
    if (in_scope) {
        prejni_leave(&scope);
    }
    REQUIRE(!(*env)->ExceptionCheck(env));
    return result;
}

static void *call_first_set(void *token) {
    return (void *)(intptr_t)call(0, (intptr_t)token);
}

NATIVE(jint, ToCaller_callOnNativeThread)(UNUSED JNIEnv *env, UNUSED jclass owner, jlong token) {
    pthread_t thread;
    void *result;
    REQUIRE(pthread_create(&thread, NULL, call_first_set, (void *)(intptr_t)token) == 0);
    pthread_join(thread, &result);
    return (jint)(intptr_t)result;
}

NATIVE(void, ToCaller_callInScope)
(JNIEnv *env, UNUSED jclass owner, jobject target, jboolean to_caller) {
    prejni_scope scope;
    REQUIRE(prejni_enter(&scope) == env);
    prejni_call_int(env, target, run);
    (to_caller ? prejni_leave_to_caller : prejni_leave)(&scope);
    REQUIRE(!(*env)->ExceptionCheck(env));
}

NATIVE(jboolean, ToCaller_hasException)(UNUSED JNIEnv *env, UNUSED jclass owner) {
    return prejni_caller_has_exception();
}

/* What `work` throws itself is pending at the end. */
NATIVE(void, ToCaller_asCaller)(JNIEnv *env, UNUSED jclass owner, jobject work) {
    prejni_caller caller;
    prejni_caller_begin(&caller);
    prejni_call_int(env, work, run);
    bool expected = prejni_caller_has_exception();
    REQUIRE(prejni_caller_end(env, &caller) == expected);
}

static jlong comparator;

static int compare(UNUSED const void *left, UNUSED const void *right) {
    return call(0, comparator);
}

NATIVE(void, ToCaller_sort)(JNIEnv *env, UNUSED jclass owner, jlong token) {
    char items[100] = "";
    comparator = token;
    prejni_caller caller;
    prejni_caller_begin(&caller);
    qsort(items, sizeof items, 1, compare);
    /* -Xcheck:jni would warn of this call if the exception were pending. */
    (*env)->GetVersion(env);
    prejni_caller_end(env, &caller);
}
