/* An agent that ends the JVM if a later agent has JVMTI list the fields of a wide class. */
#include <jvmti.h>
#include <stdio.h>
#include <unistd.h>

static struct JNIInvokeInterface_ vm_functions;
static struct jvmtiInterface_1_ jvmti_functions;
static jint(JNICALL *real_get_env)(JavaVM *, void **, jint);
static jvmtiError(JNICALL *real_get_fields)(jvmtiEnv *, jclass, jint *, jfieldID **);

static jvmtiError JNICALL get_fields(jvmtiEnv *jvmti, jclass klass, jint *count, jfieldID **ids) {
    jvmtiError error = real_get_fields(jvmti, klass, count, ids);
    if (error == JVMTI_ERROR_NONE && *count > 1000) {
        fprintf(stderr, "JVMTI was asked for %d fields\n", *count);
        _exit(3);
    }
    return error;
}

static jint JNICALL get_env(JavaVM *vm, void **env, jint version) {
    jint result = real_get_env(vm, env, version);
    if (result == JNI_OK && (version & JVMTI_VERSION_1) == JVMTI_VERSION_1) {
        jvmtiEnv *jvmti = *env;
        jvmti_functions = **jvmti;
        real_get_fields = jvmti_functions.GetClassFields;
        jvmti_functions.GetClassFields = get_fields;
        *jvmti = &jvmti_functions;
    }
    return result;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): jvmti.h declares it */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)options;
    (void)reserved;
    vm_functions = **vm;
    real_get_env = vm_functions.GetEnv;
    vm_functions.GetEnv = get_env;
    *vm = &vm_functions;
    return JNI_OK;
}
