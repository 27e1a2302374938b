#include "core/access/unsafe.h"

#include "core/access/java.h"

#include <stdatomic.h>

/* Set once and kept: the object is the JDK's own, so the reference holds nothing alive. */
static _Atomic(jobject) unsafe;
static _Atomic(jmethodID) exchange;

/* NULL with an exception pending. */
static jobject find_unsafe(JNIEnv *env) {
    jobject found =
        pj_get_static(env, "jdk/internal/misc/Unsafe", "theUnsafe", "Ljdk/internal/misc/Unsafe;");
    /* Its name before JDK 9. Later ones have that class too, but it warns and lacks methods. */
    return found == NULL && pj_clear_exception_if(env, "java/lang/NoClassDefFoundError", NULL)
               ? pj_get_static(env, "sun/misc/Unsafe", "theUnsafe", "Lsun/misc/Unsafe;")
               : found;
}

/* NULL with an exception pending. */
static jobject get_unsafe(JNIEnv *env) {
    jobject known = atomic_load(&unsafe);
    jobject local = known == NULL ? find_unsafe(env) : NULL;
    if (local == NULL) {
        return known;
    }
    jclass klass = (*env)->GetObjectClass(env, local);
    jmethodID method = (*env)->GetMethodID(env, klass, "getAndSetLong", "(Ljava/lang/Object;JJ)J");
    jobject global = method == NULL ? NULL : pj_new_global(env, local, false);
    (*env)->DeleteLocalRef(env, klass);
    (*env)->DeleteLocalRef(env, local);
    if (global == NULL) {
        return NULL;
    }
    atomic_store(&exchange, method);
    if (!atomic_compare_exchange_strong(&unsafe, &known, global)) {
        pj_delete_global(env, global, false);
    }
    return atomic_load(&unsafe);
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
