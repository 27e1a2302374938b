#include "core/access/unsafe.h"

#include "core/access/agent_link.h"
#include "core/access/java.h"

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
} methods[METHODS] = {
    [EXCHANGE] = {.name = "getAndSetLong", .descriptor = "(Ljava/lang/Object;JJ)J"},
    [FIELD_OFFSET] = {.name = "objectFieldOffset", .descriptor = "(Ljava/lang/reflect/Field;)J"},
    [SHOULD_INITIALISE] = {.name = "shouldBeInitialized", .descriptor = "(Ljava/lang/Class;)Z"},
    [INITIALISE] = {.name = "ensureClassInitialized", .descriptor = "(Ljava/lang/Class;)V"},
};

/* Set once, after `methods`, and kept: the object is the JDK's own, so it holds nothing alive. */
static _Atomic(jobject) unsafe;

/* False with an exception pending. */
static bool find(JNIEnv *env, const pj_jni_functions *jni) {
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
        jmethodID id = jni->GetMethodID(env, klass, methods[i].name, methods[i].descriptor);
        is_found = id != NULL;
        if (is_found) {
            methods[i].id = id;
        }
    }
    if (is_found) {
        jobject local = (*env)->GetStaticObjectField(env, klass, field);
        is_found = pj_keep_global(env, &unsafe, local);
        (*env)->DeleteLocalRef(env, local);
    }
    (*env)->DeleteLocalRef(env, klass);
    return is_found;
}

static bool start(JNIEnv *env) {
    return unsafe != NULL || find(env, pj_uncached_jni(env));
}

bool pj_unsafe_require(JNIEnv *env) {
    return find(env, *env);
}

bool pj_unsafe_is_initialised(JNIEnv *env, jclass klass) {
    if (!start(env)) {
        return false;
    }
    const jvalue argument = {.l = klass};
    bool should = (*env)->CallBooleanMethodA(env, unsafe, methods[SHOULD_INITIALISE].id, &argument);
    return !(*env)->ExceptionCheck(env) && !should;
}

bool pj_unsafe_initialise(JNIEnv *env, jclass klass) {
    if (start(env)) {
        (*env)->CallVoidMethod(env, unsafe, methods[INITIALISE].id, klass);
    }
    return !(*env)->ExceptionCheck(env);
}

bool pj_unsafe_offset(JNIEnv *env, jclass klass, jfieldID field, jlong *offset) {
    const jvalue reflected = {.l = (*env)->ToReflectedField(env, klass, field, JNI_FALSE)};
    if (reflected.l == NULL) {
        return false;
    }
    *offset = (*env)->CallLongMethodA(env, unsafe, methods[FIELD_OFFSET].id, &reflected);
    (*env)->DeleteLocalRef(env, reflected.l);
    return !(*env)->ExceptionCheck(env);
}

jlong pj_unsafe_exchange(JNIEnv *env, jobject object, jlong offset, jlong value) {
    const jvalue arguments[] = {{.l = object}, {.j = offset}, {.j = value}};
    jlong old = (*env)->CallLongMethodA(env, unsafe, methods[EXCHANGE].id, arguments);
    return (*env)->ExceptionCheck(env) ? 0 : old;
}

bool pj_unsafe_is_assigned(JNIEnv *env, jclass klass, jfieldID field) {
    jobject reflected = (*env)->ToReflectedField(env, klass, field, JNI_TRUE);
    jclass holder = pj_call(env, reflected, "getDeclaringClass", "()Ljava/lang/Class;").l;
    bool is_assigned = holder != NULL && pj_unsafe_is_initialised(env, holder);
    (*env)->ExceptionClear(env);
    (*env)->DeleteLocalRef(env, holder);
    (*env)->DeleteLocalRef(env, reflected);
    return is_assigned;
}
