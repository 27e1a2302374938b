/*
 * Loops of single field accesses. Nothing leaves a loop: a JNI call and the gate are both compiler
 * barriers, so each turn loads its ID or handle again.
 */
#define BENCHMARK FieldBenchmark
#include "bench.h"

#define SUBJECT PACKAGE "FieldBenchmark$Subject"

static struct {
    prejni_long_field value;
    prejni_static_long_field shared;
} ids;

static const prejni_member members[] = {
    PREJNI_FIELD(&ids.value, SUBJECT, "value"),
    PREJNI_FIELD(&ids.shared, SUBJECT, "shared"),
};

static struct {
    jclass klass;
    jfieldID value;
    jfieldID shared;
} cached;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    JNIEnv *env = bind_table(vm, members, COUNT(members));
    if (env == NULL) {
        return JNI_ERR;
    }
    cached.klass = global_class(env, SUBJECT);
    cached.value = (*env)->GetFieldID(env, cached.klass, "value", "J");
    cached.shared = (*env)->GetStaticFieldID(env, cached.klass, "shared", "J");
    return JNI_VERSION_1_8;
}

NATIVE(void, writeByHandle, jobject subject, jlong first, jint count) {
    for (jint i = 0; i < count; i++) {
        prejni_set_long(env, subject, ids.value, first + i);
    }
}

NATIVE(void, writeByCachedId, jobject subject, jlong first, jint count) {
    for (jint i = 0; i < count; i++) {
        (*env)->SetLongField(env, subject, cached.value, first + i);
    }
}

NATIVE(jlong, readByHandle, jobject subject, jint count) {
    jlong sum = 0;
    for (jint i = 0; i < count; i++) {
        sum += prejni_get_long(env, subject, ids.value);
    }
    return sum;
}

NATIVE(jlong, readByCachedId, jobject subject, jint count) {
    jlong sum = 0;
    for (jint i = 0; i < count; i++) {
        sum += (*env)->GetLongField(env, subject, cached.value);
    }
    return sum;
}

NATIVE(jlong, readStaticByHandle, jint count) {
    jlong sum = 0;
    for (jint i = 0; i < count; i++) {
        sum += prejni_get_static_long(env, ids.shared);
    }
    return sum;
}

NATIVE(jlong, readStaticByCachedId, jint count) {
    jlong sum = 0;
    for (jint i = 0; i < count; i++) {
        sum += (*env)->GetStaticLongField(env, cached.klass, cached.shared);
    }
    return sum;
}
