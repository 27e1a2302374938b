/*
 * Calls, for T in void, the eight primitives and object:
 *
 *   jT prejni_call_T(JNIEnv *, jobject, prejni_method, ...)
 *   jT prejni_call_nonvirtual_T(JNIEnv *, jobject, prejni_method, ...)
 *   jT prejni_call_static_T(JNIEnv *, prejni_static_method, ...)
 *   jobject prejni_new(JNIEnv *, prejni_constructor, ...)
 *
 * These are macros, which evaluate each argument once and convert it to its parameter's type:
 *
 *   an integer     to boolean, as in C; to float and double; to an integer type that it fits;
 *                  and 0 to null. One of up to 32 bits may fit as signed or as unsigned.
 *   a real number  to float and double
 *   a reference    (a jobject, a `void *` or nullptr) to any object, whose class goes unchecked
 *
 * Anything else of these kinds, a wrong count, and a T that the method does not return throw
 * IllegalArgumentException. Other kinds do not compile. A null object or an unbound handle throws
 * as for fields. As in JNI, the caller checks for an exception.
 *
 * Each has a twin that ends in _a and takes a `const jvalue *`. That converts and checks no
 * argument, and nor does the variadic function that a macro's name stands for without a call.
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
/* <windows.h> defines VOID. */
#pragma push_macro("VOID")
#undef VOID
PREJNI_CALLS_(void, void, Void, VOID, , , return )
#pragma pop_macro("VOID")
#pragma GCC diagnostic pop

PREJNI_API jobject prejni_new(JNIEnv *env, prejni_constructor constructor, ...);
PREJNI_API jobject prejni_new_a(JNIEnv *env, prejni_constructor constructor,
                                const jvalue *arguments);
PREJNI_CONVERTING_(prejni_new, jobject, (JNIEnv * env, prejni_constructor constructor),
                   (env, constructor), constructor)

PREJNI_END_

#define prejni_call_void(...) PREJNI_AFTER_3_(prejni_call_void, __VA_ARGS__)
#define prejni_call_boolean(...) PREJNI_AFTER_3_(prejni_call_boolean, __VA_ARGS__)
#define prejni_call_byte(...) PREJNI_AFTER_3_(prejni_call_byte, __VA_ARGS__)
#define prejni_call_char(...) PREJNI_AFTER_3_(prejni_call_char, __VA_ARGS__)
#define prejni_call_short(...) PREJNI_AFTER_3_(prejni_call_short, __VA_ARGS__)
#define prejni_call_int(...) PREJNI_AFTER_3_(prejni_call_int, __VA_ARGS__)
#define prejni_call_long(...) PREJNI_AFTER_3_(prejni_call_long, __VA_ARGS__)
#define prejni_call_float(...) PREJNI_AFTER_3_(prejni_call_float, __VA_ARGS__)
#define prejni_call_double(...) PREJNI_AFTER_3_(prejni_call_double, __VA_ARGS__)
#define prejni_call_object(...) PREJNI_AFTER_3_(prejni_call_object, __VA_ARGS__)

#define prejni_call_nonvirtual_void(...) PREJNI_AFTER_3_(prejni_call_nonvirtual_void, __VA_ARGS__)
#define prejni_call_nonvirtual_boolean(...)                                                        \
    PREJNI_AFTER_3_(prejni_call_nonvirtual_boolean, __VA_ARGS__)
#define prejni_call_nonvirtual_byte(...) PREJNI_AFTER_3_(prejni_call_nonvirtual_byte, __VA_ARGS__)
#define prejni_call_nonvirtual_char(...) PREJNI_AFTER_3_(prejni_call_nonvirtual_char, __VA_ARGS__)
#define prejni_call_nonvirtual_short(...) PREJNI_AFTER_3_(prejni_call_nonvirtual_short, __VA_ARGS__)
#define prejni_call_nonvirtual_int(...) PREJNI_AFTER_3_(prejni_call_nonvirtual_int, __VA_ARGS__)
#define prejni_call_nonvirtual_long(...) PREJNI_AFTER_3_(prejni_call_nonvirtual_long, __VA_ARGS__)
#define prejni_call_nonvirtual_float(...) PREJNI_AFTER_3_(prejni_call_nonvirtual_float, __VA_ARGS__)
#define prejni_call_nonvirtual_double(...)                                                         \
    PREJNI_AFTER_3_(prejni_call_nonvirtual_double, __VA_ARGS__)
#define prejni_call_nonvirtual_object(...)                                                         \
    PREJNI_AFTER_3_(prejni_call_nonvirtual_object, __VA_ARGS__)

#define prejni_call_static_void(...) PREJNI_AFTER_2_(prejni_call_static_void, __VA_ARGS__)
#define prejni_call_static_boolean(...) PREJNI_AFTER_2_(prejni_call_static_boolean, __VA_ARGS__)
#define prejni_call_static_byte(...) PREJNI_AFTER_2_(prejni_call_static_byte, __VA_ARGS__)
#define prejni_call_static_char(...) PREJNI_AFTER_2_(prejni_call_static_char, __VA_ARGS__)
#define prejni_call_static_short(...) PREJNI_AFTER_2_(prejni_call_static_short, __VA_ARGS__)
#define prejni_call_static_int(...) PREJNI_AFTER_2_(prejni_call_static_int, __VA_ARGS__)
#define prejni_call_static_long(...) PREJNI_AFTER_2_(prejni_call_static_long, __VA_ARGS__)
#define prejni_call_static_float(...) PREJNI_AFTER_2_(prejni_call_static_float, __VA_ARGS__)
#define prejni_call_static_double(...) PREJNI_AFTER_2_(prejni_call_static_double, __VA_ARGS__)
#define prejni_call_static_object(...) PREJNI_AFTER_2_(prejni_call_static_object, __VA_ARGS__)

#define prejni_new(...) PREJNI_AFTER_2_(prejni_new, __VA_ARGS__)

#endif
