#include <prejni/dispatch.h>

#include "core/access/java.h"
#include "core/bind/loaders.h"
#include "core/callback/ring.h"
#include "core/callback/threads.h"
#include "core/os/os.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>

enum {
    /* Mirrors Tokens.QUEUED. */
    QUEUED = 1,
    BATCH_RECORDS = 256,
    RECORD_WORDS = sizeof(pj_record) / sizeof(jlong)
};

struct prejni_dispatcher {
    pj_ring *ring;
    /* Weak if the binding can be unloaded: its callbacks would otherwise keep its loader alive. */
    jobject object;
    bool is_weak;
    jmethodID call;
    jmethodID drain;
    jlongArray batch;

    pthread_t thread;
    bool has_thread;
    bool thread_is_attached;
    sem_t thread_started;
};

static jobject pin(JNIEnv *env, const prejni_dispatcher *dispatcher) {
    return dispatcher->is_weak ? pj_new_local(env, dispatcher->object) : dispatcher->object;
}

static void unpin(JNIEnv *env, const prejni_dispatcher *dispatcher, jobject object) {
    if (dispatcher->is_weak) {
        (*env)->DeleteLocalRef(env, object);
    }
}

/*
 * The thread sleeps here and not in Java, so that waking it never enters the JVM, and the jar needs
 * no native method. It works outside any scope: no driver joins it, so exit need not wait for it.
 */
static void *deliver(void *data) {
    prejni_dispatcher *dispatcher = data;
    pj_name_thread("dispatch");
    prejni_scope scope;
    JNIEnv *env = pj_enter(&scope);
    if (env != NULL) {
        env = ((const pj_thread *)scope.thread)->is_foreign ? env : NULL;
        pj_leave(&scope);
    }
    dispatcher->thread_is_attached = env != NULL;
    sem_post(&dispatcher->thread_started);

    pj_record records[BATCH_RECORDS];
    size_t count;
    while (env != NULL && (count = pj_ring_take(dispatcher->ring, records, BATCH_RECORDS)) != 0 &&
           !pj_is_exiting()) {
        jobject object = pin(env, dispatcher);
        if (object != NULL) {
            (*env)->SetLongArrayRegion(env, dispatcher->batch, 0, (jsize)count * RECORD_WORDS,
                                       (const jlong *)records);
            const jvalue arguments[] = {{.l = dispatcher->batch}, {.i = (jint)count}};
            (*env)->CallVoidMethodA(env, object, dispatcher->drain, arguments);
            unpin(env, dispatcher, object);
        }
        pj_handle_exception(env, NULL, NULL);
    }
    return NULL;
}

/* Members come from the object's own class, so a shaded jar works too. */
static bool connect(JNIEnv *env, prejni_dispatcher *dispatcher, jobject object) {
    jclass klass = (*env)->GetObjectClass(env, object);
    jfieldID owner = (*env)->GetFieldID(env, klass, "owner", "Ljava/lang/Class;");
    if (owner == NULL ||
        (dispatcher->call = (*env)->GetMethodID(env, klass, "call", "(JJJJ)J")) == NULL ||
        (dispatcher->drain = (*env)->GetMethodID(env, klass, "drain", "([JI)V")) == NULL) {
        return false;
    }
    dispatcher->is_weak = pj_can_unload(env, (*env)->GetObjectField(env, object, owner));
    jlongArray batch = (*env)->NewLongArray(env, BATCH_RECORDS * RECORD_WORDS);
    return batch != NULL && (dispatcher->batch = pj_new_global(env, batch, false)) != NULL &&
           (dispatcher->object = pj_new_global(env, object, dispatcher->is_weak)) != NULL;
}

