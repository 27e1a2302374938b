/*
 * The JNI functions that touch the heap or call Java without going through the VM. Each has a short
 * path for the usual case, and passes all else, and so every error, to the VM's own function.
 */
#ifndef PJ_AGENT_FUNCTIONS_DIRECT_H
#define PJ_AGENT_FUNCTIONS_DIRECT_H

#include "hotspot/klass.h"

#include <prejni/types.h>

#include <jvmti.h>
#include <stdbool.h>

/* Replaces them, the first time that direct access is possible. Live phase only. */
void pj_direct_install(jvmtiEnv *environment, JNIEnv *env);

/* Why calls into Java go through the VM although the rest is direct, or NULL. */
const char *pj_direct_calls_refusal(void);

/*
 * Where the replaced functions pass on what they do not serve. An observer may put its own
 * function, which calls the one that was there, in place of any.
 */
extern jniNativeInterface pj_vm_functions __attribute__((visibility("hidden")));

/* The table as pj_direct_install left it, or NULL if that has replaced nothing. */
const jniNativeInterface *pj_direct_functions(void);

/* The rest is for the files that have the functions. */

/* Only the VM's own function is replaced. Another agent's must see every call. */
#define PJ_REPLACE(table, name, replacement)                                                       \
    do {                                                                                           \
        if (pj_is_vm_function((uintptr_t)(table)->name)) {                                         \
            (table)->name = replacement;                                                           \
        }                                                                                          \
    } while (false)

/* Replaces GetName and ReleaseName, both or neither. `condition` is evaluated last. */
#define PJ_REPLACE_PAIR(table, Name, get, release, condition)                                      \
    do {                                                                                           \
        if (pj_is_vm_function((uintptr_t)(table)->Get##Name) &&                                    \
            pj_is_vm_function((uintptr_t)(table)->Release##Name) && (condition)) {                 \
            (table)->Get##Name = get;                                                              \
            (table)->Release##Name = release;                                                      \
        }                                                                                          \
    } while (false)

/* What the VM's options allow. */
typedef struct {
    bool has_tlabs;
    /* Without Native Memory Tracking, the VM's buffers are plain malloc blocks. */
    bool shares_malloc;
} pj_direct_features;

/* Each overwrites the entries of one group. They may leave an exception pending. */
void pj_replace_fields(jniNativeInterface *table);
void pj_replace_references(jniNativeInterface *table);
void pj_replace_arrays(jvmtiEnv *jvmti, JNIEnv *env, jniNativeInterface *table,
                       pj_direct_features features);
void pj_replace_strings(JNIEnv *env, jniNativeInterface *table, pj_direct_features features);
void pj_replace_buffers(jvmtiEnv *environment, jniNativeInterface *table,
                        pj_direct_features features);
void pj_replace_calls(JNIEnv *env, jniNativeInterface *table, pj_direct_features features);

#endif
