/* The thinnest JNI binding of what OpenClEventBenchmark needs: a native method for each call. */
#define BENCHMARK OpenClEventBenchmark
#include "bench.h"

#include <CL/cl.h>

#define POINTER(handle) ((void *)(intptr_t)(handle))

static JavaVM *java;
static jmethodID cached_on_event;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    java = vm;
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) {
        return JNI_ERR;
    }
    jclass listener = (*env)->FindClass(env, PACKAGE "OpenClEventBenchmark$Listener");
    cached_on_event = (*env)->GetMethodID(env, listener, "onEvent", "()V");
    return JNI_VERSION_1_8;
}

static void call_once(JNIEnv *env, jobject listener, jmethodID method) {
    (*env)->CallVoidMethod(env, listener, method);
    if ((*env)->ExceptionCheck(env)) {
        (*env)->ExceptionDescribe(env);
    }
    (*env)->DeleteGlobalRef(env, listener);
}

static void CL_CALLBACK by_cached_id(cl_event event, cl_int status, void *listener) {
    (void)event;
    (void)status;
    JNIEnv *env;
    attach(java, &env);
    call_once(env, listener, cached_on_event);
}

static void CL_CALLBACK by_name(cl_event event, cl_int status, void *listener) {
    (void)event;
    (void)status;
    JNIEnv *env;
    bool was_detached = attach(java, &env);
    jclass klass = (*env)->GetObjectClass(env, listener);
    call_once(env, listener, (*env)->GetMethodID(env, klass, "onEvent", "()V"));
    (*env)->DeleteLocalRef(env, klass);
    if (was_detached) {
        (*java)->DetachCurrentThread(java);
    }
}

NATIVE(jlong, newUserEvent, jlong context) {
    (void)env;
    return (jlong)(intptr_t)clCreateUserEvent(POINTER(context), NULL);
}

NATIVE(jint, complete, jlong event) {
    (void)env;
    return clSetUserEventStatus(POINTER(event), CL_COMPLETE);
}

NATIVE(jlong, marker, jlong queue, jlong after) {
    (void)env;
    cl_event gate = POINTER(after);
    cl_event event = NULL;
    clEnqueueMarkerWithWaitList(POINTER(queue), gate != NULL, gate != NULL ? &gate : NULL, &event);
    return (jlong)(intptr_t)event;
}

NATIVE(jint, setCallback, jlong event, jobject listener, jboolean cached) {
    return clSetEventCallback(POINTER(event), CL_COMPLETE, cached ? by_cached_id : by_name,
                              (*env)->NewGlobalRef(env, listener));
}

NATIVE(jint, flush, jlong queue) {
    (void)env;
    return clFlush(POINTER(queue));
}

NATIVE(jint, release, jlong event) {
    (void)env;
    return clReleaseEvent(POINTER(event));
}
