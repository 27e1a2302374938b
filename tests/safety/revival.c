/* Makes strong references from weak ones while a collector marks. */
#include "safety.h"

#include <jvmti.h>
#include <time.h>

enum {
    COUNT_OF_OBJECTS = 2000
};

static jweak weak[COUNT_OF_OBJECTS];

/* A full collection, even where System.gc() is concurrent, leaves the objects old. */
NATIVE(void, Revival_watch)(JNIEnv *env, UNUSED jclass owner, jobjectArray objects) {
    JavaVM *vm;
    jvmtiEnv *jvmti;
    REQUIRE((*env)->GetArrayLength(env, objects) == COUNT_OF_OBJECTS);
    for (jsize i = 0; i < COUNT_OF_OBJECTS; i++) {
        jobject object = (*env)->GetObjectArrayElement(env, objects, i);
        weak[i] = (*env)->NewWeakGlobalRef(env, object);
        (*env)->DeleteLocalRef(env, object);
    }
    REQUIRE((*env)->GetJavaVM(env, &vm) == JNI_OK);
    REQUIRE((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK);
    REQUIRE((*jvmti)->ForceGarbageCollection(jvmti) == JVMTI_ERROR_NONE);
    (*jvmti)->DisposeEnvironment(jvmti);
}

/* Takes one object after another until the collector's thread ends. None may be collected. */
NATIVE(jint, Revival_revive)
(JNIEnv *env, UNUSED jclass owner, jobjectArray references, jobject collector) {
    jclass reference_class = (*env)->FindClass(env, "java/lang/ref/Reference");
    jfieldID referent = (*env)->GetFieldID(env, reference_class, "referent", "Ljava/lang/Object;");
    jclass thread_class = (*env)->GetObjectClass(env, collector);
    jmethodID is_alive = (*env)->GetMethodID(env, thread_class, "isAlive", "()Z");
    jobject held[COUNT_OF_OBJECTS] = {0};
    REQUIRE((*env)->EnsureLocalCapacity(env, 2 * COUNT_OF_OBJECTS) == JNI_OK);
    for (jsize i = 0; (*env)->CallBooleanMethod(env, collector, is_alive); i++) {
        if (i < COUNT_OF_OBJECTS && i % 2 == 0) {
            held[i] = (*env)->NewLocalRef(env, weak[i]);
        } else if (i < COUNT_OF_OBJECTS) {
            jobject reference = (*env)->GetObjectArrayElement(env, references, i);
            held[i] = (*env)->GetObjectField(env, reference, referent);
        }
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    }
    jint revived = 0;
    for (jsize i = 0; i < COUNT_OF_OBJECTS; i++) {
        REQUIRE(held[i] == NULL || (*env)->IsSameObject(env, weak[i], held[i]));
        revived += held[i] != NULL;
        (*env)->DeleteWeakGlobalRef(env, weak[i]);
    }
    return revived;
}
