#ifndef PJ_AGENT_HOTSPOT_CURRENT_THREAD_H
#define PJ_AGENT_HOTSPOT_CURRENT_THREAD_H

#include "support/agent_interface.h"

/* pj_agent's `describe_thread`. Only once pj_hotspot_refusal has returned NULL. */
bool pj_describe_thread(JNIEnv *env, pj_attachment *attachment);

#endif
