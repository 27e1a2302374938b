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

typedef jlong upcall_stub(jlong token, jlong first, jlong second, jlong third);

struct prejni_dispatcher {
    pj_ring *ring;
    /* The fast ways in for foreign threads. There is one at most, and none if `is_weak`. */
    upcall_stub *stub;
    jobject mailboxes;
    jmethodID call_from_mailbox;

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

/* An older jar has no mailboxes, and calls do without. So they do if memory is short. */
static void connect_mailboxes(JNIEnv *env, prejni_dispatcher *dispatcher, jobject object) {
    jobject memory = (*env)->NewDirectByteBuffer(env, pj_mailboxes, sizeof pj_mailboxes);
    jobject reader = memory == NULL ? NULL
                                    : pj_call(env, object, "mailboxes",
                                              "(Ljava/nio/ByteBuffer;)Ljava/lang/Object;", memory)
                                          .l;
    if (reader != NULL) {
        dispatcher->call_from_mailbox =
            (*env)->GetMethodID(env, (*env)->GetObjectClass(env, reader), "call", "(I)J");
    }
    if (dispatcher->call_from_mailbox != NULL) {
        dispatcher->mailboxes = pj_new_global(env, reader, false);
    }
    (*env)->ExceptionClear(env);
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
    /* A stub or mailboxes, too, would keep the loader alive. */
    if (!dispatcher->is_weak) {
        dispatcher->stub = (upcall_stub *)(intptr_t)pj_call(env, object, "upcallStub", "()J").j;
        if (!(*env)->ExceptionCheck(env) && dispatcher->stub == NULL) {
            connect_mailboxes(env, dispatcher, object);
        }
    }
    jlongArray batch = (*env)->ExceptionCheck(env)
                           ? NULL
                           : (*env)->NewLongArray(env, BATCH_RECORDS * RECORD_WORDS);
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

static prejni_status check_result(JNIEnv *env, jlong *result) {
    if (pj_handle_exception(env, NULL, NULL)) {
        *result = 0;
        return PREJNI_EXCEPTION;
    }
    return PREJNI_OK;
}

static prejni_status call_with_arguments(JNIEnv *env, const prejni_dispatcher *dispatcher,
                                         const jvalue arguments[4], jlong *result) {
    jobject object = pin(env, dispatcher);
    if (object == NULL) {
        return check_result(env, result);
    }
    *result = (*env)->CallLongMethodA(env, object, dispatcher->call, arguments);
    prejni_status status = check_result(env, result);
    unpin(env, dispatcher, object);
    return status;
}

/* Under a stub, a stack that overflows on the way in ends the VM. */
static inline bool may_use_stub(const pj_thread *self) {
    return self->is_foreign && self->depth == 1 &&
           (uintptr_t)__builtin_frame_address(0) > self->roomy_above;
}

/* Kept apart, so that a queued call does not pay for its registers. */
static __attribute__((noinline)) prejni_status call_inline(const prejni_dispatcher *dispatcher,
                                                           jlong token, jlong first, jlong second,
                                                           jlong third, jlong *result) {
    jlong unwanted;
    result = result == NULL ? &unwanted : result;
    prejni_scope scope;
    JNIEnv *env = pj_enter(&scope);
    if (env == NULL) {
        return PREJNI_NO_VM;
    }
    const pj_thread *self = scope.thread;
    prejni_status status = PREJNI_OK;
    if (dispatcher->stub != NULL && may_use_stub(self)) {
        *result = dispatcher->stub(token, first, second, third);
    } else if (dispatcher->mailboxes != NULL && self->mailbox != NULL && self->depth == 1) {
        /* HotSpot takes about 10 ns over each argument, so one stands for the four. */
        jlong *words = self->mailbox->words;
        words[0] = token;
        words[1] = first;
        words[2] = second;
        words[3] = third;
        const jvalue offset = {.i = (jint)((char *)words - (char *)pj_mailboxes)};
        *result = (*env)->CallLongMethodA(env, dispatcher->mailboxes, dispatcher->call_from_mailbox,
                                          &offset);
        status = check_result(env, result);
    } else {
        const jvalue arguments[] = {{.j = token}, {.j = first}, {.j = second}, {.j = third}};
        status = call_with_arguments(env, dispatcher, arguments, result);
    }
    pj_leave(&scope);
    return status;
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
        pj_delete_global(env, dispatcher->mailboxes, false);
        pj_leave(&scope);
    }
    sem_destroy(&dispatcher->thread_started);
    pj_ring_free(dispatcher->ring);
    free(dispatcher);
}
