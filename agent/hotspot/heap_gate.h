/*
 * The gate: the collector's side of pj_enter_heap, which lets threads go without their fence.
 *
 * Without it, a safepoint may miss a thread's _thread_in_vm while that thread misses its armed
 * poll. That harms nothing until objects move. So as a collection starts, the gate runs a barrier
 * on all threads, and waits for any that it then finds in the VM. One that enters later sees its
 * poll armed.
 */
#ifndef PJ_AGENT_HOTSPOT_HEAP_GATE_H
#define PJ_AGENT_HOTSPOT_HEAP_GATE_H

#include <stdbool.h>

/*
 * Lets threads enter, once pj_layout is proved. If `collections_are_announced`, the heap's fence
 * goes a moment later. Called at most once.
 */
void pj_heap_gate_open(bool collections_are_announced);

/* For GarbageCollectionStart. Returns once no thread is in the heap. */
void pj_heap_gate_wait(void);

/* Brings the fence back for good, before collections go unannounced. */
void pj_heap_gate_fence(void);

/* Sends every function to the VM's own, for good. */
void pj_heap_gate_close(void);

#endif
