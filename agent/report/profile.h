/*
 * A layer on top of the JNI function table that counts every call and times a sample. The agent's
 * own calls are left out, and so are those that the VM makes, which are part of another's time.
 */
#ifndef PJ_AGENT_REPORT_PROFILE_H
#define PJ_AGENT_REPORT_PROFILE_H

#include "cache/lookup.h"
#include "functions/jni_table.h"
#include "sites.h"

/* Does nothing the second time. After pj_origin_start and pj_direct_install; one thread at a time.
 */
void pj_profile_start(jvmtiEnv *jvmti, JNIEnv *env);

/* The process's CPU time since then, in nanoseconds. */
int64_t pj_profile_cpu_time(void);

/* Whether the agent serves the calls of this function that a site does not count as passed on. */
bool pj_profile_is_served(pj_slot slot);

/* As pj_look_up, which the layer does not cover. `*timing` is NULL if the call was not counted. */
void *pj_profile_look_up(JNIEnv *env, const pj_lookup *lookup, const void *from, bool *was_served,
                         const pj_timing **timing);

/*
 * As pj_jni_replace, but beneath this layer if it is there, since it has to see who calls. `patch`
 * may touch only what JDK 8 has.
 */
bool pj_replace_beneath_profile(jvmtiEnv *jvmti, pj_jni_patch *patch,
                                const jniNativeInterface **beneath);

/* For a function beneath this layer, before it calls another: the code that called JNI. */
const void *pj_profile_caller(const void *return_address);

#endif
