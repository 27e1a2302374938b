/* Entering the JVM without a frame for local references: for callers that make none. */
#ifndef PJ_CORE_CALLBACK_THREADS_H
#define PJ_CORE_CALLBACK_THREADS_H

#include "core/access/java.h"
#include "core/callback/context_loader.h"
#include "core/callback/exit_guard.h"
#include "core/os/os.h"
#include "support/agent_interface.h"

#include <prejni/callbacks.h>
#include <prejni/threads.h>

/* What this copy of the library knows of a thread. Only that thread touches it. */
typedef struct {
    /* These four are set by its first scope. */
    JavaVM *vm;
    const pj_exit_state *exit_state;
    pj_exit_counter *counter;
    long id;

    /* Zeros, unless the agent has described the thread. */
    pj_attachment attachment;
    /* The last that the agent was asked about. */
    JNIEnv *described;

    unsigned depth;
    /* The depth of the scope that changed the context class loader, or 0; and what to restore. */
    unsigned loader_depth;
    jint replaced_loader;
    /* This library attached the thread, and will detach it when it ends. */
    bool detach_at_end;
    /* The thread is ending, so it can stay attached only for the length of a scope. */
    bool has_ended;
    bool detach_on_leave;
} pj_thread;

extern PJ_THREAD_LOCAL pj_thread pj_current_thread;

pj_thread *pj_init_thread(pj_thread *self);

/* The calling thread's record, or NULL before prejni_threads_init. */
static inline pj_thread *pj_this_thread(void) {
    pj_thread *self = pj_thread_local(&pj_current_thread);
    /* Hides where the pointer is from, or the compiler looks it up again for each use. */
    __asm__("" : "+r"(self));
    return PREJNI_LIKELY_(self->counter != NULL) ? self : pj_init_thread(self);
}

/* NULL before prejni_threads_init. */
const pj_exit_state *pj_known_exit_state(void);

/* Asks the JVM, and attaches the thread if need be. NULL on failure. */
JNIEnv *pj_find_env(pj_thread *self);
void pj_detach(pj_thread *self);

/* Uses a loader from pj_capture_context_loader until the scope ends. False if that threw. */
bool pj_use_context_loader(prejni_scope *scope, jlong number);

/* Takes the pending exception, which there must be, and gives it to the handler. */
void pj_deliver_exception(JNIEnv *env, prejni_exception_handler *handler, void *data);

/* Clears a pending exception, gives it to the handler, and says whether there was one. */
static inline bool pj_handle_exception(JNIEnv *env, prejni_exception_handler *handler, void *data) {
    bool is_pending = (*env)->ExceptionCheck(env);
    if (is_pending) {
        pj_deliver_exception(env, handler, data);
    }
    return is_pending;
}

/* Whether `attachment` is good. Another library may detach the thread between calls. */
static inline bool pj_knows_attachment(const pj_thread *self) {
    return self->attachment.env != NULL &&
           *self->attachment.current_thread == self->attachment.thread;
}

/* ExceptionCheck, within a scope. */
static inline bool pj_has_exception(const pj_thread *self, JNIEnv *env) {
    return PREJNI_LIKELY_(env == self->attachment.env) ? *self->attachment.pending_exception != 0
                                                       : (*env)->ExceptionCheck(env);
}

static inline void pj_count_out(pj_thread *self) {
    atomic_fetch_sub_explicit(&self->counter->inside, 1, memory_order_release);
}

static inline bool pj_count_in(pj_thread *self) {
    /* Counting comes before reading the flags, and whoever sets one does the reverse. Otherwise
     * each could miss the other, and the thread would enter a VM that has not waited for it. */
    if (atomic_fetch_add(&self->counter->inside, 1) == 0) {
        atomic_store_explicit(&self->counter->first_thread, self->id, memory_order_relaxed);
    }
    if (pj_is_closed(self->exit_state)) {
        pj_count_out(self);
        return false;
    }
    return true;
}

/* Like prejni_enter and prejni_leave; but the caller deals with any exception before it leaves. */
static inline __attribute__((always_inline)) JNIEnv *pj_enter(prejni_scope *scope) {
    pj_thread *self = pj_this_thread();
    if (self == NULL || (self->depth == 0 && !pj_count_in(self))) {
        return NULL;
    }
    JNIEnv *env =
        PREJNI_LIKELY_(pj_knows_attachment(self)) ? self->attachment.env : pj_find_env(self);
    if (env == NULL) {
        if (self->depth == 0) {
            pj_count_out(self);
        }
        return NULL;
    }
    self->depth++;
    *scope = (prejni_scope){env, pj_has_exception(self, env) ? pj_take_exception(env) : NULL, self};
    return env;
}

static inline __attribute__((always_inline)) void pj_leave(prejni_scope *scope) {
    JNIEnv *env = scope->env;
    pj_thread *self = scope->thread;
    if (self->loader_depth == self->depth) {
        self->loader_depth = 0;
        pj_restore_context_loader(env, self->replaced_loader);
    }
    if (scope->suspended != NULL) {
        (*env)->Throw(env, scope->suspended);
        (*env)->DeleteLocalRef(env, scope->suspended);
    }
    if (--self->depth == 0) {
        if (self->detach_on_leave) {
            pj_detach(self);
        }
        pj_count_out(self);
    }
}

/* Whether the scope is inside another. */
static inline bool pj_is_nested(const prejni_scope *scope) {
    return ((const pj_thread *)scope->thread)->depth > 1;
}

#endif
