/*
 * The agent's versions of JNI's look-up functions. Calls that change what they do come from one
 * thread at a time, and may be repeated.
 */
#ifndef PJ_AGENT_FUNCTIONS_LOOKUPS_H
#define PJ_AGENT_FUNCTIONS_LOOKUPS_H

#include "cache/lookup.h"

#include <jvmti.h>

/*
 * Puts them in the VM's function table, where they only pass calls on. Done in VMStart, this comes
 * before agents that do the same in VMInit, and those then see every call. False if JVMTI fails.
 */
bool pj_lookups_install(jvmtiEnv *jvmti);

/* Starts the cache, and serving from it. Serving, once declined, stays off. Live phase only. */
void pj_lookups_start(jvmtiEnv *jvmti, JNIEnv *env, bool serve);

/* Why look-ups are not served from the cache, as a phrase, or NULL if they are. */
const char *pj_lookups_refusal(void);

/* Answers in place of the JNI function, through pj_look_up. `from` is the call's return address. */
typedef void *pj_lookup_observer(JNIEnv *env, const pj_lookup *lookup, const void *from);

/* From now on, the observer gets each look-up. After pj_lookups_install and the start. */
void pj_lookups_observe(pj_lookup_observer *observer);

/* A look-up, unobserved: from the cache if possible, or from the VM alone. */
void *pj_look_up(JNIEnv *env, const pj_lookup *lookup, bool *was_served);
void *pj_lookup_in_vm(JNIEnv *env, const pj_lookup *lookup);

/*
 * Functions whose look-ups are neither cached nor observed, for a caller that asks only once. If
 * another agent has put its own above these, it must see the calls, and this gives `*env`.
 */
const jniNativeInterface *pj_lookups_bypass(JNIEnv *env);

#endif
