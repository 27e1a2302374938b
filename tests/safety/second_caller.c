/* A binding that shares libprejni.so with caller.c. */
#include "safety.h"

#include <prejni/prejni.h>

NATIVE(void, Caller_initSecondScopes)(JNIEnv *env, UNUSED jclass owner) {
    prejni_threads_init(env);
}

NATIVE(void, Caller_enterSecondScope)(UNUSED JNIEnv *own_env, jclass owner) {
    prejni_scope scope;
    JNIEnv *env = prejni_enter(&scope);
    REQUIRE(env != NULL);
    jmethodID in_scope = (*env)->GetStaticMethodID(env, owner, "inScope", "()V");
    (*env)->CallStaticVoidMethod(env, owner, in_scope);
    prejni_leave(&scope);
}
