/*
 * Calls into the JDK for paths that are not hot, looked up on each call. Each does nothing and
 * gives 0 if an exception is pending or its receiver is NULL, so a chain needs one check.
 */
#ifndef PJ_CORE_ACCESS_JAVA_H
#define PJ_CORE_ACCESS_JAVA_H

#include "core/access/throw.h"
#include "support/text.h"

#include <jni.h>

/* For methods that return an object, void, boolean, int or long. */
jvalue pj_call(JNIEnv *env, jobject object, const char *name, const char *descriptor, ...);

/* For methods that return an object or void. */
jobject pj_call_static(JNIEnv *env, const char *class_name, const char *name,
                       const char *descriptor, ...);

jobject pj_get_static(JNIEnv *env, const char *class_name, const char *name,
                      const char *descriptor);

/* Class.forName, without initialising. A NULL loader is the boot loader. Takes JNI's name. */
jclass pj_load_class(JNIEnv *env, const char *name, jobject loader);

/* A class of the boot loader's. Unlike FindClass, it asks the caller's loader only if it must. */
jclass pj_find_jdk_class(JNIEnv *env, const char *name);

/* Appends what a method without parameters returns as a String. Throws if memory runs out. */
void pj_add_string_result(JNIEnv *env, pj_text *text, jobject object, const char *method);

bool pj_is_a(JNIEnv *env, jobject object, const char *class_name);

/* Clears the pending exception and returns it, or NULL. */
jthrowable pj_take_exception(JNIEnv *env);

/* Makes what pj_take_exception gave pending again, in place of any later one, and deletes it. */
void pj_restore_exception(JNIEnv *env, jthrowable taken);

/* Takes the pending exception only if it is of either class. `other_name` may be NULL. */
jthrowable pj_catch(JNIEnv *env, const char *class_name, const char *other_name);

/* Drops what pj_catch would take, and returns whether nothing is pending now. */
bool pj_clear_exception_if(JNIEnv *env, const char *class_name, const char *other_name);

/* A global reference, weak or strong; NULL with an exception pending. */
jobject pj_new_global(JNIEnv *env, jobject object, bool weakly);

/* Puts a global reference in `place` for good, unless it has one. False with an exception pending.
 */
bool pj_keep_global(JNIEnv *env, _Atomic(jobject) *place, jobject object);

/* A local reference. NULL if the object has been collected, or with an exception pending. */
jobject pj_new_local(JNIEnv *env, jobject held);

/* Deletes what pj_new_global gave, if it is not NULL. */
void pj_delete_global(JNIEnv *env, jobject held, bool weakly);

#endif
