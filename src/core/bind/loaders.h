/* Finding classes without initialising them, and knowing which can be unloaded. */
#ifndef PJ_CORE_BIND_LOADERS_H
#define PJ_CORE_BIND_LOADERS_H

#include <jni.h>
#include <stdbool.h>

/* What one class's search leaves for the next: a table's classes mostly share a loader. From {0}.
 */
typedef struct {
    jmethodID get_component_type;
    jmethodID get_loader;
    /* Local references, which the caller's frame frees: FindClass's loader, and the last class's.
     */
    jobject asked_loader;
    jobject loader;
    bool can_unload;
} pj_class_finder;

typedef struct {
    /* A local reference. */
    jclass klass;
    bool can_unload;
    /* Whether JNI may look its members up now. Not for an array: that initialises its element. */
    bool is_initialised;
    /* It may not really be: this VM leaves only JNI's look-ups, which initialise it. */
    bool is_assumed;
} pj_found_class;

/* Through `loader`, or where FindClass looks if that is NULL. False with an exception pending. */
bool pj_find_class(JNIEnv *env, pj_class_finder *finder, jobject loader, const char *name,
                   pj_found_class *found);

/* False only if the class's loader lasts as long as the JVM. Leaves no exception. */
bool pj_can_unload(JNIEnv *env, jclass klass);

#endif
