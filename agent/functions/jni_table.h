/* The one place that replaces functions in the VM's JNI function table. */
#ifndef PJ_AGENT_FUNCTIONS_JNI_TABLE_H
#define PJ_AGENT_FUNCTIONS_JNI_TABLE_H

#include <jvmti.h>
#include <stdbool.h>

/* Overwrites the entries that one part of the agent replaces. */
typedef void pj_jni_patch(jniNativeInterface *table);

/*
 * Applies `patch` to the table, for all threads and for good. Before any new function can run,
 * `*below` gets a lasting copy of the table as it was, for them to pass calls on to. Does nothing
 * if `*below` is set already. Returns false, with `*below` NULL, if JVMTI fails.
 */
bool pj_jni_replace(jvmtiEnv *jvmti, pj_jni_patch *patch, const jniNativeInterface **below);

#endif
