/* A class that is loaded already. JNI finds one uninitialised only by making an array class. */
#ifndef PJ_AGENT_HOTSPOT_LOADED_CLASS_H
#define PJ_AGENT_HOTSPOT_LOADED_CLASS_H

#include <jvmti.h>

/* pj_agent's `find_loaded_class`. */
jclass pj_find_loaded_class(JNIEnv *env, jvmtiEnv *jvmti, const jniNativeInterface *jni,
                            const char *name, jobject *loader);

#endif
