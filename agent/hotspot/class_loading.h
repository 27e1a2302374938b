/* FindClass without its initialising, which JNI offers only by way of a new array class. */
#ifndef PJ_AGENT_HOTSPOT_CLASS_LOADING_H
#define PJ_AGENT_HOTSPOT_CLASS_LOADING_H

#include <jvmti.h>

/* pj_agent's `load_class`. */
jclass pj_hotspot_load_class(JNIEnv *env, jvmtiEnv *jvmti, const jniNativeInterface *jni,
                             const char *name, jobject *loader);

#endif
