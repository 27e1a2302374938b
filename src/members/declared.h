/* The members that a prepared class declares, through JVMTI, which runs no Java. */
#ifndef PJ_MEMBERS_DECLARED_H
#define PJ_MEMBERS_DECLARED_H

#include "support/descriptors.h"

#include <classfile_constants.h>
#include <jvmti.h>

/* Everything here is borrowed for the length of one call. */
typedef struct {
    jclass holder;
    const char *name;
    const char *descriptor;
    /* The jfieldID or jmethodID. */
    void *id;
    /* JVM_ACC_ bits. */
    jint modifiers;
} pj_declared;

typedef void pj_declared_visitor(void *context, const pj_declared *member);

/*
 * Another way to a class's fields than JVMTI, which gives them no IDs. It returns false, having
 * visited none, for a class that it does not take.
 */
typedef bool pj_field_reader(JNIEnv *env, jclass holder, pj_declared_visitor *visit, void *context);

static inline bool pj_is_static(jint modifiers) {
    return (modifiers & JVM_ACC_STATIC) != 0;
}

/*
 * Where default methods conflict, HotSpot adds an overpass, a method that throws. It can share its
 * name and descriptor with a static or private one, and then only the VM knows which a look-up
 * finds.
 */
static inline bool pj_may_have_overpass(const char *descriptor, jint modifiers) {
    return pj_is_method(descriptor) && (modifiers & (JVM_ACC_STATIC | JVM_ACC_PRIVATE)) != 0;
}

/* These return false if JVMTI fails, as it does once the VM has died. */
bool pj_each_declared_field(jvmtiEnv *jvmti, jclass holder, pj_declared_visitor *visit,
                            void *context);
bool pj_each_declared_method(jvmtiEnv *jvmti, jclass holder, pj_declared_visitor *visit,
                             void *context);

/* Appends a class's name as FindClass takes it. False if JVMTI fails or memory runs out. */
bool pj_text_add_jni_name(pj_text *text, jvmtiEnv *jvmti, jclass klass);

#endif
