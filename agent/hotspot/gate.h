/* The collector's side of the gate. <prejni/internal/gate.h> has the accessors' side, and the
 * proof. */
#ifndef PJ_AGENT_HOTSPOT_GATE_H
#define PJ_AGENT_HOTSPOT_GATE_H

#include <jni.h>
#include <stdbool.h>
#include <stddef.h>

/* Whether the kernel has the barrier that the gate needs. */
bool pj_gate_is_possible(void);

/* Lets the gate open, after some milliseconds in a thread of its own. Called at most once. */
bool pj_gate_start(void);

/* Waits for the start, and says whether it worked. */
bool pj_gate_await(void);

/* Returns once no thread is in the heap. Nests; each pj_gate_reopen undoes one. */
void pj_gate_close(void);
void pj_gate_reopen(void);

/* Closes it for good. */
void pj_gate_close_for_good(void);

/*
 * Keeps objects still without the barrier, by stalling any collection that starts. No JNI call may
 * come before pj_gate_unblock_collections. False if the gate is closed for good.
 */
bool pj_gate_block_collections(void);
void pj_gate_unblock_collections(void);

/* The address of an object, while collections are blocked. */
char *pj_dereference(jobject reference);

#endif
