/*
 * Another agent, which replaces a form with dots and an array function: in VMStart with the option
 * "early", else in VMInit. At exit it prints how many of the test's calls it saw.
 */
#include <jvmti.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static jniNativeInterface *below;
static atomic_int calls;
static atomic_int regions;

static jdouble JNICALL call(JNIEnv *env, jclass klass, jmethodID method, ...) {
    calls++;
    va_list arguments;
    va_start(arguments, method);
    jdouble result = below->CallStaticDoubleMethodV(env, klass, method, arguments);
    va_end(arguments);
    return result;
}

static void JNICALL get_region(JNIEnv *env, jshortArray array, jsize start, jsize length,
                               jshort *buffer) {
    regions++;
    below->GetShortArrayRegion(env, array, start, length, buffer);
}

static void JNICALL replace(jvmtiEnv *jvmti, JNIEnv *env) {
    (void)env;
    jniNativeInterface *table;
    (*jvmti)->GetJNIFunctionTable(jvmti, &below);
    (*jvmti)->GetJNIFunctionTable(jvmti, &table);
    table->CallStaticDoubleMethod = call;
    table->GetShortArrayRegion = get_region;
    (*jvmti)->SetJNIFunctionTable(jvmti, table);
}

static void JNICALL on_init(jvmtiEnv *jvmti, JNIEnv *env, jthread thread) {
    (void)thread;
    replace(jvmti, env);
}

JNIEXPORT void JNICALL Agent_OnUnload(JavaVM *vm) {
    (void)vm;
    printf("saw %d calls and %d regions\n", calls, regions);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)reserved;
    jvmtiEnv *jvmti;
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) {
        return JNI_ERR;
    }
    jvmtiEventCallbacks callbacks = {.VMStart = replace, .VMInit = on_init};
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    jvmtiEvent event = strcmp(options, "early") == 0 ? JVMTI_EVENT_VM_START : JVMTI_EVENT_VM_INIT;
    return (jint)(*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL);
}
