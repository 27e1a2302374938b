/*
 * Counts JNI calls by the function, the code that called it, and the native method. Each thread has
 * its own counters, and leaves them to a later thread when it ends. Nothing here calls the VM, so a
 * thread may be in a critical section or have an exception pending.
 */
#ifndef PJ_AGENT_REPORT_SITES_H
#define PJ_AGENT_REPORT_SITES_H

#include "hotspot/caller.h"
#include "jni_functions.h"
#include "timing.h"

#include <uthash.h>

/* The sites that have one function, method and library, by name. Never freed. */
typedef struct {
    UT_hash_handle hh;
    pj_timing timing;
    pj_slot slot;
    const char *method;
    const char *library;
} pj_site_group;

/* Only its thread writes it. Never freed. */
typedef struct pj_site {
    const void *from;
    /* As pj_caller_pc and pj_caller_witness gave them. */
    uintptr_t pc;
    const volatile pj_caller *witness;
    pj_caller caller;
    pj_slot slot;
    /* How many calls come before the next that is part of a burst. */
    uint32_t until_burst;
    _Atomic(uint64_t) calls;
    /* Calls of a replaced function that went to the VM all the same. */
    _Atomic(uint64_t) passed_on;
    struct pj_site *next_in_bucket;
    pj_site_group *group;
    const struct pj_site *earlier;
} pj_site;

enum {
    PJ_SITE_BUCKET_BITS = 9
};

typedef struct pj_thread_sites {
    /* Of the latest call, until that is passed on. NULL if it was not counted. */
    pj_site *current;
    /* The latest call's return address, counted or not. */
    const void *from;
    /* The call in progress shows what the VM takes, so the JNI calls that the VM makes do too. */
    bool is_comparing;
    struct pj_thread_sites *next_free;
    /* All are in one list, so that a leak checker need not see thread-local storage. */
    struct pj_thread_sites *earlier;
    pj_site *buckets[1 << PJ_SITE_BUCKET_BITS];
} pj_thread_sites;

/* NULL until the thread's first counted call. */
extern _Thread_local pj_thread_sites *pj_own_sites
    __attribute__((tls_model("initial-exec"), visibility("hidden")));

/* Called once, before the rest. False if the system has no thread-specific key left. */
bool pj_sites_start(void);

static inline pj_site **pj_site_bucket(pj_thread_sites *sites, const void *from, uintptr_t pc) {
    uint64_t hash = ((uintptr_t)from ^ pc) * UINT64_C(0x9e3779b97f4a7c15);
    return &sites->buckets[hash >> (64 - PJ_SITE_BUCKET_BITS)];
}

/* With one writer, it needs no locked instruction. */
static inline void pj_count_one(_Atomic(uint64_t) *counter) {
    uint64_t before = atomic_load_explicit(counter, memory_order_relaxed);
    atomic_store_explicit(counter, before + 1, memory_order_relaxed);
}

/* The calling thread's site, if it is quick to find; otherwise NULL. */
static inline pj_site *pj_site_guess(JNIEnv *env, pj_slot slot, const void *from) {
    uintptr_t pc = pj_caller_pc(env);
    pj_site *site = pj_own_sites == NULL ? NULL : *pj_site_bucket(pj_own_sites, from, pc);
    while (site != NULL && (site->from != from || site->pc != pc || site->slot != slot)) {
        site = site->next_in_bucket;
    }
    return site != NULL && site->witness != NULL && *site->witness == site->caller ? site : NULL;
}

/* Finds or adds it. NULL if memory ran out, or there are too many. */
pj_site *pj_site_of(JNIEnv *env, pj_slot slot, const void *from);

/* The start of a list, through `earlier`, of all threads' sites. */
const pj_site *pj_latest_site(void);

/* How many calls got no site. */
uint64_t pj_uncounted_calls(void);

#endif
