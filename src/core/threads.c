#include "core/threads.h"

#include "core/exit_guard.h"
#include "core/java.h"
#include "core/system.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    atomic_int *inside;
    unsigned depth;
    /* This library attached the thread, and will hear of its end. */
    bool is_foreign;
    /* The thread is ending, so it can stay attached only for the length of a scope. */
    bool has_ended;
    bool detach_on_leave;
} thread;

enum {
    /* Each takes an entry in the C library's list of exit handlers. */
    MOST_EXIT_WATCHES = 256
};

static _Thread_local thread current;

static _Atomic(JavaVM *) the_vm;
static _Atomic(pj_exit_state *) exit_state;
static atomic_uint next_counter;
static atomic_uint exit_watches;
static atomic_bool process_is_exiting;

prejni_status prejni_threads_init(JNIEnv *env) {
    if (atomic_load(&exit_state) != NULL) {
        return PREJNI_OK;
    }
    JavaVM *vm = NULL;
    if ((*env)->ExceptionCheck(env) || (*env)->GetJavaVM(env, &vm) != JNI_OK) {
        pj_throw(env, PJ_ILLEGAL_STATE, "prejni cannot find the JavaVM");
        return PREJNI_EXCEPTION;
    }
    pj_exit_state *state = pj_exit_guard(env);
    if (state == NULL) {
        return PREJNI_EXCEPTION;
    }
    atomic_store(&the_vm, vm);
    atomic_store(&exit_state, state);
    return PREJNI_OK;
}

bool pj_is_exiting(void) {
    return atomic_load(&atomic_load(&exit_state)->closed) || atomic_load(&process_is_exiting);
}

static bool count_in(thread *self) {
    if (self->inside == NULL) {
        pj_exit_state *state = atomic_load(&exit_state);
        if (state == NULL) {
            return false;
        }
        unsigned counter = atomic_fetch_add(&next_counter, 1) % PJ_EXIT_COUNTERS;
        self->inside = &state->counters[counter].inside;
    }
    /* Counting comes before reading the flag, and ExitGuard does the reverse. Otherwise each could
     * miss the other, and the thread would enter a VM that has not waited for it. */
    atomic_fetch_add(self->inside, 1);
    if (pj_is_exiting()) {
        atomic_fetch_sub(self->inside, 1);
        return false;
    }
    return true;
}

static void detach(void) {
    JavaVM *vm = atomic_load(&the_vm);
    (*vm)->DetachCurrentThread(vm);
}

static void on_thread_end(void *data) {
    thread *self = data;
    self->has_ended = true;
    if (self->depth == 0 && count_in(self)) {
        detach();
        atomic_fetch_sub(self->inside, 1);
    }
}

static void on_process_exit(void) {
    atomic_store(&process_is_exiting, true);
}

static JNIEnv *attach(JavaVM *vm, thread *self) {
    char name[48] = "prejni-";
    pj_describe_thread(name + strlen(name), sizeof name - strlen(name));
    JavaVMAttachArgs arguments = {JNI_VERSION_1_6, name, NULL};
    void *env = NULL;
    if ((*vm)->AttachCurrentThreadAsDaemon(vm, &env, &arguments) != JNI_OK) {
        return NULL;
    }
    if (!self->is_foreign) {
        self->is_foreign = pj_at_thread_end(on_thread_end, self);
    }
    self->detach_on_leave = self->has_ended || !self->is_foreign;
    /* All the warning there is of Runtime.halt without the agent. It is registered this late so
     * that it runs before the handler of the driver that made the thread; and more than once,
     * since the first thread, such as a dispatcher's, may be older than the driver. */
    if (atomic_load(&exit_watches) < MOST_EXIT_WATCHES) {
        atomic_fetch_add(&exit_watches, 1);
        atexit(on_process_exit);
    }
    return env;
}

JNIEnv *pj_enter(prejni_scope *scope) {
    thread *self = &current;
    if (self->depth == 0 && !count_in(self)) {
        return NULL;
    }
    /* The JNIEnv is not kept, because another library may detach the thread between calls. */
    JavaVM *vm = atomic_load_explicit(&the_vm, memory_order_relaxed);
    void *found = NULL;
    JNIEnv *env = (*vm)->GetEnv(vm, &found, JNI_VERSION_1_6) == JNI_OK ? found : attach(vm, self);
    if (env == NULL) {
        if (self->depth == 0) {
            atomic_fetch_sub(self->inside, 1);
        }
        return NULL;
    }
    self->depth++;
    *scope = (prejni_scope){env, pj_take_exception(env), self};
    return env;
}

void pj_leave(prejni_scope *scope) {
    JNIEnv *env = scope->env;
    thread *self = scope->thread;
    if (scope->suspended != NULL) {
        (*env)->Throw(env, scope->suspended);
        (*env)->DeleteLocalRef(env, scope->suspended);
    }
    if (--self->depth == 0) {
        if (self->detach_on_leave) {
            self->detach_on_leave = false;
            detach();
        }
        atomic_fetch_sub_explicit(self->inside, 1, memory_order_release);
    }
}

bool pj_is_nested(const prejni_scope *scope) {
    return ((const thread *)scope->thread)->depth > 1;
}

bool pj_is_outermost_on_foreign_thread(const prejni_scope *scope) {
    return ((const thread *)scope->thread)->is_foreign && !pj_is_nested(scope);
}

static void report_uncaught(JNIEnv *env, jthrowable thrown, void *data) {
    (void)data;
    jobject self = pj_call_static(env, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;");
    jobject handler = pj_call(env, self, "getUncaughtExceptionHandler",
                              "()Ljava/lang/Thread$UncaughtExceptionHandler;")
                          .l;
    pj_call(env, handler, "uncaughtException", "(Ljava/lang/Thread;Ljava/lang/Throwable;)V", self,
            thrown);
}

bool pj_handle_exception(JNIEnv *env, prejni_exception_handler *handler, void *data) {
    jthrowable thrown = pj_take_exception(env);
    if (thrown == NULL) {
        return false;
    }
    if ((*env)->PushLocalFrame(env, 16) == JNI_OK) {
        (handler == NULL ? report_uncaught : handler)(env, thrown, data);
        (*env)->PopLocalFrame(env, NULL);
    }
    /* The JVM, too, drops what a handler throws. */
    (*env)->ExceptionClear(env);
    (*env)->DeleteLocalRef(env, thrown);
    return true;
}

JNIEnv *prejni_enter(prejni_scope *scope) {
    JNIEnv *env = pj_enter(scope);
    if (env != NULL && (*env)->PushLocalFrame(env, 16) != JNI_OK) {
        pj_handle_exception(env, NULL, NULL);
        pj_leave(scope);
        return NULL;
    }
    return env;
}

void prejni_leave(prejni_scope *scope) {
    pj_handle_exception(scope->env, NULL, NULL);
    (*scope->env)->PopLocalFrame(scope->env, NULL);
    pj_leave(scope);
}

bool prejni_in_inline_callback(void) {
    return current.depth != 0;
}
