/* Throwing. Messages are UTF-8, as for prejni_throw. */
#ifndef PJ_CORE_ACCESS_THROW_H
#define PJ_CORE_ACCESS_THROW_H

#include "support/text.h"

#include <jni.h>

#define PJ_ILLEGAL_ARGUMENT "java/lang/IllegalArgumentException"
#define PJ_ILLEGAL_STATE "java/lang/IllegalStateException"
#define PJ_LINKAGE_ERROR "java/lang/LinkageError"
#define PJ_NOT_FOUND "java/lang/ClassNotFoundException"
#define PJ_NULL_POINTER "java/lang/NullPointerException"

/* These do nothing if an exception is pending. */
void pj_throw(JNIEnv *env, const char *class_name, const char *format, ...)
    __attribute__((format(PJ_PRINTF, 3, 4)));
void pj_throw_no_memory(JNIEnv *env);

/* Clears a pending exception, and adds it to `earlier` as a suppressed one if that can be done. */
void pj_suppress_pending(JNIEnv *env, jthrowable earlier);

/* The class must have a constructor that takes a String. */
void pj_throw_class(JNIEnv *env, jclass klass, const char *format, va_list arguments)
    __attribute__((format(PJ_PRINTF, 3, 0)));

#endif
