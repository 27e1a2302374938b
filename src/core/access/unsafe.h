/* The JDK's Unsafe, through JNI: for the little that JNI itself cannot do. */
#ifndef PJ_CORE_ACCESS_UNSAFE_H
#define PJ_CORE_ACCESS_UNSAFE_H

#include <jni.h>
#include <stdbool.h>

/* An instance field's offset; false with an exception pending if there is none to be had. */
bool pj_unsafe_offset(JNIEnv *env, jclass klass, jfieldID field, jlong *offset);

/* Exchanges a long atomically, also against the processor's own exchange on the direct path. */
jlong pj_unsafe_exchange(JNIEnv *env, jobject object, jlong offset, jlong value);

/* Whether the class that declares a static field is known to be initialised. Throws nothing. */
bool pj_unsafe_is_assigned(JNIEnv *env, jclass klass, jfieldID field);

#endif
