/*
 * Where HotSpot keeps what the JNI functions touch. Most comes from gHotSpotVMStructs; the rest is
 * derived from its neighbours, and all of it is compared with the running VM before it is used.
 */
#ifndef PJ_AGENT_HOTSPOT_LAYOUT_H
#define PJ_AGENT_HOTSPOT_LAYOUT_H

#include "klass.h"

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PJ_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PJ_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define PJ_INLINE static inline __attribute__((always_inline))

/* The member of this type at an offset from an address or a pointer. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): `type` is a type */
#define PJ_AT(type, base, offset) (*(type *)((uintptr_t)(base) + (uintptr_t)(offset)))

/* What a reference that was read from memory needs before it is an object's address. */
typedef enum {
    PJ_NO_BARRIER,
    PJ_ZGC_BARRIER,
    PJ_GENERATIONAL_ZGC_BARRIER,
    PJ_SHENANDOAH_BARRIER
} pj_load_barrier;

typedef enum {
    PJ_WIDE_KLASS,
    PJ_NARROW_KLASS,
    /* In the top bits of a compact header. */
    PJ_KLASS_IN_MARK
} pj_header_kind;

/* Written only by pj_layout_read and pj_layout_start. An offset that this JDK lacks is negative. */
extern struct pj_layout {
    /* Members of the JavaThread, as offsets from its JNIEnv. */
    struct {
        ptrdiff_t state, polling_word, pending_exception;
        ptrdiff_t suspend_flags;
        /* The same as suspend_flags where asynchronous exceptions arm the poll instead. */
        ptrdiff_t async_exception_condition;
        ptrdiff_t active_handles, free_handle_block;
        ptrdiff_t tlab_top, tlab_end;
        ptrdiff_t anchor, stack_guard_state, stack_end;
        ptrdiff_t jni_active_critical;
        ptrdiff_t start;
    } thread;

    struct {
        pj_load_barrier barrier;
        pj_header_kind header;
        bool has_narrow_oops;
        uint8_t oop_shift, klass_shift;
        uintptr_t oop_base, klass_base;
        ptrdiff_t array_length;
        size_t alignment_mask;
    } heap;

    struct {
        ptrdiff_t layout_helper, super_check_offset, secondary_super_cache, secondary_supers;
        ptrdiff_t java_mirror, prototype_header, reference_type, array_klasses;
        ptrdiff_t vtable, vtable_length;
        /* In a Class object. */
        ptrdiff_t of_mirror;
    } klass;

    struct {
        ptrdiff_t const_method, access_flags, vtable_index, from_interpreted_entry;
        /* In the ConstMethod. */
        ptrdiff_t fingerprint, constants, code_size, max_stack, max_locals, bytecodes;
        /* In the ConstantPool. */
        ptrdiff_t pool_holder;
    } method;

    struct {
        ptrdiff_t holder, offset;
    } jni_id;

    /* In a JNIHandleBlock. */
    ptrdiff_t allocate_before_rebuild;

    /* The masks change only at safepoints. */
    struct {
        const uintptr_t *load_bad_mask, *mark_bad_mask, *store_good_mask;
        const size_t *load_shift;
    } zgc;

    struct {
        const uintptr_t *regions;
        uintptr_t base;
        size_t region_shift;
        ptrdiff_t region_state;
        /* A bit for each state of a region whose objects may be moving. */
        unsigned moving_states;
    } shenandoah;
} pj_layout __attribute__((visibility("hidden")));

/* Fills in the parts for threads and metadata, unproved. Called once, by pj_klass_start. */
void pj_layout_read(jvmtiEnv *jvmti);

/* Whether the calling thread's JavaThread is where `thread.start` says. */
bool pj_layout_finds_thread(JNIEnv *env);

/*
 * Fills in the rest and proves it all on the calling thread, through `jni`, the VM's own functions.
 * Returns why it could not, as a phrase, or NULL. Called once, after pj_klass_start has succeeded.
 */
const char *pj_layout_start(jvmtiEnv *jvmti, JNIEnv *env, const jniNativeInterface *jni);

#endif
