#include "core/callback/threads.h"

#include "core/access/agent_link.h"

#include <stdio.h>

PJ_THREAD_LOCAL pj_thread pj_current_thread;

static _Atomic(JavaVM *) the_vm;
static _Atomic(pj_exit_state *) exit_state;
static atomic_uint next_counter;

/* For scopes of a library that has not called prejni_threads_init itself. */
static jlong latest_loader;

enum {
    /* In a library's prejni_scope_loader_: it has called, but with no loader of its own. */
    DEFAULT_LOADER = -1
};

static bool set_up(JNIEnv *env) {
    JavaVM *vm = NULL;
    if ((*env)->ExceptionCheck(env) || (*env)->GetJavaVM(env, &vm) != JNI_OK) {
        pj_throw(env, PJ_ILLEGAL_STATE, "prejni cannot find the JavaVM");
        return false;
    }
    if ((*env)->PushLocalFrame(env, 16) != JNI_OK) {
        pj_throw_no_memory(env);
        return false;
    }
    pj_exit_state *state = pj_context_loader_init(env) ? pj_exit_guard(env) : NULL;
    (*env)->PopLocalFrame(env, NULL);
    if (state != NULL) {
        atomic_store(&the_vm, vm);
        atomic_store(&exit_state, state);
    }
    return state != NULL;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the atomic store writes through it */
prejni_status prejni_threads_init_(JNIEnv *env, jlong *scope_loader) {
    if (atomic_load(&exit_state) == NULL && !set_up(env)) {
        return PREJNI_EXCEPTION;
    }
    if ((*env)->ExceptionCheck(env)) {
        return PREJNI_OK;
    }
    jlong loader = pj_capture_context_loader(env);
    if ((*env)->ExceptionCheck(env)) {
        return PREJNI_EXCEPTION;
    }
    if (loader != 0) {
        __atomic_store_n(&latest_loader, loader, __ATOMIC_RELAXED);
        __atomic_store_n(scope_loader, loader, __ATOMIC_RELAXED);
    } else {
        __sync_bool_compare_and_swap(scope_loader, 0, DEFAULT_LOADER);
    }
    return PREJNI_OK;
}

prejni_status(prejni_threads_init)(JNIEnv *env) {
    return prejni_threads_init_(env, &latest_loader);
}

const pj_exit_state *pj_known_exit_state(void) {
    return atomic_load(&exit_state);
}

pj_thread *pj_init_thread(pj_thread *self) {
    pj_exit_state *state = atomic_load(&exit_state);
    if (state == NULL) {
        return NULL;
    }
    self->vm = atomic_load(&the_vm);
    self->exit_state = state;
    self->id = pj_thread_id();
    self->counter = &state->counters[atomic_fetch_add(&next_counter, 1) % PJ_EXIT_COUNTERS];
    return self;
}

void pj_detach(pj_thread *self) {
    self->detach_on_leave = false;
    (*self->vm)->DetachCurrentThread(self->vm);
}

static void on_thread_end(void) {
    pj_thread *self = pj_this_thread();
    self->has_ended = true;
    if (self->depth == 0 && pj_count_in(self)) {
        pj_detach(self);
        pj_count_out(self);
    }
    pj_count_attached_threads(-1);
}

static JNIEnv *attach(pj_thread *self) {
    char own_name[PJ_THREAD_NAME_SIZE] = "";
    pj_get_thread_name(own_name);
    /* The JVM takes modified UTF-8, and the system's names are any bytes. */
    for (char *c = own_name; *c != '\0'; c++) {
        if (*c < ' ' || *c > '~') {
            *c = '?';
        }
    }
    char name[48];
    snprintf(name, sizeof name, "prejni-%s-%ld", own_name, self->id);
    JavaVMAttachArgs arguments = {JNI_VERSION_1_6, name, NULL};
    void *env = NULL;
    /* Android's jni.h wants a JNIEnv ** here, and the JDK's a void **. */
    if ((*self->vm)->AttachCurrentThreadAsDaemon(self->vm, (void *)&env, &arguments) != JNI_OK) {
        return NULL;
    }
    if (!self->detach_at_end && pj_at_thread_end(on_thread_end)) {
        self->detach_at_end = true;
        pj_count_attached_threads(1);
    }
    self->detach_on_leave = self->has_ended || !self->detach_at_end;
    pj_watch_process_exit(self->exit_state);
    /* The JVM gives it none. This one, which its main thread has, is never collected anyway. */
    pj_restore_context_loader(env, PJ_SYSTEM_LOADER);
    return env;
}

JNIEnv *pj_find_env(pj_thread *self) {
    void *env;
    if ((*self->vm)->GetEnv(self->vm, &env, JNI_VERSION_1_6) != JNI_OK) {
        env = attach(self);
    }
    if (env != NULL && env != self->described) {
        const pj_agent *agent = pj_known_agent();
        self->described = env;
        if (agent == NULL || !agent->describe_thread(env, &self->attachment)) {
            self->attachment.env = NULL;
        }
    }
    return env;
}

bool pj_use_context_loader(prejni_scope *scope, jlong number) {
    pj_thread *self = scope->thread;
    if (self->loader_depth != 0) {
        return true;
    }
    jint replaced = pj_install_context_loader(scope->env, number);
    if ((*scope->env)->ExceptionCheck(scope->env)) {
        return false;
    }
    if (replaced != PJ_LOADER_UNCHANGED) {
        self->loader_depth = self->depth;
        self->replaced_loader = replaced;
    }
    return true;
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

void pj_deliver_exception(JNIEnv *env, prejni_exception_handler *handler, void *data) {
    jthrowable thrown = pj_take_exception(env);
    if ((*env)->PushLocalFrame(env, 16) == JNI_OK) {
        (handler == NULL ? report_uncaught : handler)(env, thrown, data);
        (*env)->PopLocalFrame(env, NULL);
    }
    /* The JVM, too, drops what a handler throws. */
    (*env)->ExceptionClear(env);
    (*env)->DeleteLocalRef(env, thrown);
}

JNIEnv *prejni_enter_(prejni_scope *scope, const jlong *scope_loader) {
    jlong loader = __atomic_load_n(scope_loader, __ATOMIC_RELAXED);
    loader = loader != 0 ? loader : __atomic_load_n(&latest_loader, __ATOMIC_RELAXED);
    JNIEnv *env = pj_enter(scope);
    if (env != NULL && ((loader > 0 && !pj_use_context_loader(scope, loader)) ||
                        (*env)->PushLocalFrame(env, 16) != JNI_OK)) {
        pj_handle_exception(env, NULL, NULL);
        pj_leave(scope);
        return NULL;
    }
    return env;
}

JNIEnv *(prejni_enter)(prejni_scope *scope) {
    return prejni_enter_(scope, &latest_loader);
}

void prejni_leave(prejni_scope *scope) {
    pj_handle_exception(scope->env, NULL, NULL);
    (*scope->env)->PopLocalFrame(scope->env, NULL);
    pj_leave(scope);
}

bool prejni_in_inline_callback(void) {
    const pj_thread *self = pj_thread_local(&pj_current_thread);
    return self->depth != 0;
}
