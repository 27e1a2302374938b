/*
 * Each way to link a native method, and to fail to. LibraryCheckTest has the classes, and builds
 * this for many processors, so it needs no C library.
 */
#include <jni.h>

#define FUNCTION(name)                                                                             \
    JNIEXPORT void JNICALL name(void) {}

FUNCTION(Java_p_Named_plain)
FUNCTION(Java_p_Named_under_1score_000e9)
FUNCTION(Java_p_Named_longOnly__)
FUNCTION(Java_p_Named_over__I)
FUNCTION(Java_p_Named_over___3Ljava_lang_String_2)
FUNCTION(Java_p_Named_over__Ljava_lang_Long_2)
FUNCTION(Java_p_Named_00024Inner_inner)
FUNCTION(Java_p_Named_mispelt)
FUNCTION(Java_p_Named_both)
/* As a C++ compiler names it. */
JNIEXPORT void JNICALL mangled(void) __asm__("_Z20Java_p_Named_mangledP7JNIEnv_P7_jclass");
FUNCTION(mangled)
FUNCTION(exported)

__attribute__((used, visibility("hidden"))) void Java_p_Named_hidden(void) {}

static void local(void) {}

static const JNINativeMethod in_data[] = {
    {"first", "()V", (void *)local},
    {"second", "(Lp/Named;)V", (void *)exported},
    {"third", "(I)V", (void *)local},
};

/* The like of a JNINativeMethod, with no function. */
static jmethodID id;
__attribute__((used)) static const struct {
    const char *name;
    const char *descriptor;
    jmethodID *id;
} look_ups[] = {{"forgotten", "()V", &id}};

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_6);
    for (int i = 0; i < 3; i++) {
        (*env)->RegisterNatives(env, (*env)->FindClass(env, "p/Tabled"), &in_data[i], 1);
        (*env)->ExceptionClear(env);
    }
    /* The volatile keeps a compiler from making a static array of it. */
    void *volatile function = (void *)local;
    JNINativeMethod on_stack = {"stacked", "(J)V", function};
    (*env)->RegisterNatives(env, (*env)->FindClass(env, "p/Built"), &on_stack, 1);
    return JNI_VERSION_1_6;
}
