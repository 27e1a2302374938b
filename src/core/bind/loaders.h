/* Finding classes, and knowing which can be unloaded. */
#ifndef PJ_CORE_BIND_LOADERS_H
#define PJ_CORE_BIND_LOADERS_H

#include <jni.h>
#include <stdbool.h>

/* Loads and initialises a class through `loader`, or through FindClass if that is NULL. */
jclass pj_find_class(JNIEnv *env, jobject loader, const char *name);

/* False only if the class's loader lasts as long as the JVM. Leaves no exception. */
bool pj_can_unload(JNIEnv *env, jclass klass);

/* The answer for the last loader, since a table's classes mostly share one. Start from {0}. */
typedef struct {
    jmethodID get_loader;
    /* A local reference, which the caller's frame frees. */
    jobject loader;
    bool can_unload;
} pj_last_loader;

/* pj_find_class and pj_can_unload together, for one of many classes. */
jclass pj_find_next_class(JNIEnv *env, jobject loader, const char *name, pj_last_loader *last,
                          bool *can_unload);

#endif
