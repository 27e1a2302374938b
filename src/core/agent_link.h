/* Finding the agent. It may arrive at any time, and never leaves. */
#ifndef PJ_CORE_AGENT_LINK_H
#define PJ_CORE_AGENT_LINK_H

#include "interface/agent_interface.h"

/* Asks the dynamic linker if need be. NULL without an agent, or with one too old. */
const pj_agent *pj_find_agent(void);

/* What pj_find_agent last found: cheap enough for any path. */
const pj_agent *pj_known_agent(void);

#endif
