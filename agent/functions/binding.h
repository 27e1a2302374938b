/* The agent's side of a table's request. */
#ifndef PJ_AGENT_FUNCTIONS_BINDING_H
#define PJ_AGENT_FUNCTIONS_BINDING_H

#include "support/agent_interface.h"

#include <jvmti.h>

/* pj_agent's `resolve`. Sets no direct bit unless `direct_wanted`. */
bool pj_resolve_request(jvmtiEnv *jvmti, JNIEnv *env, pj_request *request, bool direct_wanted);

#endif
