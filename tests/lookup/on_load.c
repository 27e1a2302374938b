/* Finds classes in JNI_OnLoad, where one native method of the JDK's stands for every loader. */
#include <jni.h>

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    static const char *const NAMES[] = {"g/Caller", "g/C1", "g/C2", "g/Caller", "g/C1"};
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) {
        return JNI_ERR;
    }
    jclass scenario = (*env)->FindClass(env, "org/prejni/tests/lookup/Scenario");
    jmethodID found = scenario == NULL ? NULL
                                       : (*env)->GetStaticMethodID(env, scenario, "foundOnLoad",
                                                                   "(Ljava/lang/Object;)V");
    for (size_t i = 0; found != NULL && i < sizeof NAMES / sizeof *NAMES; i++) {
        jobject answer = (*env)->FindClass(env, NAMES[i]);
        if (answer == NULL) {
            answer = (*env)->ExceptionOccurred(env);
            (*env)->ExceptionClear(env);
        }
        (*env)->CallStaticVoidMethod(env, scenario, found, answer);
        if ((*env)->ExceptionCheck(env)) {
            return JNI_ERR;
        }
    }
    return JNI_VERSION_1_8;
}
