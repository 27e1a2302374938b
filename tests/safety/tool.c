/* What debuggers and profilers do to running threads, through JVMTI. */
#include "safety.h"

#include <jvmti.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <time.h>

static jvmtiEnv *jvmti;
static atomic_bool is_waiting, is_stopped;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    const jvmtiCapabilities wanted = {
        .can_suspend = 1, .can_signal_thread = 1, .can_redefine_classes = 1};
    REQUIRE((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) == JNI_OK);
    REQUIRE((*jvmti)->AddCapabilities(jvmti, &wanted) == JVMTI_ERROR_NONE);
    return JNI_VERSION_1_8;
}

NATIVE(void, Tool_redefine)(JNIEnv *env, UNUSED jclass owner, jclass klass, jbyteArray file) {
    jbyte *bytes = (*env)->GetByteArrayElements(env, file, NULL);
    jvmtiClassDefinition definition = {klass, (*env)->GetArrayLength(env, file),
                                       (const unsigned char *)bytes};
    REQUIRE((*jvmti)->RedefineClasses(jvmti, 1, &definition) == JVMTI_ERROR_NONE);
    (*env)->ReleaseByteArrayElements(env, file, bytes, JNI_ABORT);
}

/* Allocates nothing meanwhile: the thread may be in a critical section. */
NATIVE(void, Tool_suspendBriefly)(JNIEnv *env, UNUSED jclass owner, jthread thread, jobject work) {
    jfieldID done = (*env)->GetFieldID(env, (*env)->GetObjectClass(env, work), "done", "J");
    jint depths[2];
    REQUIRE((*jvmti)->SuspendThread(jvmti, thread) == JVMTI_ERROR_NONE);
    jlong before = (*env)->GetLongField(env, work, done);
    REQUIRE((*jvmti)->GetFrameCount(jvmti, thread, &depths[0]) == JVMTI_ERROR_NONE);
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    REQUIRE((*jvmti)->GetFrameCount(jvmti, thread, &depths[1]) == JVMTI_ERROR_NONE);
    REQUIRE((*env)->GetLongField(env, work, done) == before && depths[0] == depths[1]);
    REQUIRE((*jvmti)->ResumeThread(jvmti, thread) == JVMTI_ERROR_NONE);
}

NATIVE(void, Tool_stop)(UNUSED JNIEnv *env, UNUSED jclass owner, jthread thread, jobject thrown) {
    while (!atomic_exchange(&is_waiting, false)) {
        sched_yield();
    }
    REQUIRE((*jvmti)->StopThread(jvmti, thread, thrown) == JVMTI_ERROR_NONE);
    is_stopped = true;
}

/* The next check, or the next call, must deliver an exception that was sent while it was in C. */
NATIVE(void, Tool_awaitStop)(JNIEnv *env, jclass owner, jboolean calls) {
    jmethodID count = (*env)->GetStaticMethodID(env, owner, "count", "()V");
    jfieldID counted = (*env)->GetStaticFieldID(env, owner, "counted", "I");
    (*env)->CallStaticVoidMethod(env, owner, count);
    REQUIRE(!(*env)->ExceptionCheck(env));
    jint before = (*env)->GetStaticIntField(env, owner, counted);
    is_waiting = true;
    while (!atomic_exchange(&is_stopped, false)) {
        sched_yield();
    }
    /* On JDK 17 this disarms the thread's poll, and leaves the exception to come. */
    (*env)->GetSuperclass(env, owner);
    if (calls) {
        (*env)->CallStaticVoidMethod(env, owner, count);
    }
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    REQUIRE(thrown != NULL);
    (*env)->ExceptionClear(env);
    REQUIRE((*env)->GetStaticIntField(env, owner, counted) == before);
    (*env)->Throw(env, thrown);
}

NATIVE(void, Tool_callUntilStopped)(JNIEnv *env, jclass owner) {
    jmethodID count = (*env)->GetStaticMethodID(env, owner, "count", "()V");
    is_waiting = true;
    do {
        (*env)->CallStaticVoidMethod(env, owner, count);
    } while (!(*env)->ExceptionCheck(env));
    while (!atomic_exchange(&is_stopped, false)) {
        sched_yield();
    }
}
