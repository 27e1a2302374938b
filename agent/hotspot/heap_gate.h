/*
 * The gate: the collector's side of pj_enter_heap, which lets threads go without their fence.
 *
 * Without it, a safepoint may miss a thread's _thread_in_vm while that thread misses its armed
 * poll. That harms nothing until objects move. So as a collection starts, the gate runs a barrier
 * on all threads, and waits for any that it then finds in the VM. One that enters later sees its
 * poll armed.
 *
 * A binding's inline read is a restartable sequence instead. A collection blocks new ones, and its
 * barrier abandons those under way. heap_gate.pml is a model of both.
 */
#ifndef PJ_AGENT_HOTSPOT_HEAP_GATE_H
#define PJ_AGENT_HOTSPOT_HEAP_GATE_H

#include <prejni/internal/encoding.h>

#include <stdbool.h>

/* For the inline accessors of bindings. Written only by heap_gate.c. */
extern prejni_gate_words_ pj_accessor_gate __attribute__((visibility("hidden")));

/*
 * Lets threads enter, once pj_layout is proved. If `collections_are_announced`, the heap's fence
 * goes a moment later. Called at most once.
 */
void pj_heap_gate_open(bool collections_are_announced);

/* For GarbageCollectionStart. Returns once no thread is in the heap. */
void pj_heap_gate_begin_collection(void);

/* For GarbageCollectionFinish. Collections nest. */
void pj_heap_gate_end_collection(void);

/* Brings the fence back and blocks inline reads, for good, before collections go unannounced. */
void pj_heap_gate_fence(void);

/* Sends every function to the VM's own, for good. */
void pj_heap_gate_close(void);

#endif
