#include "registry.h"

#include "classes.h"
#include "declared.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum {
    /* Unloaded classes are looked for when the table has doubled, and first at this size. */
    FIRST_SWEEP = 64
};

typedef struct pj_record {
    UT_hash_handle hh;
    /* The next of its class. */
    struct pj_record *next;
    pj_member member;
    /* The key runs from here to the end: the owner, the name, a zero and the descriptor. */
    pj_class *owner;
    char name[];
} pj_record;

static jvmtiEnv *jvmti;

/*
 * Guards the rest. Calls into the VM under it only compare, hash, name and delete references. They
 * may wait for a collection, whose callbacks never take this lock.
 */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pj_classes classes;
static pj_record *records;
static size_t sweep_at = FIRST_SWEEP;
static size_t unloaded;

void pj_registry_start(jvmtiEnv *environment) {
    jvmti = environment;
}

static const char *descriptor_of(const pj_record *record) {
    return record->name + strlen(record->name) + 1;
}

static unsigned key_length(const pj_record *record) {
    const char *descriptor = descriptor_of(record);
    return (unsigned)(descriptor + strlen(descriptor) - (const char *)&record->owner);
}

static pj_record *new_record(const char *name, const char *descriptor) {
    size_t name_size = strlen(name) + 1;
    size_t descriptor_size = strlen(descriptor) + 1;
    pj_record *record = calloc(1, sizeof *record + name_size + descriptor_size);
    if (record != NULL) {
        memcpy(record->name, name, name_size);
        memcpy(record->name + name_size, descriptor, descriptor_size);
    }
    return record;
}

/* The stored record with the probe's key, or NULL. */
static pj_record *find_record(const pj_record *probe) {
    const unsigned char *key = (const unsigned char *)probe + offsetof(pj_record, owner);
    unsigned length = key_length(probe);
    pj_record *found;
    HASH_FIND(hh, records, key, length, found);
    return found;
}

static bool add_record(pj_record *record) {
    const unsigned char *key = (const unsigned char *)record + offsetof(pj_record, owner);
    unsigned length = key_length(record);
    HASH_ADD_KEYPTR(hh, records, key, length, record);
    if (record->hh.tbl == NULL) {
        return false;
    }
    LL_PREPEND(record->owner->records, record);
    return true;
}

static void release_class(pj_class *owner) {
    for (pj_record *record = owner->records, *next; record != NULL; record = next) {
        next = record->next;
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every record is in the table */
        HASH_DELETE(hh, records, record);
        free(record);
    }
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
    pj_record *probe = new_record(name, descriptor);
    if (probe == NULL) {
        return false;
    }
    pthread_mutex_lock(&lock);
    probe->owner = pj_classes_find(&classes, jvmti, env, holder);
    const pj_record *found = probe->owner == NULL ? NULL : find_record(probe);
    if (found != NULL) {
        *member = found->member;
    }
    pthread_mutex_unlock(&lock);
    free(probe);
    return found != NULL;
}

void pj_registry_put(JNIEnv *env, jclass holder, const char *name, const char *descriptor,
                     const pj_member *member) {
    pj_class *owner = intern_class(env, holder);
    pj_record *record = owner == NULL ? NULL : new_record(name, descriptor);
    if (record == NULL) {
        return;
    }
    record->owner = owner;
    record->member = *member;
    pthread_mutex_lock(&lock);
    pj_record *known = find_record(record);
    if (known != NULL && member->handle != 0) {
        known->member.handle = member->handle;
    }
    bool added = known == NULL && add_record(record);
    pthread_mutex_unlock(&lock);
    if (!added) {
        free(record);
    }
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

static int fields_first(const pj_record *a, const pj_record *b) {
    int order = pj_is_method(descriptor_of(a)) - pj_is_method(descriptor_of(b));
    if (order == 0) {
        order = strcmp(a->name, b->name);
    }
    return order != 0 ? order : strcmp(descriptor_of(a), descriptor_of(b));
}

size_t pj_registry_visit(JNIEnv *env, const pj_registry_visitor *visitor) {
    pthread_mutex_lock(&lock);
    sweep(env);
    pj_classes_sort_by_name(&classes);
    for (pj_class *owner = classes.all; owner != NULL; owner = owner->hh.next) {
        const char *missing = pj_text_string(&owner->missing);
        visitor->on_class(visitor->context, owner->name, missing == NULL ? "" : missing);
        LL_SORT(owner->records, fields_first);
        for (const pj_record *record = owner->records; record != NULL; record = record->next) {
            visitor->on_member(visitor->context, record->name, descriptor_of(record),
                               &record->member);
        }
    }
    size_t dropped = unloaded;
    pthread_mutex_unlock(&lock);
    return dropped;
}
