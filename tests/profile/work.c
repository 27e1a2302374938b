/* Native methods whose JNI calls are known by number. */
#include <jni.h>
#include <stddef.h>

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_org_prejni_tests_profile_Work_##name
#define OLDEST_TABLE_SLOTS 234

/* More arguments of both kinds than there are registers. */
NATIVE(jdouble, callWithDots)(JNIEnv *env, jclass klass, jint times) {
    jmethodID method = (*env)->GetStaticMethodID(env, klass, "weigh", "(IJIJIDFDFDFDFDF)D");
    jdouble sum = 0;
    for (jint i = 0; i < times && !(*env)->ExceptionCheck(env); i++) {
        sum += (*env)->CallStaticDoubleMethod(env, klass, method, 1, (jlong)2, 3, (jlong)4, 5, 6.0,
                                              7.0, 8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0);
    }
    return sum;
}

NATIVE(void, run)(JNIEnv *env, jclass klass, jobject task, jint times) {
    (void)klass;
    jmethodID method = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, task), "run", "()V");
    for (jint i = 0; i < times && !(*env)->ExceptionCheck(env); i++) {
        (*env)->CallVoidMethod(env, task, method);
    }
}

/* One place in the code that two native methods share. */
static __attribute__((noinline)) jint read_short(JNIEnv *env, jshortArray array, jsize index) {
    jshort value = -1;
    (*env)->GetShortArrayRegion(env, array, index, 1, &value);
    return value;
}

NATIVE(jint, first)(JNIEnv *env, jclass klass, jshortArray array) {
    (void)klass;
    return read_short(env, array, 0);
}

NATIVE(jint, second)(JNIEnv *env, jclass klass, jshortArray array) {
    (void)klass;
    return read_short(env, array, 1);
}

NATIVE(jobject, allocate)(JNIEnv *env, jclass klass, jclass type) {
    (void)klass;
    return (*env)->AllocObject(env, type);
}

NATIVE(jint, addCritically)(JNIEnv *env, jclass klass, jintArray one, jintArray other) {
    (void)klass;
    jint *a = (*env)->GetPrimitiveArrayCritical(env, one, NULL);
    jint *b = (*env)->GetPrimitiveArrayCritical(env, other, NULL);
    jint sum = a[0] += b[0];
    (*env)->ReleasePrimitiveArrayCritical(env, other, b, JNI_ABORT);
    (*env)->ReleasePrimitiveArrayCritical(env, one, a, 0);
    return sum;
}

NATIVE(jint, lock)(JNIEnv *env, jclass klass, jobject object) {
    (void)klass;
    return (*env)->MonitorEnter(env, object) == JNI_OK ? (*env)->MonitorExit(env, object) : JNI_ERR;
}

/* GetStringUTFLengthAsLong, which the headers may lack. */
NATIVE(jlong, longLength)(JNIEnv *env, jclass klass, jstring text) {
    (void)klass;
    typedef jlong JNICALL function(JNIEnv *, jstring);
    return ((function *const *)*env)[OLDEST_TABLE_SLOTS + 1](env, text);
}

/* The entries of the function table in force, after the four that are reserved. */
NATIVE(void, readTable)(JNIEnv *env, jclass klass, jlongArray entries) {
    (void)klass;
    (*env)->SetLongArrayRegion(env, entries, 0, (*env)->GetArrayLength(env, entries),
                               (const jlong *)*env + 4);
}
