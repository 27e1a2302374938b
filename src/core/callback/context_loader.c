#include "core/callback/context_loader.h"

#include "core/access/java.h"
#include "core/callback/boot_class.h"

#include <stdatomic.h>
#include <stdint.h>

static const unsigned char context_loader_bytes[] = {
#include "ContextLoader.inc"
};

/* Threads that race to set these write equal values. */
static _Atomic(jclass) helper;
static _Atomic(jmethodID) capture, install, restore;

static bool find_helper_method(JNIEnv *env, jclass klass, const char *name, const char *descriptor,
                               _Atomic(jmethodID) *method) {
    jmethodID found = (*env)->GetStaticMethodID(env, klass, name, descriptor);
    if (found != NULL) {
        *method = found;
    }
    return found != NULL;
}

static bool find_helper(JNIEnv *env) {
    jclass klass = pj_boot_class(env, "org.prejni.internal.ContextLoader", context_loader_bytes,
                                 sizeof context_loader_bytes);
    jfieldID shared =
        klass == NULL ? NULL : (*env)->GetStaticFieldID(env, klass, "globalReference", "J");
    if (shared == NULL || !find_helper_method(env, klass, "capture", "()J", &capture) ||
        !find_helper_method(env, klass, "install", "(J)I", &install) ||
        !find_helper_method(env, klass, "restore", "(I)V", &restore)) {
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
    return !PJ_HAS_BOOT_CLASSES || helper != NULL || find_helper(env);
}

jlong pj_capture_context_loader(JNIEnv *env) {
    return PJ_HAS_BOOT_CLASSES ? (*env)->CallStaticLongMethodA(env, helper, capture, NULL) : 0;
}

jint pj_install_context_loader(JNIEnv *env, jlong number) {
    return (*env)->CallStaticIntMethodA(env, helper, install, &(jvalue){.j = number});
}

void pj_restore_context_loader(JNIEnv *env, jint replaced) {
    if (PJ_HAS_BOOT_CLASSES) {
        (*env)->CallStaticVoidMethodA(env, helper, restore, &(jvalue){.i = replaced});
    }
    (*env)->ExceptionClear(env);
}
