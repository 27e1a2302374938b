/* The native methods of Stub.java, by which a test tells the driver what to do. */
#include "stub.h"

#include <jni.h>
#include <pthread.h>
#include <stdlib.h>

#define CONTROL(type, name) JNIEXPORT type JNICALL Java_org_prejni_tests_opencl_stub_Stub_##name

CONTROL(void, configure)(JNIEnv *env, jclass stub, jint version, jint printing) {
    stub_version = version;
    stub_printing = (stub_printf)printing;
}

CONTROL(void, setDelivery)(JNIEnv *env, jclass stub, jint delivery) {
    stub_delivering = (stub_delivery)delivery;
}

CONTROL(void, setPaused)(JNIEnv *env, jclass stub, jboolean paused) {
    stub_pause(paused);
}

CONTROL(jint, liveObjects)(JNIEnv *env, jclass stub) {
    return stub_live;
}

CONTROL(jint, liveNonEvents)(JNIEnv *env, jclass stub) {
    return stub_live - stub_live_events;
}

CONTROL(void, setIgnoresFailures)(JNIEnv *env, jclass stub, jboolean ignores) {
    stub_ignores_failures = ignores;
}

CONTROL(void, failQueriesOf)(JNIEnv *env, jclass stub, jlong event) {
    stub_silent_event = (cl_event)event;
}

CONTROL(jint, failedQueries)(JNIEnv *env, jclass stub) {
    return stub_failed_queries;
}

CONTROL(jint, eventCallbacks)(JNIEnv *env, jclass stub) {
    return stub_event_callbacks;
}

CONTROL(void, storm)(JNIEnv *env, jclass stub, jlong context) {
    stub_storm((stub_object *)context);
}

static void run_on_new_thread(void *(*body)(void *), void *argument) {
    pthread_t thread;
    stub_require(pthread_create(&thread, NULL, body, argument) == 0 &&
                     pthread_join(thread, NULL) == 0,
                 "a thread could not be started");
}

static void *deliver_late(void *count) {
    *(int *)count = stub_deliver_late();
    return NULL;
}

CONTROL(jint, deliverLate)(JNIEnv *env, jclass stub) {
    int count = 0;
    run_on_new_thread(deliver_late, &count);
    return count;
}

typedef struct {
    const stub_object *context;
    char *text;
    char *data;
    size_t size;
} message;

static void *report(void *argument) {
    const message *error = argument;
    stub_report(error->context, error->text, error->data, error->size);
    return NULL;
}

static char *copy_of(JNIEnv *env, jbyteArray array) {
    jbyte *bytes = (*env)->GetByteArrayElements(env, array, NULL);
    char *copy = stub_copy(bytes, (size_t)(*env)->GetArrayLength(env, array));
    (*env)->ReleaseByteArrayElements(env, array, bytes, JNI_ABORT);
    return copy;
}

CONTROL(void, reportError)
(JNIEnv *env, jclass stub, jlong context, jbyteArray text, jbyteArray data) {
    message error = {(const stub_object *)context, copy_of(env, text), copy_of(env, data),
                     (size_t)(*env)->GetArrayLength(env, data)};
    run_on_new_thread(report, &error);
    free(error.text);
    free(error.data);
}
