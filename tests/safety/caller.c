/* Enters Java in each way and from each kind of thread. It keeps all tokens as `void *`. */
#include "safety.h"

#include <prejni/prejni.h>
#include <pthread.h>
#include <semaphore.h>
#include <unistd.h>

/* These mirror Caller.java's enums. */
enum way {
    SCOPE,
    METHOD,
    DISPATCH
};

enum thread {
    JAVA_THREAD,
    DRIVER_THREAD,
    ATTACHED_THREAD
};

enum handler {
    SLEEPS,
    JOINS_SLOW_THREAD,
    JOINS_CALLBACK,
    WANTS_CALLBACKS_LOCK
};

enum {
    /* Longer than an exit handler may wait for a callback. */
    SLOW_SECONDS = 6
};

static prejni_method run;
static prejni_static_method in_scope;

static const prejni_member members[] = {
    PREJNI_METHOD(&run, "java/lang/Runnable", "run", "()V"),
    PREJNI_METHOD(&in_scope, PACKAGE "Caller", "inScope", "()V"),
};

static JavaVM *java;
static prejni_callbacks *callbacks;

static struct {
    jint way;
    prejni_dispatcher *dispatcher;
    prejni_token token;
    jlong times;
    jlong accepted;
} job;

static pthread_t driver_thread;
static sem_t job_ready, job_done;
static pthread_mutex_t driver_lock = PTHREAD_MUTEX_INITIALIZER;
static jint exit_handler;

static prejni_status call_once(void) {
    if (job.way == METHOD) {
        return prejni_callback_call(callbacks, job.token, NULL, NULL);
    }
    if (job.way == DISPATCH) {
        return prejni_dispatch(job.dispatcher, job.token, 0, 0, 0, NULL);
    }
    prejni_scope scope;
    JNIEnv *env = prejni_enter(&scope);
    REQUIRE(env != NULL);
    prejni_call_static_void(env, in_scope);
    prejni_leave(&scope);
    return PREJNI_OK;
}

static void do_job(void) {
    job.accepted = 0;
    for (jlong i = 0; i < job.times; i++) {
        job.accepted += call_once() == PREJNI_OK;
    }
}

static void *drive(UNUSED void *data) {
    for (;;) {
        if (sem_wait(&job_ready) == 0) {
            pthread_mutex_lock(&driver_lock);
            do_job();
            pthread_mutex_unlock(&driver_lock);
            sem_post(&job_done);
        }
    }
    return NULL;
}

static void *attach_for_job(UNUSED void *data) {
    void *env;
    REQUIRE((*java)->AttachCurrentThread(java, &env, NULL) == JNI_OK);
    do_job();
    (*java)->DetachCurrentThread(java);
    return NULL;
}

static void *work_slowly(UNUSED void *data) {
    sleep(SLOW_SECONDS);
    return NULL;
}

static void run_on_new_thread(void *(*body)(void *)) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, body, NULL) == 0);
    pthread_join(thread, NULL);
}

static void on_process_exit(void) {
    puts("the handler began");
    if (exit_handler == SLEEPS) {
        work_slowly(NULL);
    } else if (exit_handler == JOINS_SLOW_THREAD) {
        run_on_new_thread(work_slowly);
    } else if (exit_handler == JOINS_CALLBACK) {
        pthread_join(driver_thread, NULL);
    } else {
        pthread_mutex_lock(&driver_lock);
    }
    puts("the handler ended");
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    static prejni_table *table;
    java = vm;
    sem_init(&job_ready, 0, 0);
    sem_init(&job_done, 0, 0);
    REQUIRE(pthread_create(&driver_thread, NULL, drive, NULL) == 0);
    return prejni_bind(vm, members, COUNT(members), &table) == PREJNI_OK ? JNI_VERSION_1_8
                                                                         : JNI_ERR;
}

NATIVE(void, Caller_initScopes)(JNIEnv *env, UNUSED jclass owner) {
    prejni_threads_init(env);
}

NATIVE(jlong, Caller_methodToken)(JNIEnv *env, UNUSED jclass owner, jobject runnable) {
    REQUIRE(callbacks != NULL || prejni_callbacks_new(env, NULL, NULL, &callbacks) == PREJNI_OK);
    prejni_token token = prejni_callback_add(env, callbacks, runnable, run, 0);
    return (intptr_t)token;
}

NATIVE(jlong, Caller_open)(JNIEnv *env, UNUSED jclass owner, jobject object) {
    prejni_dispatcher *dispatcher;
    prejni_dispatcher_open(env, object, &dispatcher);
    return (intptr_t)dispatcher;
}

NATIVE(void, Caller_close)(UNUSED JNIEnv *env, UNUSED jclass owner, jlong dispatcher) {
    prejni_dispatcher_close((prejni_dispatcher *)dispatcher);
}

NATIVE(jlong, Caller_call)
(UNUSED JNIEnv *env, UNUSED jclass owner, jint thread, jint way, jlong dispatcher, jlong token,
 jlong times) {
    job.way = way;
    job.dispatcher = (prejni_dispatcher *)dispatcher;
    job.token = (prejni_token)token;
    job.times = times;
    if (thread == JAVA_THREAD) {
        do_job();
    } else if (thread == ATTACHED_THREAD) {
        run_on_new_thread(attach_for_job);
    } else {
        sem_post(&job_ready);
        while (sem_wait(&job_done) != 0) {
            /* Interrupted by a signal. */
        }
    }
    return job.accepted;
}

NATIVE(void, Caller_atExit)(UNUSED JNIEnv *env, UNUSED jclass owner, jint handler) {
    exit_handler = handler;
    REQUIRE(atexit(on_process_exit) == 0);
}
