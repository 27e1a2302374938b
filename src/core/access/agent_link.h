/* Finding the agent. It may arrive at any time, and never leaves. */
#ifndef PJ_CORE_ACCESS_AGENT_LINK_H
#define PJ_CORE_ACCESS_AGENT_LINK_H

#include "support/agent_interface.h"

/* Asks the dynamic linker if need be. NULL without an agent, or with one too old. */
const pj_agent *pj_find_agent(void);

/* What pj_find_agent last found: cheap enough for any path. */
const pj_agent *pj_known_agent(void);

/* pj_agent's `find_class`. False too if the known agent lacks it, or there is none. */
bool pj_agent_find_class(JNIEnv *env, const char *name, jclass *klass, jobject *loader);

#endif
