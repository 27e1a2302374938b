/*
 * A class's identity as one word, on any collector and without entering the VM.
 *
 * A Class object holds the address of the VM's own record of the class, its Klass, which never
 * moves. GetLongField reads it in about 2 ns, and is itself responsible for keeping clear of the
 * collector, so the gate plays no part here.
 */
#ifndef PJ_AGENT_HOTSPOT_KLASS_H
#define PJ_AGENT_HOTSPOT_KLASS_H

#include <jvmti.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Valid while the class is loaded; afterwards another class may get the same one. */
typedef uintptr_t pj_klass;

/* Written only by pj_klass_start. */
extern struct pj_klass_layout {
    jlong(JNICALL *get_long)(JNIEnv *, jobject, jfieldID);
    jboolean(JNICALL *is_same)(JNIEnv *, jobject, jobject);
    jfieldID klass_field;
    ptrdiff_t init_state_offset;
    uint8_t initialised;
    bool clears_in_pauses;
    /* Set last. */
    atomic_bool is_readable;
} pj_klass_layout __attribute__((visibility("hidden")));

/*
 * Returns NULL if the rest of this file may be used, and IDs last as long as their class; otherwise
 * why not, as a phrase. `jni` is the function table to call. Called once, in the live phase.
 */
const char *pj_klass_start(jvmtiEnv *jvmti, JNIEnv *env, const jniNativeInterface *jni);

/* Whether pj_klass_start has succeeded. May be called at any time. */
static inline bool pj_klass_is_readable(void) {
    return atomic_load_explicit(&pj_klass_layout.is_readable, memory_order_acquire);
}

/* What pj_klass_start has returned. */
const char *pj_klass_refusal(void);

/* Whether a class came from the CDS archive, as it does only if no agent changed it or a supertype.
 */
bool pj_klass_is_shared(pj_klass klass);

/* Whether a JNI function is the VM's own, and not one that an agent put in its place. Works
 * after pj_klass_start, whatever that said. */
bool pj_is_vm_function(uintptr_t function);

/* Likewise, whether an address is in the code of libjvm. */
bool pj_is_vm_code(uintptr_t address);

/* 0 for a primitive type. */
static inline pj_klass pj_klass_of(JNIEnv *env, jclass klass) {
    return (pj_klass)pj_klass_layout.get_long(env, klass, pj_klass_layout.klass_field);
}

/* Whether the initialiser has finished without an exception. Not for arrays. */
static inline bool pj_klass_is_initialised(pj_klass klass) {
    const uint8_t *state = (const uint8_t *)klass + pj_klass_layout.init_state_offset;
    return __atomic_load_n(state, __ATOMIC_ACQUIRE) == pj_klass_layout.initialised;
}

/*
 * False if the class behind a weak reference has been unloaded. G1, Serial and Parallel zero the
 * reference in the pause that unloads the class, so before its Klass can be used again. Works after
 * pj_klass_start, whatever that said.
 */
static inline bool pj_class_is_loaded(JNIEnv *env, jweak klass) {
    const uintptr_t *slot = (const uintptr_t *)((uintptr_t)klass & ~(uintptr_t)3);
    return pj_klass_layout.clears_in_pauses ? __atomic_load_n(slot, __ATOMIC_ACQUIRE) != 0
                                            : !pj_klass_layout.is_same(env, klass, NULL);
}

bool pj_klass_is_array(pj_klass klass);

/* Like pj_klass_is_initialised; of an array, it asks about the innermost element. */
bool pj_klass_bottom_is_initialised(pj_klass klass);

/* The address of the class's ClassLoaderData. A hidden class may have its own. */
uintptr_t pj_klass_loader_data(pj_klass klass);

bool pj_klass_is_boot(pj_klass klass);

/* Counts too the methods that the VM makes up, which JVMTI hides. Not for arrays. */
jint pj_klass_method_count(pj_klass klass);

#endif
