/* JNI's own answer to a request: the library's without the agent, and the agent's on a miss. */
#ifndef PJ_SUPPORT_ASK_JNI_H
#define PJ_SUPPORT_ASK_JNI_H

#include "support/agent_interface.h"

#include <prejni/internal/encoding.h>

/* The jfieldID or jmethodID, or NULL with an exception pending. */
static inline void *pj_ask_jni(JNIEnv *env, const pj_request *request) {
    bool is_static = (request->handle & PREJNI_STATIC_BIT) != 0;
    if (request->descriptor[0] == '(') {
        return (is_static ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(
            env, request->klass, request->name, request->descriptor);
    }
    return (is_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(
        env, request->klass, request->name, request->descriptor);
}

#endif
