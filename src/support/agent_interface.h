/*
 * What the library asks of the agent. The two ship apart, so this is ABI: members are only ever
 * appended, each batch under a new version.
 */
#ifndef PJ_SUPPORT_AGENT_INTERFACE_H
#define PJ_SUPPORT_AGENT_INTERFACE_H

#include <jni.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PJ_AGENT_SONAME "libprejni-agent.so"
#define PJ_AGENT_ENTRY "prejni_agent_interface"
#define PJ_AGENT_VERSION 2

/* A field (by its descriptor) or a method that a table is binding. */
typedef struct {
    /* Initialised, or being initialised by this thread. */
    jclass klass;
    /* As JNI spells them. */
    const char *class_name;
    const char *name;
    const char *descriptor;
    /* Comes with its row, kind and static bit. The agent adds a field's offset and direct bit. */
    uint64_t handle;
    /* Out: the jfieldID or jmethodID. */
    void *id;
    /* Out, for a direct static field only: its declaring class, a local reference to delete. */
    jclass holder;
} pj_request;

/* An array element: `type` is a box's prejni_type, 0 for null, or else PREJNI_TYPE_OBJECT. */
typedef struct {
    jvalue value;
    uint32_t type;
} pj_unboxed;

typedef struct {
    /* Returns false with the exception pending that JNI's own look-up throws. */
    bool (*resolve)(JNIEnv *env, pj_request *request);
    /* Where each thread's gate words are, from its thread pointer. */
    ptrdiff_t (*gate_offset)(void);
    /* Opens the calling thread's gate if it is new and may be open. */
    void (*join_gate)(void);
    /* Why fields go through JNI, or NULL if access is direct. */
    const char *(*refusal)(JNIEnv *env);
    /* Reads elements of an Object[], all within its bounds. Returns false if JNI has to. */
    bool (*unbox)(JNIEnv *env, jobjectArray array, jsize start, jsize count, pj_unboxed *out);
    /* Has the VM's death run this Runnable. There is one for the process; repeats are ignored. */
    void (*run_at_death)(JNIEnv *env, jobject runnable);

    /*
     * From version 2. Gives what FindClass does, and with a class its defining loader, which may be
     * NULL if that is never collected; both are local references. Returns false, with nothing given
     * or pending, if JNI has to.
     */
    bool (*find_class)(JNIEnv *env, const char *name, jclass *klass, jobject *loader);
} pj_agent;

/* The type of PJ_AGENT_ENTRY. It returns NULL unless the agent runs and knows that version. */
typedef const pj_agent *pj_agent_entry(uint32_t version);

#endif
