/* Lets Java call the agent's interface as the library does, and JNI's own look-ups beside it. */
#include "support/agent_interface.h"

#include <dlfcn.h>
#include <prejni/internal/encoding.h>

#define PROBE(type, name) JNIEXPORT type JNICALL Java_org_prejni_tests_agent_Probe_##name

static const pj_agent *find_agent(uint32_t version) {
    void *library = dlopen(PJ_AGENT_SONAME, RTLD_LAZY | RTLD_NOLOAD);
    if (library == NULL) {
        return NULL;
    }
    const pj_agent *agent = ((pj_agent_entry *)dlsym(library, PJ_AGENT_ENTRY))(version);
    dlclose(library);
    return agent;
}

PROBE(jboolean, knows)(JNIEnv *env, jclass probe, jint version) {
    (void)env, (void)probe;
    return find_agent((uint32_t)version) != NULL;
}

PROBE(jstring, refusal)(JNIEnv *env, jclass probe) {
    (void)probe;
    const char *reason = find_agent(1)->refusal(env);
    return reason == NULL ? NULL : (*env)->NewStringUTF(env, reason);
}

PROBE(void, refusalWithPending)(JNIEnv *env, jclass probe, jthrowable pending) {
    (void)probe;
    (*env)->Throw(env, pending);
    find_agent(1)->refusal(env);
}

PROBE(jboolean, unbox)(JNIEnv *env, jclass probe, jobjectArray boxes, jintArray types) {
    (void)probe;
    for (jsize i = 0; i < (*env)->GetArrayLength(env, boxes); i++) {
        pj_unboxed element;
        if (!find_agent(1)->unbox(env, boxes, i, 1, &element)) {
            return JNI_FALSE;
        }
        (*env)->SetIntArrayRegion(env, types, i, 1, &(jint){(jint)element.type});
    }
    return JNI_TRUE;
}

PROBE(void, runAtDeath)(JNIEnv *env, jclass probe, jobject runnable) {
    (void)probe;
    find_agent(1)->run_at_death(env, runnable);
}

PROBE(jobjectArray, findClass)(JNIEnv *env, jclass probe, jstring name) {
    (void)probe;
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    jclass klass;
    jobject loader;
    bool has_answered = find_agent(2)->find_class(env, text, &klass, &loader);
    (*env)->ReleaseStringUTFChars(env, name, text);
    if (!has_answered || klass == NULL) {
        return NULL;
    }
    jclass object = (*env)->FindClass(env, "java/lang/Object");
    jobjectArray pair = (*env)->NewObjectArray(env, 2, object, klass);
    (*env)->SetObjectArrayElement(env, pair, 1, loader);
    return pair;
}

static void *ask_jni(JNIEnv *env, const pj_request *request) {
    bool is_static = (request->handle & PREJNI_STATIC_BIT) != 0;
    if (request->descriptor[0] == '(') {
        return (is_static ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(
            env, request->klass, request->name, request->descriptor);
    }
    return (is_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(
        env, request->klass, request->name, request->descriptor);
}

/* `words` holds the handle, and gets the handle and the ID. Returns the holder. */
PROBE(jclass, ask)
(JNIEnv *env, jclass probe, jboolean of_agent, jclass klass, jstring name, jstring descriptor,
 jlongArray words) {
    (void)probe;
    jlong values[2];
    (*env)->GetLongArrayRegion(env, words, 0, 2, values);
    if ((*env)->ExceptionCheck(env)) {
        return NULL;
    }
    pj_request request = {.klass = klass,
                          .class_name = "unused",
                          .name = (*env)->GetStringUTFChars(env, name, NULL),
                          .descriptor = (*env)->GetStringUTFChars(env, descriptor, NULL),
                          .handle = (uint64_t)values[0]};
    bool found = of_agent ? find_agent(1)->resolve(env, &request)
                          : (request.id = ask_jni(env, &request)) != NULL;
    (*env)->ReleaseStringUTFChars(env, name, request.name);
    (*env)->ReleaseStringUTFChars(env, descriptor, request.descriptor);
    if (found) {
        values[0] = (jlong)request.handle;
        values[1] = (jlong)request.id;
        (*env)->SetLongArrayRegion(env, words, 0, 2, values);
    }
    return request.holder;
}
