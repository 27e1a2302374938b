/* From members to handles: what a table is given, and which path that takes. */
#ifndef PJ_AGENT_HANDLES_H
#define PJ_AGENT_HANDLES_H

#include "members/declared.h"
#include "registry.h"
#include "support/agent_interface.h"

/* Works out a member's offset, if it can have one. */
pj_member pj_member_of(const pj_declared *declared, bool ahead);

/* Why this member goes through JNI even where access is direct, or NULL if it need not. */
const char *pj_member_obstacle(const pj_member *member, const char *descriptor);

/* The handle that a table would be given, with row 0. */
uint64_t pj_member_handle(const pj_member *member, const char *name, const char *descriptor,
                          bool direct);

/* pj_agent's `resolve`. Sets no direct bit unless `direct_wanted`. */
bool pj_resolve_request(jvmtiEnv *jvmti, JNIEnv *env, pj_request *request, bool direct_wanted);

#endif
