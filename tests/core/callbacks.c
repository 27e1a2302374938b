/* Scopes and callbacks to methods, mostly from threads that the JVM does not know. */
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>

#define TARGET PACKAGE "Callbacks"

static prejni_method add, fail, describe;
static const prejni_member members[] = {
    PREJNI_METHOD(&add, TARGET, "add", "(I)J"),
    PREJNI_METHOD(&fail, TARGET, "fail", "()V"),
    PREJNI_METHOD(&describe, TARGET, "toString", "()Ljava/lang/String;"),
};

enum {
    THREADS = 4,
    ONE_SHOTS = 20000
};

static JavaVM *vm;
static prejni_callbacks *callbacks;
static prejni_token adding, failing, describing, one_shots[ONE_SHOTS];
static jobject held_target;
static atomic_int handled, settled;
static const jvalue one = {.i = 1};

static void count_exception(JNIEnv *env, jthrowable thrown, void *data) {
    CHECK(data == &handled);
    atomic_fetch_add(&handled, 1);
    /* A handler that throws must do no harm. */
    (*env)->Throw(env, thrown);
}

static void *call_from_new_thread(void *unused) {
    jvalue result;
    bool ok = !prejni_in_inline_callback();
    for (jlong i = 1; i <= 100; i++) {
        ok &= prejni_callback_call(callbacks, adding, &one, &result) == PREJNI_OK && result.j == i;
        ok &= prejni_callback_call(callbacks, failing, NULL, NULL) == PREJNI_EXCEPTION;
        ok &= prejni_callback_call(callbacks, describing, NULL, NULL) == PREJNI_OK;
    }
    ok &= prejni_callback_call(callbacks, describing, NULL, &result) == PREJNI_BAD_ARGUMENT;

    prejni_scope scope;
    JNIEnv *env = prejni_enter(&scope);
    CHECK(ok && prejni_in_inline_callback());
    CHECK(prejni_callback_call(callbacks, describing, NULL, &result) == PREJNI_OK);
    CHECK((*env)->GetStringLength(env, result.l) > 0);
    prejni_call_void(env, held_target, fail);
    prejni_leave(&scope);
    CHECK(!prejni_in_inline_callback());

    /* As a library that attaches and detaches around each of its own callbacks would. */
    (*vm)->DetachCurrentThread(vm);
    prejni_callback_call(callbacks, adding, &one, NULL);
    return unused;
}

static void *race_for_one_shots(void *cancels) {
    const jvalue zero = {.i = 0};
    for (size_t i = 0; i < ONE_SHOTS; i++) {
        settled += cancels != NULL
                       ? prejni_callback_cancel(callbacks, one_shots[i])
                       : prejni_callback_call(callbacks, one_shots[i], &zero, NULL) == PREJNI_OK;
    }
    return NULL;
}

static void check_tokens(JNIEnv *env, jobject target) {
    for (size_t i = 0; i < ONE_SHOTS; i++) {
        one_shots[i] = prejni_callback_add(env, callbacks, target, add, PREJNI_ONCE);
    }
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        CHECK(pthread_create(&threads[i], NULL, race_for_one_shots, i == 1 ? env : NULL) == 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    CHECK(settled == ONE_SHOTS);

    /* The new token takes a spent one's slot, and the spent one stays spent. */
    prejni_token fresh = prejni_callback_add(env, callbacks, target, add, PREJNI_ONCE);
    for (size_t i = 0; i < ONE_SHOTS; i++) {
        CHECK(prejni_callback_call(callbacks, one_shots[i], &one, NULL) == PREJNI_SPENT);
    }
    CHECK(prejni_callback_call(callbacks, NULL, &one, NULL) == PREJNI_SPENT);
    CHECK(prejni_callback_call(callbacks, (prejni_token)UINTPTR_MAX, &one, NULL) == PREJNI_SPENT);
    CHECK(prejni_callback_cancel(callbacks, fresh) && !prejni_callback_cancel(callbacks, fresh));
}

/* With 32-bit pointers a slot has few generations, and a set few slots. */
static void check_narrow_tokens(JNIEnv *env, jobject target) {
    enum {
        GENERATIONS = 8191,
        MOST_TOKENS = 262080
    };
    prejni_callbacks *set;
    CHECK(prejni_callbacks_new(env, NULL, NULL, &set) == PREJNI_OK);
    prejni_token first = prejni_callback_add(env, set, target, add, 0);
    CHECK(prejni_callback_cancel(set, first));
    for (int i = 0; i < 3 * GENERATIONS; i++) {
        prejni_token token = prejni_callback_add(env, set, target, add, 0);
        CHECK((intptr_t)token < 0 && !prejni_callback_cancel(set, first));
        CHECK(prejni_callback_cancel(set, token));
    }
    /* The last few take the slots that have retired. */
    for (int i = 0; sizeof(void *) == 4 && i < MOST_TOKENS; i++) {
        CHECK(prejni_callback_add(env, set, target, add, 0) != NULL);
    }
    if (sizeof(void *) == 4) {
        CHECK_THROWS("java/lang/OutOfMemoryError", prejni_callback_add(env, set, target, add, 0));
    }
    prejni_callbacks_free(set);
}

NATIVE(void, Callbacks_exercise)(JNIEnv *env, jobject target) {
    vm = vm_of(env);
    handled = settled = 0;
    prejni_table *table = NULL;
    CHECK(prejni_bind(vm, members, COUNT(members), &table) == PREJNI_OK);
    CHECK(prejni_callbacks_new(env, count_exception, &handled, &callbacks) == PREJNI_OK);
    held_target = (*env)->NewGlobalRef(env, target);
    adding = prejni_callback_add(env, callbacks, target, add, 0);
    failing = prejni_callback_add(env, callbacks, target, fail, 0);
    describing = prejni_callback_add(env, callbacks, target, describe, 0);
    CHECK_THROWS(NULL_POINTER, prejni_callback_add(env, callbacks, NULL, add, 0));
    CHECK_THROWS(ILLEGAL_ARGUMENT,
                 prejni_callback_add(env, callbacks, (*env)->NewIntArray(env, 1), add, 0));

    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, call_from_new_thread, NULL) == 0);
    pthread_join(thread, NULL);
    CHECK(handled == 100);

    /* A driver may call back on the caller's thread, over the caller's pending exception. */
    (*env)->ThrowNew(env, (*env)->FindClass(env, "java/io/IOException"), "the caller's");
    CHECK_THROWS("java/io/IOException", prejni_callback_call(callbacks, failing, NULL, NULL));
    CHECK(handled == 101);

    check_tokens(env, target);
    check_narrow_tokens(env, target);
    (*env)->DeleteGlobalRef(env, held_target);
    prejni_callbacks_free(callbacks);
    prejni_unbind(table);
}
