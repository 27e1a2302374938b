/*
 * What the library asks of the agent. The two ship apart, so any change here takes a new
 * PJ_AGENT_VERSION. A library and an agent that differ in it leave each other alone.
 */
#ifndef PJ_SUPPORT_AGENT_INTERFACE_H
#define PJ_SUPPORT_AGENT_INTERFACE_H

#include <jni.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PJ_AGENT_SONAME "libprejni-agent.so"
#define PJ_AGENT_ENTRY "prejni_agent_interface"
#define PJ_AGENT_VERSION 3

/* Android's own jni.h has another name for it. */
#if defined(__ANDROID__) && !defined(_JAVASOFT_JNI_H_)
typedef struct JNINativeInterface pj_jni_functions;
#else
typedef struct JNINativeInterface_ pj_jni_functions;
#endif

/* A field (by its descriptor) or a method that a table is binding. Start the answer from zeros. */
typedef struct {
    jclass klass;
    const char *name;
    const char *descriptor;
    bool is_static;

    /* The answer. The jfieldID or jmethodID, if the class is initialised. */
    void *id;
    /* JVM_ACC_ bits, if it is not. */
    jint modifiers;
    /* A primitive field's byte offset; 0 if it is not known. */
    uint32_t offset;
    bool is_direct;
    /* The declaring class, a local reference to delete; may be NULL unless static and direct. */
    jclass holder;
} pj_request;

enum {
    PJ_BOXES = 8,
    PJ_NOT_UNBOXED = -1
};

/* A class such as Integer, by a global reference, with its field and that field's size. */
typedef struct {
    jclass klass;
    jfieldID value;
    size_t size;
} pj_box;

/* An array element: the index of its class among the boxes, and its value. */
typedef struct {
    jvalue value;
    int box;
} pj_unboxed;

/* What spares one thread its calls of GetEnv and ExceptionCheck. */
typedef struct {
    JNIEnv *env;
    /* It lasts as long as the thread. The rest is good whenever it holds `thread`. */
    const volatile uintptr_t *current_thread;
    uintptr_t thread;
    /* Holds 0 if there is none. */
    const volatile uintptr_t *pending_exception;
} pj_attachment;

typedef struct {
    /* The JNI functions, less the agent's own: for look-ups not worth caching or recording. */
    const pj_jni_functions *(*uncached_jni)(JNIEnv *env);
    /*
     * What FindClass would give, not initialised, if its loader knows it already. `loader` starts
     * as NULL and keeps a local reference for the next call. NULL may come with an exception
     * pending.
     */
    jclass (*find_loaded_class)(JNIEnv *env, const char *name, jobject *loader);
    /*
     * Hears of a table's class. Gives its defining loader as a local reference, which may be NULL
     * if that is never collected. Returns false, with nothing given or pending, if JNI has to.
     */
    bool (*describe_class)(JNIEnv *env, jclass klass, bool *is_initialised, jobject *loader);
    /* For an initialised class. Returns false with the exception that JNI's own look-up throws. */
    bool (*resolve)(JNIEnv *env, pj_request *request);
    /* For any other. The library has found `modifiers`, `offset` and `holder`; adds `is_direct`. */
    void (*describe_member)(JNIEnv *env, pj_request *request);
    /* For the inline accessors; <prejni/internal/encoding.h> describes it. */
    const struct prejni_gate_words_ *gate;
    /* The address of an object, which stays there until the thread leaves the gate; NULL for JNI.
     */
    char *(*enter_heap)(JNIEnv *env, jobject object);
    /* Why fields go through JNI, or NULL if access is direct. */
    const char *(*why_not_direct)(JNIEnv *env);
    /* Reads elements of an Object[], all within its bounds. Returns false if JNI has to. */
    bool (*unbox)(JNIEnv *env, jobjectArray array, jsize start, jsize count,
                  const pj_box boxes[PJ_BOXES], pj_unboxed *out);
    /* Describes the calling thread, or returns false and writes nothing. */
    bool (*describe_thread)(JNIEnv *env, pj_attachment *attachment);
    /* Has the VM's death run this Runnable. There is one for the process; repeats are ignored. */
    void (*run_at_death)(JNIEnv *env, jobject runnable);
} pj_agent;

/* The type of PJ_AGENT_ENTRY. It returns NULL unless the agent runs and has just that version. */
typedef const pj_agent *pj_agent_entry(uint32_t version);

/* JNI's own look-up, which initialises the class: the ID, or NULL with an exception pending. */
static inline void *pj_ask_jni(const pj_jni_functions *jni, JNIEnv *env,
                               const pj_request *request) {
    if (request->descriptor[0] == '(') {
        return (request->is_static ? jni->GetStaticMethodID : jni->GetMethodID)(
            env, request->klass, request->name, request->descriptor);
    }
    return (request->is_static ? jni->GetStaticFieldID : jni->GetFieldID)(
        env, request->klass, request->name, request->descriptor);
}

#endif
