#include "direct.h"

#include "hotspot/hotspot.h"
#include "hotspot/java_calls.h"
#include "hotspot/vm_structs.h"
#include "jni_table.h"

#include <stdatomic.h>
#include <string.h>

jniNativeInterface pj_vm_functions;

/* Written only by the one thread that installs. */
static jvmtiEnv *jvmti;
static JNIEnv *installer;
static jniNativeInterface installed;
static const jniNativeInterface *below;
static _Atomic(const char *) calls_refusal;

static void patch(jniNativeInterface *table) {
    JNIEnv *env = installer;
    /* Never changed afterwards, unlike pj_vm_functions. */
    static jniNativeInterface own;
    own = *table;
    pj_vm_functions = *table;
    const char *tracking = pj_vm_string_flag("NativeMemoryTracking");
    pj_direct_features features = {
        .has_tlabs = pj_vm_flag("UseTLAB") && !pj_vm_flag("DTraceAllocProbes"),
        .shares_malloc = tracking != NULL && strcmp(tracking, "off") == 0,
    };
    pj_replace_fields(table);
    pj_replace_references(table);
    pj_replace_buffers(jvmti, table, features);
    pj_replace_arrays(jvmti, env, table, features);
    own.ExceptionClear(env);
    pj_replace_strings(env, table, features);
    own.ExceptionClear(env);
    calls_refusal = pj_java_calls_start(jvmti, env, &own);
    if (calls_refusal == NULL) {
        pj_replace_calls(env, table, features);
        own.ExceptionClear(env);
    }
    installed = *table;
}

void pj_direct_install(jvmtiEnv *environment, JNIEnv *env) {
    if (pj_hotspot_open(env) == NULL) {
        jvmti = environment;
        installer = env;
        pj_jni_replace(jvmti, patch, &below);
    }
}

const jniNativeInterface *pj_direct_functions(void) {
    return below == NULL ? NULL : &installed;
}

const char *pj_direct_calls_refusal(void) {
    return calls_refusal;
}
