/*
 * Field accessors, for T in boolean, byte, char, short, int, long, float, double and object:
 *
 *   jT   prejni_get_T(JNIEnv *, jobject, prejni_T_field)
 *   void prejni_set_T(JNIEnv *, jobject, prejni_T_field, jT)
 *   jT   prejni_get_static_T(JNIEnv *, prejni_static_T_field)
 *   void prejni_set_static_T(JNIEnv *, prejni_static_T_field, jT)
 *
 * A null object throws NullPointerException; an unbound handle or an unloaded class throws
 * IllegalStateException; a first use throws what the class's initialiser does. A getter then
 * returns 0. As in JNI, the object must be of the class.
 */
#ifndef PREJNI_FIELDS_H
#define PREJNI_FIELDS_H

#include <prejni/handles.h>
#include <prejni/internal/fields.h>

PREJNI_BEGIN_

/* Why fields go through JNI in this JVM, or NULL if access is direct. The string is static. */
PREJNI_API const char *prejni_why_not_direct(JNIEnv *env);

PREJNI_PRIMITIVES(PREJNI_JNI_ACCESSORS_)
PREJNI_PRIMITIVES(PREJNI_ACCESSORS_)

/* References need the collector's barriers, so they always go through JNI. */
PREJNI_JNI_ACCESSORS_(object, jobject, Object, OBJECT, l)

PREJNI_INLINE_ jobject prejni_get_object(JNIEnv *env, jobject object, prejni_object_field field) {
    return prejni_jni_get_object_(env, object, field.bits);
}

PREJNI_INLINE_ void prejni_set_object(JNIEnv *env, jobject object, prejni_object_field field,
                                      jobject value) {
    prejni_jni_set_object_(env, object, field.bits, value);
}

PREJNI_INLINE_ jobject prejni_get_static_object(JNIEnv *env, prejni_static_object_field field) {
    return prejni_jni_get_static_object_(env, field.bits);
}

PREJNI_INLINE_ void prejni_set_static_object(JNIEnv *env, prejni_static_object_field field,
                                             jobject value) {
    prejni_jni_set_static_object_(env, field.bits, value);
}

PREJNI_END_

#endif
