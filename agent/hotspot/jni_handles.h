/*
 * Local references, given out slot for slot as HotSpot's JNIHandleBlock does, so that its functions
 * and these can take turns. All of it needs pj_enter_heap or pj_enter_vm.
 */
#ifndef PJ_AGENT_HOTSPOT_JNI_HANDLES_H
#define PJ_AGENT_HOTSPOT_JNI_HANDLES_H

#include "java_thread.h"
#include "oops.h"

enum {
    PJ_HANDLES_IN_BLOCK = 32,
    PJ_FREE_LIST_TAG = 1
};

/* `last` and `free_list` are those of a chain, in its first block, unless that block is empty. */
typedef struct pj_handle_block {
    uintptr_t handles[PJ_HANDLES_IN_BLOCK];
    int top;
    struct pj_handle_block *next;
    struct pj_handle_block *last;
    struct pj_handle_block *pop_frame_link;
    uintptr_t *free_list;
} pj_handle_block;

PJ_INLINE pj_handle_block *pj_active_handles(JNIEnv *env) {
    return PJ_AT(pj_handle_block *, env, pj_layout.thread.active_handles);
}

PJ_INLINE void pj_set_active_handles(JNIEnv *env, pj_handle_block *block) {
    PJ_AT(pj_handle_block *, env, pj_layout.thread.active_handles) = block;
}

/* Whether pj_new_handle will succeed. */
PJ_INLINE bool pj_has_free_handle(const pj_handle_block *first) {
    return first->top == 0 || first->last->top < PJ_HANDLES_IN_BLOCK || first->free_list != NULL ||
           first->last->next != NULL;
}

/* A reference to an object that is not null; NULL if the VM has to find room for it. */
PJ_INLINE jobject pj_new_handle(pj_handle_block *first, pj_oop object) {
    pj_handle_block *last = first->last;
    if (first->top == 0) {
        /* A native method's return empties only the first block. */
        for (pj_handle_block *each = first->next; each != NULL && each->top != 0;
             each = each->next) {
            each->top = 0;
        }
        first->free_list = NULL;
        PJ_AT(int, first, pj_layout.allocate_before_rebuild) = 0;
        first->last = last = first;
    } else if (last->top == PJ_HANDLES_IN_BLOCK) {
        uintptr_t *slot = first->free_list;
        if (slot != NULL) {
            first->free_list = (uintptr_t *)(*slot & ~(uintptr_t)PJ_FREE_LIST_TAG);
            *slot = object;
            return (jobject)slot;
        }
        /* The VM keeps blocks from an earlier call, and they are empty. */
        if (last->next == NULL) {
            return NULL;
        }
        first->last = last = last->next;
    }
    /* The slot comes first: a heap dump may be reading this block. */
    int top = last->top;
    last->handles[top] = object;
    pj_compiler_barrier();
    last->top = top + 1;
    return (jobject)&last->handles[top];
}

/* An empty block from the thread's own supply, or NULL if the VM has to make one. */
PJ_INLINE pj_handle_block *pj_peek_free_block(JNIEnv *env) {
    return PJ_AT(pj_handle_block *, env, pj_layout.thread.free_handle_block);
}

PJ_INLINE void pj_take_free_block(JNIEnv *env, pj_handle_block *block) {
    PJ_AT(pj_handle_block *, env, pj_layout.thread.free_handle_block) = block->next;
    block->top = 0;
    block->next = NULL;
    block->pop_frame_link = NULL;
}

/* Gives a chain back to the thread's supply, with the frames that were pushed under it. */
PJ_INLINE void pj_release_blocks(JNIEnv *env, pj_handle_block *chain) {
    do {
        pj_handle_block *below = chain->pop_frame_link;
        pj_handle_block *last = chain;
        while (last->next != NULL) {
            last = last->next;
        }
        chain->pop_frame_link = NULL;
        last->next = pj_peek_free_block(env);
        PJ_AT(pj_handle_block *, env, pj_layout.thread.free_handle_block) = chain;
        chain = below;
    } while (PJ_UNLIKELY(chain != NULL));
}

/* Makes a local reference, which may be null, and leaves the VM. False if the VM has to. */
PJ_INLINE bool pj_leave_with(JNIEnv *env, pj_oop object, jobject *reference) {
    *reference = object == 0 ? NULL : pj_new_handle(pj_active_handles(env), object);
    pj_leave_vm(env);
    return PJ_LIKELY(*reference != NULL || object == 0);
}

#endif
