/* Reading boxes out of an Object[] behind the gate. */
#ifndef PJ_AGENT_HOTSPOT_BOXES_H
#define PJ_AGENT_HOTSPOT_BOXES_H

/* Lets pj_hotspot_unbox work, which learns the layout at its first call. After pj_gate_start. */
void pj_boxes_allow(void);

#endif