static bool start_thread(JNIEnv *env, prejni_dispatcher *dispatcher) {
    dispatcher->has_thread = pthread_create(&dispatcher->thread, NULL, deliver, dispatcher) == 0;
    while (dispatcher->has_thread && sem_wait(&dispatcher->thread_started) != 0) {
        /* Interrupted by a signal. */
    }
    if (!dispatcher->thread_is_attached) {
        pj_throw(
            env, PJ_ILLEGAL_STATE,
            "prejni cannot start a thread for callbacks: the JVM is exiting or out of threads");
    }
    return dispatcher->thread_is_attached;
}

prejni_status prejni_dispatcher_open(JNIEnv *env, jobject object, prejni_dispatcher **dispatcher) {
    *dispatcher = NULL;
    if (object == NULL) {
        pj_throw(env, PJ_NULL_POINTER, "prejni_dispatcher_open needs a Dispatcher");
        return PREJNI_BAD_ARGUMENT;
    }
    prejni_status status = prejni_threads_init(env);
    if (status != PREJNI_OK) {
        return status;
    }
    prejni_dispatcher *made = calloc(1, sizeof *made);
    if (made == NULL || (made->ring = pj_ring_new()) == NULL ||
        (*env)->PushLocalFrame(env, 16) != JNI_OK) {
        pj_ring_free(made == NULL ? NULL : made->ring);
        free(made);
        pj_throw_no_memory(env);
        return PREJNI_NO_MEMORY;
    }
    sem_init(&made->thread_started, 0, 0);
    bool is_open = connect(env, made, object) && start_thread(env, made);
    (*env)->PopLocalFrame(env, NULL);
    if (!is_open) {
        prejni_dispatcher_close(made);
        return PREJNI_EXCEPTION;
    }
    *dispatcher = made;
    return PREJNI_OK;
}

/* Kept apart, so that a queued call does not pay for its registers. */
static __attribute__((noinline)) prejni_status call_inline(const prejni_dispatcher *dispatcher,
                                                           jlong token, jlong first, jlong second,
                                                           jlong third, jlong *result) {
    prejni_scope scope;
    JNIEnv *env = pj_enter(&scope);
    if (env == NULL) {
        return PREJNI_NO_VM;
    }
    const jvalue arguments[] = {{.j = token}, {.j = first}, {.j = second}, {.j = third}};
    jobject object = pin(env, dispatcher);
    jlong value =
        object == NULL ? 0 : (*env)->CallLongMethodA(env, object, dispatcher->call, arguments);
    bool threw = pj_handle_exception(env, NULL, NULL);
    if (!threw && result != NULL) {
        *result = value;
    }
    unpin(env, dispatcher, object);
    pj_leave(&scope);
    return threw ? PREJNI_EXCEPTION : PREJNI_OK;
}

prejni_status prejni_dispatch(prejni_dispatcher *dispatcher, prejni_token token, jlong first,
                              jlong second, jlong third, jlong *result) {
    if (result != NULL) {
        *result = 0;
    }
    if (((intptr_t)token & QUEUED) == 0) {
        return call_inline(dispatcher, (intptr_t)token, first, second, third, result);
    }
    if (pj_is_exiting()) {
        return PREJNI_NO_VM;
    }
    return pj_ring_put(dispatcher->ring, (intptr_t)token, first, second, third) ? PREJNI_OK
                                                                                : PREJNI_NO_MEMORY;
}

void prejni_dispatcher_close(prejni_dispatcher *dispatcher) {
    if (dispatcher == NULL) {
        return;
    }
    pj_ring_close(dispatcher->ring);
    if (pj_is_exiting()) {
        /* The thread may be caught in the dead VM, and the process is ending anyway. */
        return;
    }
    if (dispatcher->has_thread) {
        pthread_join(dispatcher->thread, NULL);
    }
    prejni_scope scope;
    JNIEnv *env = pj_enter(&scope);
    if (env != NULL) {
        pj_delete_global(env, dispatcher->object, dispatcher->is_weak);
        pj_delete_global(env, dispatcher->batch, false);
        pj_leave(&scope);
    }
    sem_destroy(&dispatcher->thread_started);
    pj_ring_free(dispatcher->ring);
    free(dispatcher);
}
