/* The JDK's Unsafe, through JNI: for the little that JNI itself cannot do. */
#ifndef PJ_CORE_ACCESS_UNSAFE_H
#define PJ_CORE_ACCESS_UNSAFE_H

#include <jni.h>
#include <stdbool.h>

/* Whether this VM has it; the rest of these work without. False too with an exception pending. */
bool pj_has_unsafe(JNIEnv *env);

/* Looks for it where a recording sees that, for peers. False with an exception pending. */
bool pj_unsafe_require(JNIEnv *env);

/* Whether the class is known to be initialised. False too with an exception pending. */
bool pj_unsafe_is_initialised(JNIEnv *env, jclass klass);

/* Initialises the class as a JNI look-up would. False with an exception pending. */
bool pj_unsafe_initialise(JNIEnv *env, jclass klass);

/* After pj_unsafe_require: what pj_unsafe_exchange knows an instance field by. False with an
 * exception pending. */
bool pj_unsafe_offset(JNIEnv *env, jclass klass, jfieldID field, jlong *offset);

/* Exchanges a long atomically, also against the processor's own exchange on the direct path. */
jlong pj_unsafe_exchange(JNIEnv *env, jobject object, jlong offset, jlong value);

/* Whether the class that declares a static field is known to be initialised. Throws nothing. */
bool pj_unsafe_is_assigned(JNIEnv *env, jclass klass, jfieldID field);

#endif
