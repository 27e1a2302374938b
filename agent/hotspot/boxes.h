#ifndef PJ_AGENT_HOTSPOT_BOXES_H
#define PJ_AGENT_HOTSPOT_BOXES_H

#include "support/agent_interface.h"

/* pj_agent's `unbox`. Only once pj_hotspot_refusal has returned NULL. */
bool pj_unbox(JNIEnv *env, jobjectArray array, jsize start, jsize count, const pj_box *boxes,
              pj_unboxed *out);

#endif
