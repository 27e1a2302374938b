#include <prejni/callbacks.h>

#include "core/access/java.h"
#include "core/callback/caller.h"
#include "core/callback/threads.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/*
 * A token is a generation and a slot's index. The slot's state is its generation, LIVE until the
 * token is spent, and the number of threads using it; the last to leave a spent slot frees it.
 * Generations start at the top bit, so that no token is also a Dispatcher's, which are positive.
 */
#define INDEX_BITS (UINTPTR_MAX > UINT32_MAX ? 32 : 18)
#define LAST_GENERATION (UINTPTR_MAX >> INDEX_BITS)
#define GENERATION (UINT64_C(1) << 32)
#define FIRST_STATE ((LAST_GENERATION / 2 + 1) * GENERATION)
#define LIVE (UINT64_C(1) << 31)
#define USERS (LIVE - 1)

/* Page n holds FIRST_PAGE << n slots. Pages never move, so a call takes no lock. */
enum {
    FIRST_PAGE = 64,
    SLOT_PAGES = INDEX_BITS == 32 ? 24 : 12
};

typedef struct slot {
    _Alignas(8) _Atomic uint64_t state;
    jobject target;
    jmethodID method;
    jlong context_loader;
    prejni_type result;
    uint32_t index;
    atomic_bool once;
    bool to_caller;
    struct slot *next_free;
} slot;

struct prejni_callbacks {
    prejni_exception_handler *handler;
    void *data;
    _Atomic(slot *) pages[SLOT_PAGES];
    /* Guards the rest. */
    pthread_mutex_t lock;
    slot *free_slots;
    /* Those that have run out of generations, from the first to do so. */
    slot *first_retired;
    slot *last_retired;
    uint32_t used;
};

static unsigned page_of(uint32_t index) {
    return 31U - (unsigned)__builtin_clz(index / FIRST_PAGE + 1);
}

static slot *slot_at(prejni_callbacks *callbacks, uint32_t index) {
    unsigned page = page_of(index);
    slot *slots = page < SLOT_PAGES ? atomic_load(&callbacks->pages[page]) : NULL;
    return slots == NULL ? NULL : &slots[index - FIRST_PAGE * ((1U << page) - 1)];
}

static slot *take_slot(prejni_callbacks *callbacks) {
    pthread_mutex_lock(&callbacks->lock);
    slot *taken = callbacks->free_slots;
    if (taken != NULL) {
        callbacks->free_slots = taken->next_free;
    } else {
        unsigned page = page_of(callbacks->used);
        if (page < SLOT_PAGES && atomic_load(&callbacks->pages[page]) == NULL) {
            atomic_store(&callbacks->pages[page], calloc((size_t)FIRST_PAGE << page, sizeof(slot)));
        }
        taken = slot_at(callbacks, callbacks->used);
        if (taken != NULL) {
            taken->index = callbacks->used++;
        } else if (page == SLOT_PAGES && (taken = callbacks->first_retired) != NULL) {
            callbacks->first_retired = taken->next_free;
        }
        if (taken != NULL) {
            atomic_store(&taken->state, FIRST_STATE);
        }
    }
    pthread_mutex_unlock(&callbacks->lock);
    return taken;
}

/* Makes the caller a user of the token's slot, or returns NULL if the token is spent. */
static slot *use_slot(prejni_callbacks *callbacks, prejni_callback_token token, bool spend) {
    uintptr_t bits = (uintptr_t)token;
    slot *found = slot_at(callbacks, (uint32_t)(bits % ((uintptr_t)1 << INDEX_BITS)));
    if (found == NULL) {
        return NULL;
    }
    uint64_t state = atomic_load(&found->state);
    while (state / GENERATION == bits >> INDEX_BITS && (state & LIVE) != 0) {
        /* If `once` is already the next owner's, the state has changed and the exchange fails. */
        uint64_t spent = spend || atomic_load(&found->once) ? LIVE : 0;
        if (atomic_compare_exchange_weak(&found->state, &state, state + 1 - spent)) {
            return found;
        }
    }
    return NULL;
}

/* So that a token comes back only after all others: with 32-bit pointers, two billion. */
static void retire(prejni_callbacks *callbacks, slot *worn) {
    worn->next_free = NULL;
    if (callbacks->first_retired == NULL) {
        callbacks->first_retired = worn;
    } else {
        callbacks->last_retired->next_free = worn;
    }
    callbacks->last_retired = worn;
}

/* Without an `env` the JVM is going, and the reference with it. */
static void release(JNIEnv *env, prejni_callbacks *callbacks, slot *used) {
    uint64_t state = atomic_fetch_sub(&used->state, 1) - 1;
    if ((state & (LIVE | USERS)) != 0 || env == NULL) {
        return;
    }
    (*env)->DeleteGlobalRef(env, used->target);
    used->target = NULL;
    pthread_mutex_lock(&callbacks->lock);
    if (state / GENERATION != LAST_GENERATION) {
        used->next_free = callbacks->free_slots;
        callbacks->free_slots = used;
    } else {
        retire(callbacks, used);
    }
    pthread_mutex_unlock(&callbacks->lock);
}

prejni_status prejni_callbacks_new(JNIEnv *env, prejni_exception_handler *handler, void *data,
                                   prejni_callbacks **callbacks) {
    *callbacks = NULL;
    prejni_status status = (prejni_threads_init)(env);
    if (status != PREJNI_OK) {
        return status;
    }
    prejni_callbacks *made = calloc(1, sizeof *made);
    if (made == NULL || pthread_mutex_init(&made->lock, NULL) != 0) {
        free(made);
        pj_throw_no_memory(env);
        return PREJNI_NO_MEMORY;
    }
    made->handler = handler;
    made->data = data;
    *callbacks = made;
    return PREJNI_OK;
}

