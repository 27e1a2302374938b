/*
 * Calls, for T in void, the eight primitives and object:
 *
 *   jT prejni_call_T(JNIEnv *, jobject, prejni_method, ...)
 *   jT prejni_call_nonvirtual_T(JNIEnv *, jobject, prejni_method, ...)
 *   jT prejni_call_static_T(JNIEnv *, prejni_static_method, ...)
 *   jobject prejni_new(JNIEnv *, prejni_constructor, ...)
 *
 * Each has a twin that ends in _a and takes a `const jvalue *`. As in JNI, the arguments must fit
 * the descriptor, and the caller checks for an exception. A T that the method does not return
 * throws IllegalArgumentException; a null object or an unbound handle throws as for fields.
 */
#ifndef PREJNI_METHODS_H
#define PREJNI_METHODS_H

#include <prejni/handles.h>
#include <prejni/internal/methods.h>

PREJNI_BEGIN_

/* ISO C forbids `return (void)0`, which spares a second copy of the calls. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
PREJNI_PRIMITIVES(PREJNI_VALUE_CALLS_)
PREJNI_VALUE_CALLS_(object, jobject, Object, OBJECT, l)
PREJNI_CALLS_(void, void, Void, VOID, , , return )
#pragma GCC diagnostic pop

PREJNI_API jobject prejni_new(JNIEnv *env, prejni_constructor constructor, ...);
PREJNI_API jobject prejni_new_a(JNIEnv *env, prejni_constructor constructor,
                                const jvalue *arguments);

PREJNI_END_

#endif
