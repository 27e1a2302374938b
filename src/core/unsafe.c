#include "core/unsafe.h"

#include "core/java.h"

#include <stdatomic.h>

/* Set once and kept: the object is the JDK's own, so the reference holds nothing alive. */
static _Atomic(jobject) unsafe;
static _Atomic(jmethodID) exchange;

static jobject get_unsafe(JNIEnv *env) {
    jobject known = atomic_load(&unsafe);
    if (known != NULL) {
        return known;
    }
    const char *descriptor = "Ljdk/internal/misc/Unsafe;";
    jclass klass = (*env)->FindClass(env, "jdk/internal/misc/Unsafe");
    if (klass == NULL) {
        /* Its name before JDK 9. */
        (*env)->ExceptionClear(env);
        descriptor = "Lsun/misc/Unsafe;";
        klass = (*env)->FindClass(env, "sun/misc/Unsafe");
    }
    jmethodID method =
        klass == NULL ? NULL
                      : (*env)->GetMethodID(env, klass, "getAndSetLong", "(Ljava/lang/Object;JJ)J");
    jfieldID field =
        method == NULL ? NULL : (*env)->GetStaticFieldID(env, klass, "theUnsafe", descriptor);
    if (field != NULL) {
        jobject local = (*env)->GetStaticObjectField(env, klass, field);
        jobject global = (*env)->NewGlobalRef(env, local);
        (*env)->DeleteLocalRef(env, local);
        atomic_store(&exchange, method);
        if (!atomic_compare_exchange_strong(&unsafe, &known, global)) {
            (*env)->DeleteGlobalRef(env, global);
        }
    }
    (*env)->DeleteLocalRef(env, klass);
    known = atomic_load(&unsafe);
    if (known == NULL) {
        pj_throw_no_memory(env);
    }
    return known;
}

bool pj_unsafe_offset(JNIEnv *env, jclass klass, jfieldID field, jlong *offset) {
    jobject reflected = (*env)->ToReflectedField(env, klass, field, JNI_FALSE);
    if (reflected == NULL) {
        return false;
    }
    *offset = pj_call(env, get_unsafe(env), "objectFieldOffset", "(Ljava/lang/reflect/Field;)J",
                      reflected)
                  .j;
    (*env)->DeleteLocalRef(env, reflected);
    return !(*env)->ExceptionCheck(env);
}

/* An offset came from pj_unsafe_offset, so both statics are set. */
jlong pj_unsafe_exchange(JNIEnv *env, jobject object, jlong offset, jlong value) {
    const jvalue arguments[] = {{.l = object}, {.j = offset}, {.j = value}};
    jlong old =
        (*env)->CallLongMethodA(env, atomic_load(&unsafe), atomic_load(&exchange), arguments);
    return (*env)->ExceptionCheck(env) ? 0 : old;
}

bool pj_unsafe_is_assigned(JNIEnv *env, jclass klass, jfieldID field) {
    jobject instance = get_unsafe(env);
    jobject reflected =
        instance == NULL ? NULL : (*env)->ToReflectedField(env, klass, field, JNI_TRUE);
    jclass holder = pj_call(env, reflected, "getDeclaringClass", "()Ljava/lang/Class;").l;
    bool is_assigned =
        holder != NULL &&
        !pj_call(env, instance, "shouldBeInitialized", "(Ljava/lang/Class;)Z", holder).z &&
        !(*env)->ExceptionCheck(env);
    (*env)->ExceptionClear(env);
    (*env)->DeleteLocalRef(env, holder);
    (*env)->DeleteLocalRef(env, reflected);
    return is_assigned;
}
