/*
 * The classes that the cache has entries for. It keeps none alive, and frees all that it holds of
 * one that was unloaded. No thread waits for one that is in the VM, where a debugger could suspend
 * it.
 */
#ifndef PJ_AGENT_CACHE_CLASSES_H
#define PJ_AGENT_CACHE_CLASSES_H

#include "map.h"

/* Stays valid for as long as the class is loaded. */
typedef struct pj_class {
    pj_class_entries entries;
    /* The owner in its members' keys: its pj_klass, if that can be read. */
    uintptr_t owner;
    _Atomic(struct pj_class *) next;
    struct pj_class *next_removed;
    /* The report lists it. */
    atomic_bool is_reported;
    /* Whether it has methods that the VM made and JVMTI hides: 1, -1, or 0 until that is asked. */
    atomic_schar has_overpasses;
} pj_class;

/* Called once, after pj_klass_start, whatever that said. `functions` must last. */
void pj_classes_start(jvmtiEnv *environment, const jniNativeInterface *functions);

/*
 * Finds or adds a class, and clears out some that were unloaded. NULL before the start, or if
 * memory ran out. No exception may be pending, and it leaves none.
 */
pj_class *pj_class_intern(JNIEnv *env, jclass klass);

/* Likewise, and has the report list it. */
pj_class *pj_class_intern_reported(JNIEnv *env, jclass klass);

/* How many classes that was called for, whether or not they are still loaded. */
size_t pj_classes_reported(void);

/* `klass` is a local reference, which lasts for the call. It must not call the cache. */
typedef void pj_class_visitor(void *context, jclass klass, const pj_class *cached);

/* Visits the loaded classes that the report lists. */
void pj_classes_visit(JNIEnv *env, pj_class_visitor *visit, void *context);

#endif