static bool has_method(JNIEnv *env, jobject target, prejni_method method) {
    prejni_type type = prejni_is_bound(method) ? prejni_type_of(method) : PREJNI_TYPE_VOID;
    jclass klass =
        prejni_check_(env, target, method.bits, type) ? prejni_pin_(env, method.bits, type) : NULL;
    if (klass == NULL) {
        return false;
    }
    bool fits = (*env)->IsInstanceOf(env, target, klass);
    prejni_unpin_(env, method.bits, klass);
    if (!fits) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "a callback's target is not of its method's class");
    }
    return fits;
}

prejni_callback_token prejni_callback_add(JNIEnv *env, prejni_callbacks *callbacks, jobject target,
                                          prejni_method method, unsigned flags) {
    jmethodID id = has_method(env, target, method) ? prejni_method_id(method) : NULL;
    if (id == NULL) {
        return NULL;
    }
    jlong context_loader = pj_capture_context_loader(env);
    jobject held = (*env)->ExceptionCheck(env) ? NULL : pj_new_global(env, target, false);
    slot *taken = held == NULL ? NULL : take_slot(callbacks);
    if (taken == NULL) {
        pj_delete_global(env, held, false);
        pj_throw_no_memory(env);
        return NULL;
    }
    taken->target = held;
    taken->method = id;
    taken->context_loader = context_loader;
    taken->result = prejni_type_of(method);
    taken->to_caller = (flags & PREJNI_TO_CALLER) != 0;
    atomic_store(&taken->once, (flags & PREJNI_ONCE) != 0);
    uint64_t generation = atomic_load(&taken->state) + GENERATION;
    uint64_t token = generation / GENERATION << INDEX_BITS | taken->index;
    atomic_store(&taken->state, generation | LIVE);
    return (prejni_callback_token)(uintptr_t)token;
}

#define INVOKE_CASE(name, type, Name, TYPE, member)                                                \
    case PREJNI_TYPE_##TYPE:                                                                       \
        result.member = (*env)->Call##Name##MethodA(env, used->target, used->method, arguments);   \
        break;

static jvalue invoke(JNIEnv *env, const slot *used, const jvalue *arguments) {
    jvalue result = {.j = 0};
    switch (used->result) {
        PREJNI_PRIMITIVES(INVOKE_CASE)
        INVOKE_CASE(object, jobject, Object, OBJECT, l)
    default:
        (*env)->CallVoidMethodA(env, used->target, used->method, arguments);
    }
    return result;
}

/* Says whether one is pending. */
static bool pass_exception_on(JNIEnv *env, prejni_callbacks *callbacks, prejni_callback_token token,
                              bool to_caller) {
    if (!(*env)->ExceptionCheck(env)) {
        return false;
    }
    if (to_caller) {
        pj_keep_for_caller(env, callbacks, token);
    }
    pj_handle_exception(env, callbacks->handler, callbacks->data);
    return true;
}

prejni_status(prejni_callback_call)(prejni_callbacks *callbacks, prejni_callback_token token,
                                    const jvalue *arguments, jvalue *result) {
    if (result != NULL) {
        result->j = 0;
    }
    prejni_scope scope;
    JNIEnv *env = pj_enter(&scope);
    if (env == NULL) {
        return PREJNI_NO_VM;
    }
    prejni_status status = PREJNI_SPENT;
    slot *used = use_slot(callbacks, token, false);
    if (used != NULL) {
        jvalue value = {.j = 0};
        bool threw = used->to_caller && pj_threw_to_caller(callbacks, token);
        if (!threw &&
            (used->context_loader == 0 || pj_use_context_loader(&scope, used->context_loader))) {
            value = invoke(env, used, arguments);
        }
        if (pj_has_exception(scope.thread, env)) {
            threw = pass_exception_on(env, callbacks, token, used->to_caller);
        }
        status = threw ? PREJNI_EXCEPTION : PREJNI_OK;
        if (!threw && used->result == PREJNI_TYPE_OBJECT &&
            (result == NULL || !pj_is_nested(&scope))) {
            /* No frame of the caller's would ever free it. */
            (*env)->DeleteLocalRef(env, value.l);
            status = result == NULL ? PREJNI_OK : PREJNI_BAD_ARGUMENT;
        }
        if (status == PREJNI_OK && result != NULL) {
            *result = value;
        }
        release(env, callbacks, used);
    }
    pj_leave(&scope);
    return status;
}

bool(prejni_callback_cancel)(prejni_callbacks *callbacks, prejni_callback_token token) {
    slot *used = use_slot(callbacks, token, true);
    if (used == NULL) {
        return false;
    }
    prejni_scope scope;
    JNIEnv *env = pj_enter(&scope);
    release(env, callbacks, used);
    if (env != NULL) {
        pj_leave(&scope);
    }
    return true;
}

void prejni_callbacks_free(prejni_callbacks *callbacks) {
    if (callbacks == NULL) {
        return;
    }
    prejni_scope scope;
    JNIEnv *env = pj_enter(&scope);
    if (env != NULL) {
        for (uint32_t index = 0; index < callbacks->used; index++) {
            pj_delete_global(env, slot_at(callbacks, index)->target, false);
        }
        pj_leave(&scope);
    }
    for (unsigned page = 0; page < SLOT_PAGES; page++) {
        free(atomic_load(&callbacks->pages[page]));
    }
    pthread_mutex_destroy(&callbacks->lock);
    free(callbacks);
}
