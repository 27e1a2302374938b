/* A binding that looks everything up on every call, and knows nothing of prejni. */
#define BENCHMARK LookUpBenchmark
#include "bench.h"

#include <malloc.h>

NATIVE(jlong, readValue, jobject object) {
    jclass klass = (*env)->GetObjectClass(env, object);
    return (*env)->GetLongField(env, object, (*env)->GetFieldID(env, klass, "value0", "J"));
}

NATIVE(jobject, box, jlong value) {
    jclass klass = (*env)->FindClass(env, "java/lang/Long");
    jmethodID method = (*env)->GetStaticMethodID(env, klass, "valueOf", "(J)Ljava/lang/Long;");
    return (*env)->CallStaticObjectMethod(env, klass, method, value);
}

NATIVE(jobject, allocate, jclass klass, jlong value) {
    jobject object = (*env)->AllocObject(env, klass);
    (*env)->SetLongField(env, object, (*env)->GetFieldID(env, klass, "value0", "J"), value);
    return object;
}

JNIEXPORT jlong JNICALL SYMBOL(StartUpBenchmark_00024Program, mallocBytes)(JNIEnv *env,
                                                                           jclass owner) {
    (void)env;
    (void)owner;
    struct mallinfo2 heap = mallinfo2();
    return (jlong)(heap.uordblks + heap.hblkhd);
}
