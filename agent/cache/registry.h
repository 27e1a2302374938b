/*
 * Every member that the agent has resolved, under the class that declares it. Thread-safe; no call
 * waits for a thread that is in the VM, or leaves an exception. It is only a cache: what can't be
 * stored, for want of memory, is resolved again.
 */
#ifndef PJ_AGENT_REGISTRY_H
#define PJ_AGENT_REGISTRY_H

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    /* The jfieldID or jmethodID. */
    void *id;
    /* As last handed to a table; 0 if none has taken it. All else never changes. */
    _Atomic(uint64_t) handle;
    /* 0 unless it is a primitive field whose offset is known. */
    uint32_t offset;
    /* JVM_ACC_ bits. */
    uint16_t modifiers;
    /* Resolved from a manifest, before any table asked. */
    bool ahead;
} pj_member;

/* Called once, before the rest. */
void pj_registry_start(jvmtiEnv *environment);

/*
 * The member that `holder` itself declares with this name and descriptor, or NULL. It stays where
 * it is for as long as the class is loaded.
 */
pj_member *pj_registry_get(JNIEnv *env, jclass holder, const char *name, const char *descriptor);

/* Likewise, but first adds a copy of `member` if there is none. */
pj_member *pj_registry_put(JNIEnv *env, jclass holder, const char *name, const char *descriptor,
                           const pj_member *member);

/* Keeps lines about what a manifest lists and the class lacks, for as long as it is loaded. */
void pj_registry_put_missing(JNIEnv *env, jclass klass, const char *lines);

/* These run with the lock held, so they must not call the VM or the registry. */
typedef struct {
    void (*on_class)(void *context, const char *name, const char *missing);
    void (*on_member)(void *context, const char *name, const char *descriptor,
                      const pj_member *member);
    void *context;
} pj_registry_visitor;

/*
 * Visits the loaded classes by name, each followed by its fields and then its methods, by name.
 * Returns the number of classes that have been dropped because they were unloaded.
 */
size_t pj_registry_visit(JNIEnv *env, const pj_registry_visitor *visitor);

#endif
