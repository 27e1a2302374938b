#include <prejni/dispatch.h>

#include "core/access/java.h"
#include "core/bind/loaders.h"
#include "core/callback/ring.h"
#include "core/callback/threads.h"
#include "core/os/os.h"
#include "core/os/semaphores.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    /* Mirrors Tokens.QUEUED. */
    QUEUED = 1,
    BATCH_RECORDS = 256,
    RECORD_WORDS = sizeof(pj_record) / sizeof(jlong),
    NANOS_BETWEEN_ATTEMPTS = 2 * 1000 * 1000,
    /* Until the dispatcher is closed, a batch that the JVM refuses is offered again without end. */
    ATTEMPTS_AFTER_CLOSE = 10
};

struct prejni_dispatcher {
    pj_ring *ring;
    const pj_exit_state *exit_state;
    /* Weak if the binding can be unloaded: its callbacks would otherwise keep its loader alive. */
    jobject object;
    bool is_weak;
    jmethodID call;
    jmethodID drain;
    jlongArray batch;

    pthread_t thread;
    bool has_thread;
    bool thread_is_ready;
    pj_semaphore thread_started;
    atomic_bool is_closing;
    pj_queue_progress progress;

    prejni_dispatcher *next_open;
};

static prejni_dispatcher *open_dispatchers;
static pthread_mutex_t open_dispatchers_lock = PTHREAD_MUTEX_INITIALIZER;

static jobject pin_dispatcher(JNIEnv *env, const prejni_dispatcher *dispatcher) {
    return dispatcher->is_weak ? pj_new_local(env, dispatcher->object) : dispatcher->object;
}

static void unpin_dispatcher(JNIEnv *env, const prejni_dispatcher *dispatcher, jobject object) {
    if (dispatcher->is_weak) {
        (*env)->DeleteLocalRef(env, object);
    }
}

/* Has Java run the batch's records, but for those that it has cleared as begun. May throw. */
static void drain(JNIEnv *env, const prejni_dispatcher *dispatcher, size_t count) {
    jobject object = pin_dispatcher(env, dispatcher);
    if (object != NULL) {
        const jvalue arguments[] = {{.l = dispatcher->batch}, {.i = (jint)count}};
        (*env)->CallVoidMethodA(env, object, dispatcher->drain, arguments);
        unpin_dispatcher(env, dispatcher, object);
    }
}

/* Returns false if it gave up. */
static bool drain_retrying(JNIEnv *env, const prejni_dispatcher *dispatcher, size_t count) {
    drain(env, dispatcher, count);
    bool threw = pj_handle_exception(env, NULL, NULL);
    for (int left = ATTEMPTS_AFTER_CLOSE; threw; left -= atomic_load(&dispatcher->is_closing)) {
        nanosleep(&(struct timespec){.tv_nsec = NANOS_BETWEEN_ATTEMPTS}, NULL);
        if (left == 0 || pj_is_closed(dispatcher->exit_state)) {
            return false;
        }
        drain(env, dispatcher, count);
        threw = (*env)->ExceptionCheck(env);
        (*env)->ExceptionClear(env);
    }
    return true;
}

static void report_dropped(prejni_dispatcher *dispatcher, const char *cause) {
    uint64_t finished = atomic_load(&dispatcher->progress.finished);
    uint64_t dropped = pj_ring_count(dispatcher->ring) - finished;
    if (dropped != 0) {
        char line[160];
        snprintf(line, sizeof line,
                 "prejni: dropped up to %" PRIu64 " queued callbacks, because %s\n", dropped,
                 cause);
        pj_print_error(line);
    }
}

/* Runtime.halt without the agent, and C's exit, give ExitHook.java no turn. */
static __attribute__((destructor)) void report_at_process_exit(void) {
    /* Windows has ended the other threads by now, with any lock that they held. */
    if (pthread_mutex_trylock(&open_dispatchers_lock) != 0) {
        return;
    }
    for (prejni_dispatcher *each = open_dispatchers; each != NULL; each = each->next_open) {
        if (!atomic_load(&each->exit_state->queues_closed)) {
            report_dropped(each, "the process ended without the JVM's shutdown hooks");
        }
    }
    pthread_mutex_unlock(&open_dispatchers_lock);
}

/* Returns NULL unless the thread stays attached, and the exit will wait for its queue. */
static JNIEnv *prepare_thread(prejni_dispatcher *dispatcher) {
    prejni_scope scope;
    JNIEnv *env = pj_enter(&scope);
    if (env == NULL) {
        return NULL;
    }
    bool is_ready = ((const pj_thread *)scope.thread)->detach_at_end &&
                    (*env)->PushLocalFrame(env, 16) == JNI_OK;
    if (is_ready) {
        /* An empty record links all that a batch uses, which could fail halfway in a full heap. */
        drain(env, dispatcher, 1);
        if (!(*env)->ExceptionCheck(env)) {
            pj_drain_at_exit(env, pj_ring_tail(dispatcher->ring), &dispatcher->progress,
                             dispatcher->batch);
        }
        (*env)->PopLocalFrame(env, NULL);
    }
    is_ready = !pj_handle_exception(env, NULL, NULL) && is_ready;
    pj_leave(&scope);
    return is_ready ? env : NULL;
}

/*
 * The thread sleeps here and not in Java, so that waking it never enters the JVM, and the jar needs
 * no native method. It works outside any scope, because its callbacks are not inline ones.
 */
