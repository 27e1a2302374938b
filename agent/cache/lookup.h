/* One call of a JNI look-up function. */
#ifndef PJ_AGENT_CACHE_LOOKUP_H
#define PJ_AGENT_CACHE_LOOKUP_H

#include <jni.h>
#include <stdbool.h>

typedef enum {
    PJ_GET_FIELD,
    PJ_GET_STATIC_FIELD,
    PJ_GET_METHOD,
    PJ_GET_STATIC_METHOD,
    PJ_FIND_CLASS,
    PJ_LOOKUP_FUNCTIONS
} pj_lookup_function;

static inline pj_lookup_function pj_member_function(const char *descriptor, bool is_static) {
    return descriptor[0] == '(' ? (is_static ? PJ_GET_STATIC_METHOD : PJ_GET_METHOD)
                                : (is_static ? PJ_GET_STATIC_FIELD : PJ_GET_FIELD);
}

/* Borrowed for the length of the call. FindClass has no class, and an empty descriptor. */
typedef struct {
    pj_lookup_function function;
    jclass klass;
    const char *name;
    const char *descriptor;
} pj_lookup;

static inline void *pj_lookup_with(const struct JNINativeInterface_ *jni, JNIEnv *env,
                                   const pj_lookup *lookup) {
    switch (lookup->function) {
    case PJ_GET_FIELD:
        return jni->GetFieldID(env, lookup->klass, lookup->name, lookup->descriptor);
    case PJ_GET_STATIC_FIELD:
        return jni->GetStaticFieldID(env, lookup->klass, lookup->name, lookup->descriptor);
    case PJ_GET_METHOD:
        return jni->GetMethodID(env, lookup->klass, lookup->name, lookup->descriptor);
    case PJ_GET_STATIC_METHOD:
        return jni->GetStaticMethodID(env, lookup->klass, lookup->name, lookup->descriptor);
    default:
        return jni->FindClass(env, lookup->name);
    }
}

#endif
