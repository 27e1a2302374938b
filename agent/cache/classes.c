#include "classes.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* Unloaded classes are looked for when the table has doubled, and first at this size. */
    FIRST_SWEEP = 64
};

/* The object's identity hash, which survives moves. */
static bool hash_of(pj_classes *classes, jclass klass, unsigned *hash) {
    jint code = 0;
    pthread_mutex_unlock(&classes->lock);
    jvmtiError error = (*classes->jvmti)->GetObjectHashCode(classes->jvmti, klass, &code);
    pthread_mutex_lock(&classes->lock);
    *hash = (unsigned)code;
    return error == JVMTI_ERROR_NONE;
}

static bool is_same(pj_classes *classes, JNIEnv *env, pj_class *entry, jclass klass) {
    entry->pins++;
    pthread_mutex_unlock(&classes->lock);
    bool answer = (*env)->IsSameObject(env, entry->klass, klass);
    pthread_mutex_lock(&classes->lock);
    entry->pins--;
    return answer;
}

/* The oldest entry with this hash from a serial number on. */
static pj_class *candidate(const pj_classes *classes, unsigned hash, size_t from) {
    if (classes->all == NULL) {
        return NULL;
    }
    const UT_hash_table *table = classes->all->hh.tbl;
    unsigned bucket;
    HASH_TO_BKT(hash, table->num_buckets, bucket);
    pj_class *oldest = NULL;
    for (UT_hash_handle *hh = table->buckets[bucket].hh_head; hh != NULL; hh = hh->hh_next) {
        pj_class *each = ELMT_FROM_HH(table, hh);
        if (hh->hashv == hash && each->serial >= from &&
            (oldest == NULL || each->serial < oldest->serial)) {
            oldest = each;
        }
    }
    return oldest;
}

/* Oldest first, so that it also meets the entries that are added while it asks the VM. */
static pj_class *search(pj_classes *classes, pj_class_query query, unsigned hash) {
    pj_class *each = candidate(classes, hash, 0);
    while (each != NULL && !is_same(classes, query.env, each, query.klass)) {
        each = candidate(classes, hash, each->serial + 1);
    }
    return each;
}

static pj_class *remember(pj_classes *classes, pj_class *found, pj_klass address) {
    if (found != NULL) {
        found->address = address;
        classes->latest = found;
    }
    return found;
}

pj_class *pj_classes_find(pj_classes *classes, pj_class_query query) {
    pj_class *latest = classes->latest;
    if (latest != NULL && query.address != 0 && latest->address == query.address &&
        pj_weak_is_set(latest->klass)) {
        return latest;
    }
    unsigned hash;
    return classes->all != NULL && hash_of(classes, query.klass, &hash)
               ? remember(classes, search(classes, query, hash), query.address)
               : NULL;
}

/* Without the lock. */
static pj_class *make_entry(jvmtiEnv *jvmti, JNIEnv *env, jclass klass) {
    char *signature;
    if ((*jvmti)->GetClassSignature(jvmti, klass, &signature, NULL) != JVMTI_ERROR_NONE) {
        return NULL;
    }
    /* Only classes and interfaces declare members, so it reads "Lname;". */
    size_t length = strlen(signature) - 2;
    pj_class *made = calloc(1, sizeof *made + length + 1);
    if (made != NULL) {
        memcpy(made->name, signature + 1, length);
        made->name[length] = '\0';
        made->klass = (*env)->NewWeakGlobalRef(env, klass);
        if (made->klass == NULL) {
            (*env)->ExceptionClear(env);
            free(made);
            made = NULL;
        }
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    return made;
}

/* For an entry that is not in the table. */
static void discard(pj_classes *classes, JNIEnv *env, pj_class *entry) {
    pthread_mutex_unlock(&classes->lock);
    (*env)->DeleteWeakGlobalRef(env, entry->klass);
    pj_records_free(&entry->records);
    pj_text_free(&entry->missing);
    free(entry);
    pthread_mutex_lock(&classes->lock);
}

pj_class *pj_classes_intern(pj_classes *classes, pj_class_query query) {
    pj_class *found = pj_classes_find(classes, query);
    unsigned hash;
    if (found != NULL || !hash_of(classes, query.klass, &hash)) {
        return found;
    }
    if (HASH_COUNT(classes->all) >= 2 * classes->left_by_sweep + FIRST_SWEEP) {
        pj_classes_sweep(classes, query.env);
    }
    pthread_mutex_unlock(&classes->lock);
    pj_class *made = make_entry(classes->jvmti, query.env, query.klass);
    pthread_mutex_lock(&classes->lock);
    if (made == NULL) {
        return NULL;
    }
    found = search(classes, query, hash);
    if (found == NULL) {
        HASH_ADD_KEYPTR_BYHASHVALUE(hh, classes->all, made, 0, hash, made);
        if (made->hh.tbl != NULL) {
            made->serial = classes->added++;
            return remember(classes, made, query.address);
        }
    }
    discard(classes, query.env, made);
    return found;
}

void pj_classes_sweep(pj_classes *classes, JNIEnv *env) {
    /* Keeps other threads from starting one too. */
    classes->left_by_sweep = HASH_COUNT(classes->all);
    pj_class *gone = NULL;
    for (pj_class *each = classes->all, *next; each != NULL; each = next) {
        bool is_unloaded = is_same(classes, env, each, NULL);
        next = each->hh.next;
        if (is_unloaded && each->pins == 0) {
            /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it supposes a head with a `prev` */
            HASH_DELETE(hh, classes->all, each);
            classes->latest = NULL;
            each->hh.next = gone;
            gone = each;
        }
    }
    classes->left_by_sweep = HASH_COUNT(classes->all);
    for (pj_class *next; gone != NULL; gone = next) {
        next = gone->hh.next;
        discard(classes, env, gone);
    }
}

static int by_name(const pj_class *a, const pj_class *b) {
    return strcmp(a->name, b->name);
}

void pj_classes_sort_by_name(pj_classes *classes) {
    HASH_SORT(classes->all, by_name);
}
