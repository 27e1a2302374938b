#include "core/callback/context_loader.h"

#include "core/access/java.h"
#include "core/callback/boot_class.h"

#include <stdatomic.h>
#include <stdint.h>

static const unsigned char class_bytes[] = {
#include "ContextLoader.inc"
};

/* Threads that race to set these write equal values. */
static _Atomic(jclass) helper;
static _Atomic(jmethodID) capture, install, restore;

static bool find(JNIEnv *env, jclass klass, const char *name, const char *descriptor,
                 _Atomic(jmethodID) *method) {
    jmethodID found = (*env)->GetStaticMethodID(env, klass, name, descriptor);
    if (found != NULL) {
        *method = found;
    }
    return found != NULL;
}

static bool resolve(JNIEnv *env) {
    jclass klass =
        pj_boot_class(env, "org.prejni.internal.ContextLoader", class_bytes, sizeof class_bytes);
    jfieldID shared =
        klass == NULL ? NULL : (*env)->GetStaticFieldID(env, klass, "globalReference", "J");
    if (shared == NULL || !find(env, klass, "capture", "()J", &capture) ||
        !find(env, klass, "install", "(J)I", &install) ||
        !find(env, klass, "restore", "(I)V", &restore)) {
        return false;
    }
    /* A reference for each copy would leak whenever one is unloaded. */
    jclass held = (jclass)(intptr_t)(*env)->GetStaticLongField(env, klass, shared);
    if (held == NULL && (held = pj_new_global(env, klass, false)) == NULL) {
        return false;
    }
    (*env)->SetStaticLongField(env, klass, shared, (intptr_t)held);
    helper = held;
    return true;
}

bool pj_context_loader_init(JNIEnv *env) {
    return helper != NULL || resolve(env);
}

jlong pj_capture_context_loader(JNIEnv *env) {
    return (*env)->CallStaticLongMethodA(env, helper, capture, NULL);
}

jint pj_install_context_loader(JNIEnv *env, jlong number) {
    return (*env)->CallStaticIntMethodA(env, helper, install, &(jvalue){.j = number});
}

void pj_restore_context_loader(JNIEnv *env, jint replaced) {
    (*env)->CallStaticVoidMethodA(env, helper, restore, &(jvalue){.i = replaced});
    (*env)->ExceptionClear(env);
}
