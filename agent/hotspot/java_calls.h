/*
 * Calling Java as HotSpot's JavaCalls does, through its call stub. Nothing is kept for a method:
 * its ID leads to the VM's own record, which has the argument layout as a "fingerprint", its place
 * in the vtable or itable, and its entry. So redefinition and unloading leave nothing stale.
 */
#ifndef PJ_AGENT_HOTSPOT_JAVA_CALLS_H
#define PJ_AGENT_HOTSPOT_JAVA_CALLS_H

#include <jvmti.h>
#include <stdarg.h>
#include <stdbool.h>

/*
 * Returns why the functions below must not be used, as a phrase, or NULL. Called once, after
 * pj_layout_start has succeeded. `jni` has the VM's own functions, and is kept.
 */
const char *pj_java_calls_start(jvmtiEnv *jvmti, JNIEnv *env, const jniNativeInterface *jni);

/* If `is_done`, what JNI returns. Otherwise nothing has happened, and the VM has to do the call. */
typedef struct {
    jvalue value;
    bool is_done;
} pj_call_result;

/*
 * Each takes its arguments as an array or as a list. The list is not consumed unless the call is
 * done. `target` is the receiver, the class of a new object, or for a static method a class that
 * must be initialised already, or NULL.
 */
#define PJ_CALL_KINDS(X) X(virtual) X(nonvirtual) X(static) X(constructor)
#define PJ_DECLARE_CALL(kind)                                                                      \
    pj_call_result pj_call_##kind##_with_array(JNIEnv *env, jobject target, jmethodID method,      \
                                               const jvalue *arguments);                           \
    pj_call_result pj_call_##kind##_with_list(JNIEnv *env, jobject target, jmethodID method,       \
                                              va_list arguments);
PJ_CALL_KINDS(PJ_DECLARE_CALL)

#endif
