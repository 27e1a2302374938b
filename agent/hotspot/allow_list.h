#ifndef PJ_AGENT_HOTSPOT_ALLOW_LIST_H
#define PJ_AGENT_HOTSPOT_ALLOW_LIST_H

#include <jvmti.h>

/* Why the gate is not known to be sound in this HotSpot, or NULL. After pj_vm_open. */
const char *pj_allow_list_refusal(jvmtiEnv *jvmti);

#endif
