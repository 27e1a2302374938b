/* Which loader a class depends on for its life, without running Java. */
#ifndef PJ_AGENT_HOTSPOT_DEFINER_H
#define PJ_AGENT_HOTSPOT_DEFINER_H

#include <jvmti.h>
#include <stdbool.h>

/*
 * Gives the loader that defined the class, as a local reference, or NULL for one of the JDK's
 * three, which are never collected. False if JVMTI fails. Only once pj_klass_is_readable.
 */
bool pj_custom_definer(jvmtiEnv *jvmti, JNIEnv *env, jclass klass, jobject *loader);

#endif
