#include "core/access/unsafe.h"

#include "core/access/agent_link.h"
#include "core/access/java.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    EXCHANGE,
    FIELD_OFFSET,
    SHOULD_INITIALISE,
    INITIALISE,
    METHODS
};

static struct {
    const char *name;
    const char *descriptor;
    _Atomic(jmethodID) id;
} unsafe_methods[METHODS] = {
    [EXCHANGE] = {.name = "getAndSetLong", .descriptor = "(Ljava/lang/Object;JJ)J"},
    [FIELD_OFFSET] = {.name = "objectFieldOffset", .descriptor = "(Ljava/lang/reflect/Field;)J"},
    [SHOULD_INITIALISE] = {.name = "shouldBeInitialized", .descriptor = "(Ljava/lang/Class;)Z"},
    [INITIALISE] = {.name = "ensureClassInitialized", .descriptor = "(Ljava/lang/Class;)V"},
};

/* Set once, after `unsafe_methods`, and kept: the object is the JDK's own, so it holds nothing
 * alive. */
static _Atomic(jobject) unsafe;

/* Its value in a VM that lacks the class or one of the methods, as Android's does. */
#define NO_UNSAFE ((jobject)&unsafe_methods)

/* Makes an exchange atomic in such a VM, where no access is direct. */
static pthread_mutex_t exchange_lock = PTHREAD_MUTEX_INITIALIZER;

/* Sets `unsafe`. False with an exception pending. */
static bool find_unsafe(JNIEnv *env, const pj_jni_functions *jni) {
    const char *type = "Ljdk/internal/misc/Unsafe;";
    jclass klass = pj_find_jdk_class(env, "jdk/internal/misc/Unsafe");
    /* Its name before JDK 9. Later ones have that class too, but it warns and lacks methods. */
    if (klass == NULL && pj_clear_exception_if(env, PJ_LINKAGE_ERROR, NULL)) {
        type = "Lsun/misc/Unsafe;";
        klass = pj_find_jdk_class(env, "sun/misc/Unsafe");
    }
    jfieldID field = klass == NULL ? NULL : jni->GetStaticFieldID(env, klass, "theUnsafe", type);
    bool is_found = field != NULL;
    for (size_t i = 0; is_found && i < METHODS; i++) {
        jmethodID id =
            jni->GetMethodID(env, klass, unsafe_methods[i].name, unsafe_methods[i].descriptor);
        is_found = id != NULL;
        if (is_found) {
            unsafe_methods[i].id = id;
        }
    }
    if (is_found) {
        jobject local = (*env)->GetStaticObjectField(env, klass, field);
        pj_keep_global(env, &unsafe, local);
        (*env)->DeleteLocalRef(env, local);
    } else if (pj_clear_exception_if(env, PJ_LINKAGE_ERROR, NULL)) {
        jobject unset = NULL;
        atomic_compare_exchange_strong(&unsafe, &unset, NO_UNSAFE);
    }
    (*env)->DeleteLocalRef(env, klass);
    return !(*env)->ExceptionCheck(env);
}

bool pj_has_unsafe(JNIEnv *env) {
    return (unsafe != NULL || find_unsafe(env, pj_uncached_jni(env))) && unsafe != NO_UNSAFE;
}

bool pj_unsafe_require(JNIEnv *env) {
    return unsafe == NO_UNSAFE || find_unsafe(env, *env);
}

bool pj_unsafe_is_initialised(JNIEnv *env, jclass klass) {
    if (!pj_has_unsafe(env)) {
        return false;
    }
    const jvalue argument = {.l = klass};
    bool should =
        (*env)->CallBooleanMethodA(env, unsafe, unsafe_methods[SHOULD_INITIALISE].id, &argument);
    return !(*env)->ExceptionCheck(env) && !should;
}

bool pj_unsafe_initialise(JNIEnv *env, jclass klass) {
    if (pj_has_unsafe(env)) {
        (*env)->CallVoidMethod(env, unsafe, unsafe_methods[INITIALISE].id, klass);
    } else if (!(*env)->ExceptionCheck(env)) {
        (*env)->GetMethodID(env, klass, "hashCode", "()I");
    }
    return !(*env)->ExceptionCheck(env);
}

bool pj_unsafe_offset(JNIEnv *env, jclass klass, jfieldID field, jlong *offset) {
    if (unsafe == NO_UNSAFE) {
        *offset = (intptr_t)field;
        return true;
    }
    const jvalue reflected = {.l = (*env)->ToReflectedField(env, klass, field, JNI_FALSE)};
    if (reflected.l == NULL) {
        return false;
    }
    *offset = (*env)->CallLongMethodA(env, unsafe, unsafe_methods[FIELD_OFFSET].id, &reflected);
    (*env)->DeleteLocalRef(env, reflected.l);
    return !(*env)->ExceptionCheck(env);
}

jlong pj_unsafe_exchange(JNIEnv *env, jobject object, jlong offset, jlong value) {
    if (unsafe == NO_UNSAFE) {
        jfieldID field = (jfieldID)(intptr_t)offset;
        pthread_mutex_lock(&exchange_lock);
        jlong old = (*env)->GetLongField(env, object, field);
        (*env)->SetLongField(env, object, field, value);
        pthread_mutex_unlock(&exchange_lock);
        return old;
    }
    const jvalue arguments[] = {{.l = object}, {.j = offset}, {.j = value}};
    jlong old = (*env)->CallLongMethodA(env, unsafe, unsafe_methods[EXCHANGE].id, arguments);
    return (*env)->ExceptionCheck(env) ? 0 : old;
}

bool pj_unsafe_is_assigned(JNIEnv *env, jclass klass, jfieldID field) {
    if (unsafe == NO_UNSAFE) {
        return false;
    }
    jobject reflected = (*env)->ToReflectedField(env, klass, field, JNI_TRUE);
    jclass holder = pj_call(env, reflected, "getDeclaringClass", "()Ljava/lang/Class;").l;
    bool is_assigned = holder != NULL && pj_unsafe_is_initialised(env, holder);
    (*env)->ExceptionClear(env);
    (*env)->DeleteLocalRef(env, holder);
    (*env)->DeleteLocalRef(env, reflected);
    return is_assigned;
}
