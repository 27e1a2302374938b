#ifndef PJ_CORE_ACCESS_CLASSES_H
#define PJ_CORE_ACCESS_CLASSES_H

#include <prejni/handles.h>

#include <stdarg.h>

/* prejni_new, with a va_list. */
jobject pj_construct(JNIEnv *env, prejni_constructor constructor, va_list arguments);

#endif
