#include "core/callback/threads.h"

#include "core/os/os.h"

#include <string.h>

static PJ_THREAD_LOCAL pj_thread current;

static _Atomic(JavaVM *) the_vm;
static _Atomic(pj_exit_state *) exit_state;
static atomic_uint next_counter;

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
    return pj_is_closed(atomic_load(&exit_state));
}

static __attribute__((noinline)) pj_thread *introduce(pj_thread *self) {
    pj_exit_state *state = atomic_load(&exit_state);
    if (state == NULL) {
        return NULL;
    }
    self->vm = atomic_load(&the_vm);
    self->exit_state = state;
    self->inside = &state->counters[atomic_fetch_add(&next_counter, 1) % PJ_EXIT_COUNTERS].inside;
    return self;
}

pj_thread *pj_this_thread(void) {
    pj_thread *self = pj_own_copy(&current);
    /* Hides where the pointer is from, or the compiler looks it up again for each use. */
    __asm__("" : "+r"(self));
    return self->inside != NULL ? self : introduce(self);
}

void pj_detach(pj_thread *self) {
    self->detach_on_leave = false;
    (*self->vm)->DetachCurrentThread(self->vm);
}

static void on_thread_end(void *data) {
    pj_thread *self = data;
    self->has_ended = true;
    if (self->depth == 0 && pj_count_in(self)) {
        pj_detach(self);
        pj_count_out(self);
    }
    pj_note_foreign_thread(-1);
}

JNIEnv *pj_attach(pj_thread *self) {
    char name[48] = "prejni-";
    pj_describe_thread(name + strlen(name), sizeof name - strlen(name));
    JavaVMAttachArgs arguments = {JNI_VERSION_1_6, name, NULL};
    void *env = NULL;
    if ((*self->vm)->AttachCurrentThreadAsDaemon(self->vm, &env, &arguments) != JNI_OK) {
        return NULL;
    }
    if (!self->is_foreign && pj_at_thread_end(on_thread_end, self)) {
        self->is_foreign = true;
        pj_note_foreign_thread(1);
    }
    self->detach_on_leave = self->has_ended || !self->is_foreign;
    pj_watch_process_exit(self->exit_state);
    return env;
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
    const pj_thread *self = pj_own_copy(&current);
    return self->depth != 0;
}
