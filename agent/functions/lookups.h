/* The agent's versions of the JNI look-up functions. Every call here may be repeated. */
#ifndef PJ_LOOKUP_HOOKS_H
#define PJ_LOOKUP_HOOKS_H

#include "members/declared.h"
#include "support/agent_interface.h"

/*
 * Puts them in the VM's function table, where they only pass calls on. Done in VMStart, this comes
 * before agents that do the same in VMInit, and those then see every call.
 */
void pj_lookups_install(jvmtiEnv *jvmti);

/*
 * Installs them if need be, and starts serving from the cache, or counting and recording, or both.
 * Serving, once declined, stays off; observing, once asked for, stays on. Live phase only.
 */
void pj_lookups_start(jvmtiEnv *jvmti, JNIEnv *env, bool serve, bool observe);

/* Why look-ups are not served from the cache, as a phrase, or NULL if they are. */
const char *pj_lookups_refusal(void);

/* Has a member of a prepared class ready for its first look-up, if look-ups are served. */
void pj_lookups_prepare(JNIEnv *env, const pj_declared *member);

/* Like pj_ask_jni, but passes the cache by: a table asks only once. */
void *pj_lookups_ask_once(JNIEnv *env, const pj_request *request);

/*
 * Likewise for FindClass. Does nothing and returns false if the cache is off, or if the census or
 * another agent must see the call. True implies pj_klass_is_readable.
 */
bool pj_lookups_find_once(JNIEnv *env, const char *name, jclass *klass);

#endif
