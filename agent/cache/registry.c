#include "registry.h"

#include "classes.h"

static pj_classes classes = {.lock = PTHREAD_MUTEX_INITIALIZER};

void pj_registry_start(jvmtiEnv *environment) {
    classes.jvmti = environment;
}

/* Call it before taking the lock. */
static pj_class_query query_of(JNIEnv *env, jclass klass) {
    return (pj_class_query){env, klass, pj_klass_if_comparable(env, klass)};
}

pj_member *pj_registry_get(JNIEnv *env, jclass holder, const char *name, const char *descriptor) {
    pj_class_query query = query_of(env, holder);
    pthread_mutex_lock(&classes.lock);
    const pj_class *owner = pj_classes_find(&classes, query);
    pj_member *found = owner == NULL ? NULL : pj_records_find(&owner->records, name, descriptor);
    pthread_mutex_unlock(&classes.lock);
    return found;
}

pj_member *pj_registry_put(JNIEnv *env, jclass holder, const char *name, const char *descriptor,
                           const pj_member *member) {
    pj_class_query query = query_of(env, holder);
    pthread_mutex_lock(&classes.lock);
    pj_class *owner = pj_classes_intern(&classes, query);
    pj_member *kept =
        owner == NULL ? NULL : pj_records_intern(&owner->records, name, descriptor, member);
    pthread_mutex_unlock(&classes.lock);
    return kept;
}

void pj_registry_put_missing(JNIEnv *env, jclass klass, const char *lines) {
    pj_class_query query = query_of(env, klass);
    pthread_mutex_lock(&classes.lock);
    pj_class *owner = pj_classes_intern(&classes, query);
    if (owner != NULL) {
        pj_text_clear(&owner->missing);
        pj_text_add(&owner->missing, lines);
    }
    pthread_mutex_unlock(&classes.lock);
}

size_t pj_registry_visit(JNIEnv *env, const pj_registry_visitor *visitor) {
    pthread_mutex_lock(&classes.lock);
    pj_classes_sweep(&classes, env);
    pj_classes_sort_by_name(&classes);
    for (pj_class *owner = classes.all; owner != NULL; owner = owner->hh.next) {
        const char *missing = pj_text_string(&owner->missing);
        visitor->on_class(visitor->context, owner->name, missing == NULL ? "" : missing);
        pj_records_visit(&owner->records, visitor);
    }
    size_t dropped = classes.added - HASH_COUNT(classes.all);
    pthread_mutex_unlock(&classes.lock);
    return dropped;
}
