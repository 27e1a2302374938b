#include "registry.h"

#include "classes.h"

#include <pthread.h>

enum {
    /* Unloaded classes are looked for when the table has doubled, and first at this size. */
    FIRST_SWEEP = 64
};

static jvmtiEnv *jvmti;

/*
 * Guards the rest. Calls into the VM under it only compare, hash, name and delete references. They
 * may wait for a collection, whose callbacks never take this lock.
 */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pj_classes classes;
static size_t sweep_at = FIRST_SWEEP;
static size_t unloaded;

void pj_registry_start(jvmtiEnv *environment) {
    jvmti = environment;
}

static void release_class(pj_class *owner) {
    pj_records_free(&owner->records);
    pj_text_free(&owner->missing);
}

static void sweep(JNIEnv *env) {
    unloaded += pj_classes_drop_unloaded(&classes, env, release_class);
    sweep_at = 2 * (size_t)HASH_COUNT(classes.all) + FIRST_SWEEP;
}

/*
 * The class's record, made if need be; NULL if that fails. Call it without the lock. The record
 * stays valid for as long as the caller's reference keeps the class loaded.
 */
static pj_class *intern_class(JNIEnv *env, jclass klass) {
    pthread_mutex_lock(&lock);
    pj_class *owner = pj_classes_find(&classes, jvmti, env, klass);
    pthread_mutex_unlock(&lock);
    if (owner != NULL) {
        return owner;
    }
    /* Outside the lock, because it may construct an OutOfMemoryError. */
    jweak weak = (*env)->NewWeakGlobalRef(env, klass);
    if (weak == NULL) {
        (*env)->ExceptionClear(env);
        return NULL;
    }
    pthread_mutex_lock(&lock);
    if (HASH_COUNT(classes.all) >= sweep_at) {
        sweep(env);
    }
    owner = pj_classes_find(&classes, jvmti, env, klass);
    if (owner == NULL) {
        owner = pj_classes_add(&classes, jvmti, klass, weak);
    }
    pthread_mutex_unlock(&lock);
    if (owner == NULL || owner->klass != weak) {
        (*env)->DeleteWeakGlobalRef(env, weak);
    }
    return owner;
}

bool pj_registry_get(JNIEnv *env, jclass holder, const char *name, const char *descriptor,
                     pj_member *member) {
    pthread_mutex_lock(&lock);
    const pj_class *owner = pj_classes_find(&classes, jvmti, env, holder);
    const pj_member *found =
        owner == NULL ? NULL : pj_records_find(&owner->records, name, descriptor);
    if (found != NULL) {
        *member = *found;
    }
    pthread_mutex_unlock(&lock);
    return found != NULL;
}

void pj_registry_put(JNIEnv *env, jclass holder, const char *name, const char *descriptor,
                     const pj_member *member) {
    pj_class *owner = intern_class(env, holder);
    if (owner == NULL) {
        return;
    }
    pthread_mutex_lock(&lock);
    pj_member *known = pj_records_find(&owner->records, name, descriptor);
    if (known == NULL) {
        pj_records_add(&owner->records, name, descriptor, member);
    } else if (member->handle != 0) {
        known->handle = member->handle;
    }
    pthread_mutex_unlock(&lock);
}

void pj_registry_put_missing(JNIEnv *env, jclass klass, const char *lines) {
    pj_class *owner = intern_class(env, klass);
    if (owner != NULL) {
        pthread_mutex_lock(&lock);
        pj_text_clear(&owner->missing);
        pj_text_add(&owner->missing, lines);
        pthread_mutex_unlock(&lock);
    }
}

size_t pj_registry_visit(JNIEnv *env, const pj_registry_visitor *visitor) {
    pthread_mutex_lock(&lock);
    sweep(env);
    pj_classes_sort_by_name(&classes);
    for (pj_class *owner = classes.all; owner != NULL; owner = owner->hh.next) {
        const char *missing = pj_text_string(&owner->missing);
        visitor->on_class(visitor->context, owner->name, missing == NULL ? "" : missing);
        pj_records_visit(&owner->records, visitor);
    }
    size_t dropped = unloaded;
    pthread_mutex_unlock(&lock);
    return dropped;
}
