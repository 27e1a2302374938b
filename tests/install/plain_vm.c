/*
 * An agent that makes HotSpot look to native code like a VM with less, such as Android's. Its
 * options name what is to be missing: "unsafe", "resolver" and "define".
 */
#include <jvmti.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static jniNativeInterface *original;
static bool hides_unsafe, hides_resolver, hides_define;

/* No method has the name that this gives for a hidden one. It says so once. */
static const char *hide(const char *name, const char *hidden, atomic_bool *has_said) {
    if (strcmp(name, hidden) != 0) {
        return name;
    }
    if (!atomic_exchange(has_said, true)) {
        printf("hid %s\n", hidden);
        fflush(stdout);
    }
    return "hidden";
}

static jmethodID JNICALL get_method(JNIEnv *env, jclass klass, const char *name,
                                    const char *descriptor) {
    static atomic_bool has_said;
    return original->GetMethodID(
        env, klass, hides_unsafe ? hide(name, "shouldBeInitialized", &has_said) : name, descriptor);
}

static jmethodID JNICALL get_static_method(JNIEnv *env, jclass klass, const char *name,
                                           const char *descriptor) {
    static atomic_bool has_said;
    return original->GetStaticMethodID(
        env, klass, hides_resolver ? hide(name, "resolve", &has_said) : name, descriptor);
}

static jclass JNICALL define_class(JNIEnv *env, const char *name, jobject loader,
                                   const jbyte *bytes, jsize size) {
    if (hides_define) {
        (*env)->FatalError(env, "this VM has no DefineClass");
    }
    return original->DefineClass(env, name, loader, bytes, size);
}

static void JNICALL replace_functions(jvmtiEnv *jvmti, JNIEnv *env, jthread thread) {
    (void)thread;
    if ((*jvmti)->GetJNIFunctionTable(jvmti, &original) != JVMTI_ERROR_NONE) {
        (*env)->FatalError(env, "cannot get the JNI functions");
    }
    jniNativeInterface *replaced = NULL;
    (*jvmti)->GetJNIFunctionTable(jvmti, &replaced);
    replaced->GetMethodID = get_method;
    replaced->GetStaticMethodID = get_static_method;
    replaced->DefineClass = define_class;
    (*jvmti)->SetJNIFunctionTable(jvmti, replaced);
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)reserved;
    hides_unsafe = strstr(options, "unsafe") != NULL;
    hides_resolver = strstr(options, "resolver") != NULL;
    hides_define = strstr(options, "define") != NULL;
    if (hides_unsafe) {
        setenv("UNSAFE_IS_HIDDEN", "yes", 1);
    }
    jvmtiEnv *jvmti;
    const jvmtiEventCallbacks callbacks = {.VMInit = replace_functions};
    return (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK ||
           (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) != JVMTI_ERROR_NONE ||
           (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL) !=
               JVMTI_ERROR_NONE;
}
