/*
 * The answers to look-ups. One is kept only if the VM would give it again, with no side effect:
 *
 * - A member's ID lasts as long as its class, through redefinitions. Looking it up initialises the
 *   class, so it is served only once that has finished.
 * - FindClass asks the loader of the calling method's class, or with no Java frame the system
 *   loader, and the VM remembers what a loader has answered. The key is therefore the calling
 *   class. Boot classes are left out: for some of them, such as the one that calls JNI_OnLoad, the
 *   VM looks elsewhere for a loader.
 *
 * Failures are never kept. Nothing else here may be called unless pj_cache_start succeeded.
 */
#ifndef PJ_AGENT_CACHE_CACHE_H
#define PJ_AGENT_CACHE_CACHE_H

#include "hotspot/caller.h"
#include "map.h"

/*
 * Starts all of the cache, once. Returns why it can answer no look-up, or NULL; members are kept
 * either way. `functions` must last; the cache calls no others.
 */
const char *pj_cache_start(jvmtiEnv *environment, JNIEnv *env, const jniNativeInterface *functions);

/* The ID, or NULL. */
__attribute__((always_inline)) static inline void *pj_cache_get_member(JNIEnv *env,
                                                                       pj_lookup lookup) {
    pj_klass klass = pj_klass_of(env, lookup.klass);
    return pj_map_get(
        env, (pj_key){klass, lookup.name, lookup.descriptor, (uint8_t)lookup.function}, true);
}

static inline pj_key pj_class_key(pj_caller caller, const char *name) {
    uintptr_t owner = caller <= PJ_CALLER_NONE ? caller : pj_caller_class(caller);
    return (pj_key){owner, name, NULL, PJ_FIND_CLASS};
}

/* A weak reference, or NULL. The caller's loader keeps the class loaded. */
static inline jweak pj_cache_get_class(JNIEnv *env, const char *name) {
    return pj_map_get(env, pj_class_key(pj_caller_of(env), name), false);
}

/* Keeps what the VM has just answered, an ID or a class, on the thread that asked. */
void pj_cache_keep_answer(JNIEnv *env, const pj_lookup *lookup, void *answer);

/* Keeps a value until the class is unloaded, if memory allows and no exception is pending. */
void pj_cache_put(JNIEnv *env, jclass klass, pj_key key, void *value);

#endif
