/* A key is a reference and its hash the object's identity hash, which survives moves. */
#define HASH_KEYCMP(a, b, length) (!(*env)->IsSameObject(env, (jobject)(a), (jobject)(b)))

#include "classes.h"

#include <stdlib.h>
#include <string.h>

static bool identity_hash(jvmtiEnv *jvmti, jclass klass, unsigned *hash) {
    jint code = 0;
    jvmtiError error = (*jvmti)->GetObjectHashCode(jvmti, klass, &code);
    *hash = (unsigned)code;
    return error == JVMTI_ERROR_NONE;
}

pj_class *pj_classes_find(const pj_classes *classes, jvmtiEnv *jvmti, JNIEnv *env, jclass klass) {
    pj_class *found = NULL;
    unsigned hash;
    if (classes->all != NULL && identity_hash(jvmti, klass, &hash)) {
        HASH_FIND_BYHASHVALUE(hh, classes->all, klass, 0, hash, found);
    }
    return found;
}

pj_class *pj_classes_add(pj_classes *classes, jvmtiEnv *jvmti, jclass klass, jweak weak) {
    unsigned hash;
    char *signature;
    if (!identity_hash(jvmti, klass, &hash) ||
        (*jvmti)->GetClassSignature(jvmti, klass, &signature, NULL) != JVMTI_ERROR_NONE) {
        return NULL;
    }
    /* Only classes and interfaces declare members, so it reads "Lname;". */
    size_t length = strlen(signature) - 2;
    pj_class *added = calloc(1, sizeof *added + length + 1);
    if (added != NULL) {
        memcpy(added->name, signature + 1, length);
        added->klass = weak;
        HASH_ADD_KEYPTR_BYHASHVALUE(hh, classes->all, weak, 0, hash, added);
        if (added->hh.tbl == NULL) {
            free(added);
            added = NULL;
        }
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)signature);
    return added;
}

size_t pj_classes_drop_unloaded(pj_classes *classes, JNIEnv *env, void (*release)(pj_class *)) {
    size_t dropped = 0;
    for (pj_class *each = classes->all, *next; each != NULL; each = next) {
        next = each->hh.next;
        if ((*env)->IsSameObject(env, each->klass, NULL)) {
            /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): it supposes a head with a `prev` */
            HASH_DELETE(hh, classes->all, each);
            release(each);
            (*env)->DeleteWeakGlobalRef(env, each->klass);
            free(each);
            dropped++;
        }
    }
    return dropped;
}

static int by_name(const pj_class *a, const pj_class *b) {
    return strcmp(a->name, b->name);
}

void pj_classes_sort_by_name(pj_classes *classes) {
    HASH_SORT(classes->all, by_name);
}
