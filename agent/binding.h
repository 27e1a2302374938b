/* The agent's side of binding a table: the members of pj_agent with these names. */
#ifndef PJ_AGENT_BINDING_H
#define PJ_AGENT_BINDING_H

#include "support/agent_interface.h"

#include <jvmti.h>

bool pj_describe_class(jvmtiEnv *jvmti, JNIEnv *env, jclass klass, bool *is_initialised,
                       jobject *loader);

bool pj_resolve_member(jvmtiEnv *jvmti, JNIEnv *env, pj_request *request);
void pj_describe_member(jvmtiEnv *jvmti, JNIEnv *env, pj_request *request);

#endif
