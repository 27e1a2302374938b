/* Direct access, as the rest of the agent sees it. Safe to call on any VM. */
#ifndef PJ_AGENT_HOTSPOT_HOTSPOT_H
#define PJ_AGENT_HOTSPOT_HOTSPOT_H

#include "support/agent_interface.h"

#include <jvmti.h>

/*
 * Called once, as the agent starts and before it sets `callbacks`, to which this adds those for
 * collections. It does no slow work.
 */
void pj_hotspot_start(jvmtiEnv *environment, jvmtiEventCallbacks *callbacks);

/*
 * Checks the VM, the first time, and lets threads into its heap if it passes. Returns
 * pj_hotspot_refusal(). After pj_klass_start, on one thread at a time, and not from ClassPrepare:
 * turning events on may wait for threads that need the class.
 */
const char *pj_hotspot_open(JNIEnv *env);

/* For direct=off: ends direct access for good, or keeps it from starting. */
void pj_hotspot_close(void);

/* Must be called from VMDeath. */
void pj_hotspot_stop(void);

/* Why there is no direct access, as a phrase, or NULL if there is. Only reads. */
const char *pj_hotspot_refusal(void);

/*
 * The byte offset of a primitive field in its object or, if static, in its declaring class's Class
 * object; 0 if it is not known. Does not call the VM.
 */
uint32_t pj_hotspot_field_offset(jfieldID field, bool is_static);

/* pj_agent's `enter_heap`. */
char *pj_hotspot_enter_heap(JNIEnv *env, jobject object);

#endif
