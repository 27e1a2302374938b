#include "classes.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    /* A sweep passes this many loaded classes, and as many again for each that it removes. */
    SWEEP_STEPS = 3,
    /* Removed entries are freed in batches, since each grace period costs a system call. */
    ENTRIES_TO_FREE = 256
};

typedef _Atomic(pj_class *) class_link;

static jvmtiEnv *jvmti;
/* Set last. */
static _Atomic(const jniNativeInterface *) jni;

/* Guards changes to the list. Never held across a call into the VM. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static class_link classes;
static atomic_size_t added;
static atomic_size_t reported;

/* Guards all below. It is only ever tried, so its holder may call the VM. */
static pthread_mutex_t sweeping = PTHREAD_MUTEX_INITIALIZER;
static class_link *next_to_sweep = &classes;
static pj_class *removed;
static size_t removed_entries;
/* Removed before the current grace period began. */
static pj_class *to_free;

void pj_classes_start(jvmtiEnv *environment, const jniNativeInterface *functions) {
    jvmti = environment;
    jni = functions;
}

static void free_class(JNIEnv *env, pj_class *cached) {
    jni->DeleteWeakGlobalRef(env, cached->entries.klass);
    pj_map_free(&cached->entries);
    free(cached);
}

static void free_unread(JNIEnv *env) {
    while (to_free != NULL || removed_entries >= ENTRIES_TO_FREE) {
        if (to_free == NULL) {
            to_free = removed;
            removed = NULL;
            removed_entries = 0;
            pj_map_clear_hints();
            pj_grace_period_begin();
        }
        if (!pj_grace_period_is_over()) {
            return;
        }
        while (to_free != NULL) {
            pj_class *first = to_free;
            to_free = first->next_removed;
            free_class(env, first);
        }
    }
}

static void remove_class(pj_class *unloaded) {
    pthread_mutex_lock(&lock);
    /* Classes may have been added in front of it. */
    while (*next_to_sweep != unloaded) {
        next_to_sweep = &(*next_to_sweep)->next;
    }
    *next_to_sweep = unloaded->next;
    pthread_mutex_unlock(&lock);
    removed_entries += pj_map_remove(&unloaded->entries);
    unloaded->next_removed = removed;
    removed = unloaded;
}

/* Goes round the list, and on for as long as it keeps meeting unloaded classes. */
static void sweep(JNIEnv *env) {
    if (pthread_mutex_trylock(&sweeping) != 0) {
        return;
    }
    for (size_t steps = SWEEP_STEPS; steps > 0;) {
        pj_class *each = *next_to_sweep;
        if (each == NULL || pj_class_is_loaded(env, each->entries.klass)) {
            next_to_sweep = each == NULL ? &classes : &each->next;
            steps--;
        } else {
            remove_class(each);
            steps += SWEEP_STEPS;
        }
    }
    free_unread(env);
    pthread_mutex_unlock(&sweeping);
}

/* Adds nothing if another class, which may be this one, has been added since there were `known`. */
static pj_class *add_class(JNIEnv *env, jclass klass, pj_key key, size_t known) {
    pj_class *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return NULL;
    }
    made->owner = pj_klass_is_readable() ? key.owner : (uintptr_t)made;
    made->entries.klass = jni->NewWeakGlobalRef(env, klass);
    if (made->entries.klass == NULL) {
        jni->ExceptionClear(env);
        free(made);
        return NULL;
    }
    pthread_mutex_lock(&lock);
    bool is_added = added == known && pj_map_add(&made->entries, key, made) != NULL;
    if (is_added) {
        made->next = classes;
        classes = made;
        added++;
    }
    pthread_mutex_unlock(&lock);
    if (!is_added) {
        free_class(env, made);
    }
    return is_added ? made : NULL;
}

pj_class *pj_class_intern(JNIEnv *env, jclass klass) {
    /* Without a Klass, the identity hash narrows the search and the VM compares the classes. */
    jint hash = 0;
    if (jni == NULL || (!pj_klass_is_readable() &&
                        (*jvmti)->GetObjectHashCode(jvmti, klass, &hash) != JVMTI_ERROR_NONE)) {
        return NULL;
    }
    pj_key key = {pj_klass_is_readable() ? pj_klass_of(env, klass) : (uintptr_t)hash, "", NULL,
                  PJ_KEY_CLASS};
    sweep(env);
    for (size_t known = added; pj_read_begin(); known = added) {
        const pj_map_entry *entry = pj_map_search(env, &key, pj_klass_is_readable() ? NULL : klass);
        pj_read_end();
        pj_class *cached = entry != NULL ? entry->value : add_class(env, klass, key, known);
        if (cached != NULL || added == known) {
            return cached;
        }
    }
    return NULL;
}

pj_class *pj_class_intern_reported(JNIEnv *env, jclass klass) {
    pj_class *cached = pj_class_intern(env, klass);
    if (cached != NULL && !cached->is_reported) {
        /* The count comes first, so that it is never below what a visit has met. */
        reported++;
        reported -= atomic_exchange(&cached->is_reported, true);
    }
    return cached;
}

size_t pj_classes_reported(void) {
    return reported;
}

void pj_classes_visit(JNIEnv *env, pj_class_visitor *visit, void *context) {
    if (!pj_read_begin()) {
        return;
    }
    for (const pj_class *each = classes; each != NULL; each = each->next) {
        jclass klass = each->is_reported ? jni->NewLocalRef(env, each->entries.klass) : NULL;
        if (klass != NULL) {
            visit(context, klass, each);
            jni->DeleteLocalRef(env, klass);
        }
    }
    pj_read_end();
}
