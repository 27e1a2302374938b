/* What class handles can do. An unbound handle throws IllegalStateException. */
#ifndef PREJNI_CLASSES_H
#define PREJNI_CLASSES_H

#include <prejni/handles.h>

PREJNI_BEGIN_

/*
 * Throws an instance of the class, whose message is formatted as by printf. The text is UTF-8, or
 * JNI's modified form; any other byte becomes U+FFFD. If the class cannot be thrown, the exception
 * that says why has the message in a suppressed one. An exception that is pending stays in its
 * place.
 */
PREJNI_API void prejni_throw(JNIEnv *env, prejni_class klass, const char *format, ...)
    __attribute__((format(PREJNI_PRINTF_, 3, 4)));

/* Like Java's instanceof, and unlike JNI, false for null. */
PREJNI_API bool prejni_is_instance(JNIEnv *env, jobject object, prejni_class klass);

/* An array of `length` nulls, or NULL with an exception pending. */
PREJNI_API jobjectArray prejni_new_array(JNIEnv *env, prejni_class element, jsize length);

PREJNI_END_

#endif
