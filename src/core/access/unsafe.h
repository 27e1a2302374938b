/* The JDK's Unsafe, through JNI: for the little that JNI itself cannot do. */
#ifndef PJ_CORE_ACCESS_UNSAFE_H
#define PJ_CORE_ACCESS_UNSAFE_H

#include <jni.h>
#include <stdbool.h>

/* Finds it where a recording sees that: peers cannot do without. False with an exception pending.
 */
bool pj_unsafe_require(JNIEnv *env);

/* Whether the class's initialiser has ended well. False too with an exception pending. */
bool pj_unsafe_is_initialised(JNIEnv *env, jclass klass);

/* Initialises the class as a JNI look-up would. False with an exception pending. */
bool pj_unsafe_initialise(JNIEnv *env, jclass klass);

/* After pj_unsafe_require: an instance field's offset; false with an exception pending if there is
 * none to be had. */
bool pj_unsafe_offset(JNIEnv *env, jclass klass, jfieldID field, jlong *offset);

/* Exchanges a long atomically, also against the processor's own exchange on the direct path. */
jlong pj_unsafe_exchange(JNIEnv *env, jobject object, jlong offset, jlong value);

/* Whether the class that declares a static field is known to be initialised. Throws nothing. */
bool pj_unsafe_is_assigned(JNIEnv *env, jclass klass, jfieldID field);

#endif
