/* Lets Java call the agent's interface as the library does, and JNI's own look-ups beside it. */
#include "support/agent_interface.h"

#include <dlfcn.h>
#include <prejni/internal/encoding.h>
#include <pthread.h>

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

PROBE(jboolean, knows)(JNIEnv *env, jclass probe, jint ahead) {
    (void)env, (void)probe;
    return find_agent((uint32_t)(PJ_AGENT_VERSION + ahead)) != NULL;
}

PROBE(jstring, refusal)(JNIEnv *env, jclass probe) {
    (void)probe;
    const char *reason = find_agent(PJ_AGENT_VERSION)->why_not_direct(env);
    return reason == NULL ? NULL : (*env)->NewStringUTF(env, reason);
}

PROBE(void, refusalWithPending)(JNIEnv *env, jclass probe, jthrowable pending) {
    (void)probe;
    (*env)->Throw(env, pending);
    find_agent(PJ_AGENT_VERSION)->why_not_direct(env);
}

PROBE(jboolean, isUnfenced)(JNIEnv *env, jclass probe) {
    (void)env, (void)probe;
    return __atomic_load_n(&find_agent(PJ_AGENT_VERSION)->gate->poll_mask, __ATOMIC_RELAXED) == 1;
}

PROBE(jboolean, blocksReads)(JNIEnv *env, jclass probe) {
    (void)env, (void)probe;
    return __atomic_load_n(&find_agent(PJ_AGENT_VERSION)->gate->read_blocks, __ATOMIC_RELAXED) < 0;
}

/* Whether the agent reads an Integer in place. It needs to know no other box. */
PROBE(jboolean, unboxes)(JNIEnv *env, jclass probe, jobjectArray array, jint expected) {
    (void)probe;
    jclass integer = (*env)->FindClass(env, "java/lang/Integer");
    pj_box boxes[PJ_BOXES];
    for (size_t i = 0; i < PJ_BOXES; i++) {
        boxes[i] = (pj_box){integer, (*env)->GetFieldID(env, integer, "value", "I"), sizeof(jint)};
    }
    pj_unboxed element;
    return find_agent(PJ_AGENT_VERSION)->unbox(env, array, 0, 1, boxes, &element) &&
           element.box == 0 && element.value.i == expected;
}

/* Returns `vm` if the description was right while the thread was attached, and then lapsed. */
static void *attach_and_describe(void *data) {
    JavaVM *vm = data;
    JNIEnv *env;
    pj_attachment found;
    if ((*vm)->AttachCurrentThread(vm, (void **)&env, NULL) != JNI_OK) {
        return NULL;
    }
    bool is_right = find_agent(PJ_AGENT_VERSION)->describe_thread(env, &found) &&
                    found.env == env && *found.current_thread == found.thread &&
                    *found.pending_exception == 0 && (*env)->FindClass(env, "Absent") == NULL &&
                    *found.pending_exception != 0;
    (*env)->ExceptionClear(env);
    (*vm)->DetachCurrentThread(vm);
    return is_right && *found.current_thread != found.thread ? vm : NULL;
}

PROBE(jboolean, describesThreads)(JNIEnv *env, jclass probe) {
    (void)probe;
    JavaVM *vm;
    pthread_t thread;
    void *result = NULL;
    return (*env)->GetJavaVM(env, &vm) == JNI_OK &&
           pthread_create(&thread, NULL, attach_and_describe, vm) == 0 &&
           pthread_join(thread, &result) == 0 && result != NULL;
}

PROBE(void, runAtDeath)(JNIEnv *env, jclass probe, jobject runnable) {
    (void)probe;
    find_agent(PJ_AGENT_VERSION)->run_at_death(env, runnable);
}

PROBE(jobject, definer)(JNIEnv *env, jclass probe, jclass klass) {
    bool is_initialised;
    jobject loader;
    return find_agent(PJ_AGENT_VERSION)->describe_class(env, klass, &is_initialised, &loader)
               ? loader
               : probe;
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

                          .name = (*env)->GetStringUTFChars(env, name, NULL),
                          .descriptor = (*env)->GetStringUTFChars(env, descriptor, NULL),
                          .is_static = values[0] < 0};
    bool found = of_agent ? find_agent(PJ_AGENT_VERSION)->resolve(env, &request)
                          : (request.id = pj_ask_jni(*env, env, &request)) != NULL;
    (*env)->ReleaseStringUTFChars(env, name, request.name);
    (*env)->ReleaseStringUTFChars(env, descriptor, request.descriptor);
    if (found) {
        values[0] |= (jlong)(request.offset | (request.is_direct ? PREJNI_DIRECT_BIT : 0));
        values[1] = (jlong)request.id;
        (*env)->SetLongArrayRegion(env, words, 0, 2, values);
    }
    return request.is_static && request.is_direct ? request.holder : NULL;
}
