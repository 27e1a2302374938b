/*
 * A table of classes by identity, which keeps none alive.
 *
 * A debugger can suspend a thread in any call into the VM, so the table's lock is never held across
 * one. A thread that must ask the VM about an entry pins it and lets the lock go meanwhile.
 */
#ifndef PJ_AGENT_CLASSES_H
#define PJ_AGENT_CLASSES_H

#include "hotspot/klass.h"
#include "records.h"
#include "support/text.h"

#include <pthread.h>
#include <uthash.h>

/* Stays valid for as long as the class is loaded. */
typedef struct {
    UT_hash_handle hh;
    jweak klass;
    /* What pj_klass_if_comparable said of it last. */
    pj_klass address;
    /* Counts the classes that were added before. */
    size_t serial;
    unsigned pins;
    /* The registry's, under the lock: the class's members, and lines about those that it lacks. */
    pj_records records;
    pj_text missing;
    /* As JNI spells it. */
    char name[];
} pj_class;

/* Start from a lock, an environment and zeros. Call the functions below with the lock held. */
typedef struct {
    pthread_mutex_t lock;
    jvmtiEnv *jvmti;
    /* A uthash table. */
    pj_class *all;
    /* The one that was asked for last: members come class by class. */
    pj_class *latest;
    size_t added;
    size_t left_by_sweep;
} pj_classes;

/* The class, with its `address` from pj_klass_if_comparable. */
typedef struct {
    JNIEnv *env;
    jclass klass;
    pj_klass address;
} pj_class_query;

/* NULL if the class is not in the table, or can't be added. These let the lock go for a while. */
pj_class *pj_classes_find(pj_classes *classes, pj_class_query query);
pj_class *pj_classes_intern(pj_classes *classes, pj_class_query query);

/* Removes the classes that were unloaded. Lets the lock go for a while. */
void pj_classes_sweep(pj_classes *classes, JNIEnv *env);

void pj_classes_sort_by_name(pj_classes *classes);

#endif
