/* The JVM that the command starts inside itself. It lives until the process ends. */
#ifndef PJ_CLI_JVM_H
#define PJ_CLI_JVM_H

#include "support/text.h"

#include <jvmti.h>

typedef struct {
    JNIEnv *env;
    jvmtiEnv *jvmti;
} pj_jvm;

/* Starts it with an empty class path, or fails. `java_home` may be NULL. */
pj_jvm pj_jvm_start(const char *java_home);

/* A local reference to a class of the JDK's, or fails. */
jclass pj_jvm_class(const pj_jvm *jvm, const char *name);

/* Calls the JDK's own code, for an object. These leave what it throws pending. */
jobject pj_jvm_new(const pj_jvm *jvm, const char *class_name, const char *descriptor, ...);
jobject pj_jvm_call(const pj_jvm *jvm, jobject object, const char *name, const char *descriptor,
                    ...);
jobject pj_jvm_call_static(const pj_jvm *jvm, const char *class_name, const char *name,
                           const char *descriptor, ...);

/* Clears the pending exception and returns it, or NULL. */
jthrowable pj_jvm_catch(const pj_jvm *jvm);

/* Appends the first line of an exception's description. */
void pj_jvm_describe(const pj_jvm *jvm, jthrowable thrown, pj_text *text);

/* Fails if an exception is pending or the JVM has otherwise not done as asked. */
void pj_jvm_expect(const pj_jvm *jvm, bool done);

#endif
