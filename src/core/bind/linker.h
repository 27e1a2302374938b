/*
 * Finds the members of a class that must not be initialised. JNI's look-ups would initialise it,
 * and reflection loads the types of all its members, which may be absent. The JVM's resolver for
 * method handles does neither, so this calls it, through java.lang.invoke.MethodHandleNatives.
 */
#ifndef PJ_CORE_BIND_LINKER_H
#define PJ_CORE_BIND_LINKER_H

#include "support/agent_interface.h"

/* Start from {0}. It keeps two local references, which the caller's frame frees. */
typedef struct {
    bool has_started;
    jclass natives;
    jclass member_name;
    /* NULL if this VM has no such resolver. */
    jmethodID resolve;
    jmethodID instance_offset;
    jmethodID static_offset;
    jmethodID is_interface;
    jfieldID holder;
    jfieldID name;
    jfieldID type;
    jfieldID flags;
    /* Of the class that was linked last. */
    bool in_interface;
} pj_linker;

/* False if this VM has no resolver that works, or with an exception pending. */
bool pj_linker_start(JNIEnv *env, pj_linker *linker);

/* Links a class, as a look-up would first. False with an exception pending. */
bool pj_linker_link(JNIEnv *env, pj_linker *linker, jclass klass);

/*
 * Finds what JNI would in the class that was linked last: gives `modifiers`, `holder` and, on
 * demand, a field's `offset`. False if there is no such member, or with an exception pending.
 */
bool pj_linker_find(JNIEnv *env, const pj_linker *linker, pj_request *request, bool wants_offset);

#endif
