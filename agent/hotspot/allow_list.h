#ifndef PJ_AGENT_HOTSPOT_ALLOW_LIST_H
#define PJ_AGENT_HOTSPOT_ALLOW_LIST_H

#include <jvmti.h>
#include <stdbool.h>

/* Whether objects move only between JVMTI's two collection events. After pj_vm_open. */
bool pj_collections_are_announced(jvmtiEnv *jvmti);

#endif