static void *deliver(void *data) {
    prejni_dispatcher *dispatcher = data;
    pj_set_thread_name("dispatch");
    JNIEnv *env = prepare_thread(dispatcher);
    dispatcher->thread_is_ready = env != NULL;
    pj_semaphore_post(&dispatcher->thread_started);

    pj_record records[BATCH_RECORDS];
    uint64_t taken = 0;
    size_t count;
    while (env != NULL && (count = pj_ring_take(dispatcher->ring, records, BATCH_RECORDS)) != 0 &&
           !pj_is_closed(dispatcher->exit_state)) {
        taken += count;
        (*env)->SetLongArrayRegion(env, dispatcher->batch, 0, (jsize)count * RECORD_WORDS,
                                   (const jlong *)records);
        atomic_store_explicit(&dispatcher->progress.handed_over, taken, memory_order_release);
        if (!drain_retrying(env, dispatcher, count)) {
            break;
        }
        atomic_store_explicit(&dispatcher->progress.finished, taken, memory_order_release);
    }
    return NULL;
}

/* Members come from the object's own class, so a shaded jar works too. */
static bool connect_dispatcher(JNIEnv *env, prejni_dispatcher *dispatcher, jobject object) {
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
    if (dispatcher->has_thread) {
        pj_semaphore_wait(&dispatcher->thread_started);
    }
    if (!dispatcher->thread_is_ready) {
        pj_throw(env, PJ_ILLEGAL_STATE,
                 "prejni cannot start a thread for callbacks: the JVM is exiting, or out of "
                 "threads or memory");
    }
    return dispatcher->thread_is_ready;
}

prejni_status prejni_dispatcher_open(JNIEnv *env, jobject object, prejni_dispatcher **dispatcher) {
    *dispatcher = NULL;
    if (object == NULL) {
        pj_throw(env, PJ_NULL_POINTER, "prejni_dispatcher_open needs a Dispatcher");
        return PREJNI_BAD_ARGUMENT;
    }
    prejni_status status = (prejni_threads_init)(env);
    if (status != PREJNI_OK) {
        return status;
    }
    prejni_dispatcher *made = calloc(1, sizeof *made);
    const pj_exit_state *exit_state = pj_known_exit_state();
    if (made == NULL || (made->ring = pj_ring_new(&exit_state->queues_closed)) == NULL ||
        (*env)->PushLocalFrame(env, 16) != JNI_OK) {
        pj_ring_free(made == NULL ? NULL : made->ring);
        free(made);
        pj_throw_no_memory(env);
        return PREJNI_NO_MEMORY;
    }
    made->exit_state = exit_state;
    pj_semaphore_init(&made->thread_started);
    pthread_mutex_lock(&open_dispatchers_lock);
    made->next_open = open_dispatchers;
    open_dispatchers = made;
    pthread_mutex_unlock(&open_dispatchers_lock);
    bool is_open = connect_dispatcher(env, made, object) && start_thread(env, made);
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
    jobject object = pin_dispatcher(env, dispatcher);
    jlong value =
        object == NULL ? 0 : (*env)->CallLongMethodA(env, object, dispatcher->call, arguments);
    bool threw = pj_has_exception(scope.thread, env) && pj_handle_exception(env, NULL, NULL);
    if (!threw && result != NULL) {
        *result = value;
    }
    unpin_dispatcher(env, dispatcher, object);
    pj_leave(&scope);
    return threw ? PREJNI_EXCEPTION : PREJNI_OK;
}

prejni_status(prejni_dispatch)(prejni_dispatcher *dispatcher, prejni_dispatch_token token,
                               jlong first, jlong second, jlong third, jlong *result) {
    if (result != NULL) {
        *result = 0;
    }
    if (((intptr_t)token & QUEUED) == 0) {
        return call_inline(dispatcher, (intptr_t)token, first, second, third, result);
    }
    if (!pj_are_queues_closed(dispatcher->exit_state) &&
        pj_ring_put(dispatcher->ring, (intptr_t)token, first, second, third)) {
        return PREJNI_OK;
    }
    return pj_are_queues_closed(dispatcher->exit_state) ? PREJNI_NO_VM : PREJNI_NO_MEMORY;
}

static void remove_from_open(const prejni_dispatcher *dispatcher) {
    pthread_mutex_lock(&open_dispatchers_lock);
    prejni_dispatcher **link = &open_dispatchers;
    while (*link != dispatcher) {
        link = &(*link)->next_open;
    }
    *link = dispatcher->next_open;
    pthread_mutex_unlock(&open_dispatchers_lock);
}

void prejni_dispatcher_close(prejni_dispatcher *dispatcher) {
    if (dispatcher == NULL) {
        return;
    }
    atomic_store(&dispatcher->is_closing, true);
    pj_ring_close(dispatcher->ring);
    /* The thread may never come back from a VM that has died. */
    if (dispatcher->has_thread && !pj_is_closed(dispatcher->exit_state)) {
        pthread_join(dispatcher->thread, NULL);
    }
    if (pj_are_queues_closed(dispatcher->exit_state)) {
        /* The exit may be reading the queue, and reports what is left in it. */
        return;
    }
    report_dropped(dispatcher, "the JVM had no memory to run them when their dispatcher closed");
    remove_from_open(dispatcher);
    prejni_scope scope;
    JNIEnv *env = pj_enter(&scope);
    if (env != NULL) {
        pj_delete_global(env, dispatcher->object, dispatcher->is_weak);
        pj_delete_global(env, dispatcher->batch, false);
        pj_leave(&scope);
    }
    pj_semaphore_destroy(&dispatcher->thread_started);
    pj_ring_free(dispatcher->ring);
    free(dispatcher);
}
