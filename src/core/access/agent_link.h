/* Finding the agent. It may arrive at any time, and never leaves. */
#ifndef PJ_CORE_ACCESS_AGENT_LINK_H
#define PJ_CORE_ACCESS_AGENT_LINK_H

#include "support/agent_interface.h"

/* Asks the dynamic linker if need be. NULL without an agent, or with one of another version. */
const pj_agent *pj_find_agent(void);

/* What pj_find_agent last found: cheap enough for any path. */
const pj_agent *pj_known_agent(void);

/* Sets prejni_gate_. Call it when the agent has said that a field is direct, not sooner. */
void pj_link_gate(void);

/* pj_agent's `uncached_jni`; without a known agent, the thread's own functions. */
const pj_jni_functions *pj_uncached_jni(JNIEnv *env);

#endif
