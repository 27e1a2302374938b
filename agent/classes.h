/* A table of classes by identity, which keeps none alive. Its user locks it. */
#ifndef PJ_AGENT_CLASSES_H
#define PJ_AGENT_CLASSES_H

#include "records.h"
#include "support/text.h"

#include <jvmti.h>
#include <uthash.h>

typedef struct {
    UT_hash_handle hh;
    jweak klass;
    /* The registry's: the class's members, and lines about those that it lacks. */
    pj_records records;
    pj_text missing;
    /* As JNI spells it. */
    char name[];
} pj_class;

/* Start from {0}. */
typedef struct {
    /* A uthash table. */
    pj_class *all;
} pj_classes;

/* NULL if the class is not in the table. */
pj_class *pj_classes_find(const pj_classes *classes, jvmtiEnv *jvmti, JNIEnv *env, jclass klass);

/* Adds a class that is not in the table; `weak` becomes the table's unless this returns NULL. */
pj_class *pj_classes_add(pj_classes *classes, jvmtiEnv *jvmti, jclass klass, jweak weak);

/* Removes the classes that were unloaded, calls `release` on each, and returns their number. */
size_t pj_classes_drop_unloaded(pj_classes *classes, JNIEnv *env, void (*release)(pj_class *));

void pj_classes_sort_by_name(pj_classes *classes);

#endif
