/* Loops of calls into Java. The methods never throw, so no variant checks for an exception. */
#define BENCHMARK MethodBenchmark
#include "bench.h"

#define SUBJECT PACKAGE "MethodBenchmark$Subject"

static struct {
    prejni_method next;
    prejni_static_method next_static;
    prejni_constructor create;
} ids;

static const prejni_member members[] = {
    PREJNI_METHOD(&ids.next, SUBJECT, "next", "(I)I"),
    PREJNI_METHOD(&ids.next_static, SUBJECT, "nextStatic", "(I)I"),
    PREJNI_CONSTRUCTOR(&ids.create, SUBJECT, "(I)V"),
};

static struct {
    jclass klass;
    jmethodID next;
    jmethodID next_static;
    jmethodID create;
} cached;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    JNIEnv *env = bind_table(vm, members, COUNT(members));
    if (env == NULL) {
        return JNI_ERR;
    }
    cached.klass = global_class(env, SUBJECT);
    cached.next = (*env)->GetMethodID(env, cached.klass, "next", "(I)I");
    cached.next_static = (*env)->GetStaticMethodID(env, cached.klass, "nextStatic", "(I)I");
    cached.create = (*env)->GetMethodID(env, cached.klass, "<init>", "(I)V");
    return JNI_VERSION_1_8;
}

NATIVE(jint, virtualByHandle, jobject subject, jint count) {
    jint value = 0;
    for (jint i = 0; i < count; i++) {
        value = prejni_call_int(env, subject, ids.next, value);
    }
    return value;
}

NATIVE(jint, virtualByCachedId, jobject subject, jint count) {
    jint value = 0;
    for (jint i = 0; i < count; i++) {
        value = (*env)->CallIntMethod(env, subject, cached.next, value);
    }
    return value;
}

NATIVE(jint, staticByHandle, jint count) {
    jint value = 0;
    for (jint i = 0; i < count; i++) {
        value = prejni_call_static_int(env, ids.next_static, value);
    }
    return value;
}

NATIVE(jint, staticByCachedId, jint count) {
    jint value = 0;
    for (jint i = 0; i < count; i++) {
        value = (*env)->CallStaticIntMethod(env, cached.klass, cached.next_static, value);
    }
    return value;
}

NATIVE(void, constructByHandle, jint count) {
    for (jint i = 0; i < count; i++) {
        (*env)->DeleteLocalRef(env, prejni_new(env, ids.create, 1));
    }
}

NATIVE(void, constructByCachedId, jint count) {
    for (jint i = 0; i < count; i++) {
        (*env)->DeleteLocalRef(env, (*env)->NewObject(env, cached.klass, cached.create, 1));
    }
}
