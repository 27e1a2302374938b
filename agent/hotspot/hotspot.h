/* Direct field access, as the rest of the agent sees it. Safe to call on any VM. */
#ifndef PJ_AGENT_HOTSPOT_HOTSPOT_H
#define PJ_AGENT_HOTSPOT_HOTSPOT_H

#include "support/agent_interface.h"

#include <jvmti.h>

/*
 * Called once, as the agent starts and before it sets `callbacks`, to which this adds those for
 * collections. `wanted` is false under direct=off. It does no slow work.
 */
void pj_hotspot_start(jvmtiEnv *environment, bool wanted, jvmtiEventCallbacks *callbacks);

/* Lets threads enter the VM, the first time. Returns why they may not, as a phrase, or NULL. */
const char *pj_hotspot_open(JNIEnv *env);

/* For direct=off in a running VM. */
void pj_hotspot_close(void);

/* Ends direct access for good. Must be called from VMDeath. */
void pj_hotspot_stop(void);

/*
 * Checks the VM, the first time. Live phase only, and not from ClassPrepare: turning events on
 * may wait for threads that need the class.
 */
void pj_hotspot_check(JNIEnv *env);

/*
 * Starts the gate if the VM has passed that check, and says whether it has one. Never calls the VM.
 * The process can't end in the 10 ms or so after the start, so call it only if a table is likely.
 */
bool pj_hotspot_start_gate(void);

/* Does both, and says whether handles may be direct. */
bool pj_hotspot_is_direct(JNIEnv *env);

/* Why they may not, as a phrase, or NULL if they may. Only reads, but waits for a gate that is
 * starting. */
const char *pj_hotspot_refusal(void);

/*
 * The byte offset of a primitive field in its object or, if static, in its declaring class's Class
 * object; 0 if it is not known. Neither calls the VM nor starts the gate.
 */
uint32_t pj_hotspot_field_offset(jfieldID field, bool is_static);

/* The members of pj_agent with these names. */
ptrdiff_t pj_hotspot_gate_offset(void);
void pj_hotspot_join_gate(void);
bool pj_hotspot_unbox(JNIEnv *env, jobjectArray array, jsize start, jsize count, pj_unboxed *out);

#endif
