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

#include <stdarg.h>

PREJNI_BEGIN_

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of statements */

#define PREJNI_ID_(method) ((jmethodID)prejni_row_of_((method).bits)->id)

/* `START` and `END` frame the use of `arguments`; `KEEP` and `GIVE` handle a result, if any. */
#define PREJNI_CALLS_IN_FORM_(name, type, Name, TYPE, KEEP, GIVE, FORM, LAST, START, END)          \
    static inline __attribute__((unused))                                                          \
    type prejni_call_##name(JNIEnv *env, jobject object, prejni_method method, LAST) {             \
        if (!prejni_check_(env, object, method.bits, PREJNI_TYPE_##TYPE)) {                        \
            return (type)0;                                                                        \
        }                                                                                          \
        START;                                                                                     \
        KEEP PREJNI_JNI_(env)->Call##Name##Method##FORM(env, object, PREJNI_ID_(method),           \
                                                        arguments);                                \
        END;                                                                                       \
        GIVE;                                                                                      \
    }                                                                                              \
    static inline __attribute__((unused))                                                          \
    type prejni_call_nonvirtual_##name(JNIEnv *env, jobject object, prejni_method method, LAST) {  \
        if (!prejni_check_(env, object, method.bits, PREJNI_TYPE_##TYPE)) {                        \
            return (type)0;                                                                        \
        }                                                                                          \
        /* The object keeps its class alive, so a weak reference to that needs no pin. */          \
        jclass klass = prejni_row_of_(method.bits)->klass;                                         \
        START;                                                                                     \
        KEEP PREJNI_JNI_(env)->CallNonvirtual##Name##Method##FORM(env, object, klass,              \
                                                                  PREJNI_ID_(method), arguments);  \
        END;                                                                                       \
        GIVE;                                                                                      \
    }                                                                                              \
    static inline __attribute__((unused))                                                          \
    type prejni_call_static_##name(JNIEnv *env, prejni_static_method method, LAST) {               \
        jclass klass = prejni_pin_(env, method.bits, PREJNI_TYPE_##TYPE);                          \
        if (klass == NULL) {                                                                       \
            return (type)0;                                                                        \
        }                                                                                          \
        START;                                                                                     \
        KEEP PREJNI_JNI_(env)->CallStatic##Name##Method##FORM(env, klass, PREJNI_ID_(method),      \
                                                              arguments);                          \
        END;                                                                                       \
        prejni_unpin_(env, method.bits, klass);                                                    \
        GIVE;                                                                                      \
    }

#define PREJNI_START_ARGUMENTS_                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, method)

#define PREJNI_CALLS_(name, type, Name, TYPE, KEEP, GIVE)                                          \
    PREJNI_CALLS_IN_FORM_(name, type, Name, TYPE, KEEP, GIVE, V, ..., PREJNI_START_ARGUMENTS_,     \
                          va_end(arguments))                                                       \
    PREJNI_CALLS_IN_FORM_(name##_a, type, Name, TYPE, KEEP, GIVE, A, const jvalue *arguments, , )

#define PREJNI_VALUE_CALLS_(name, type, Name, TYPE, member)                                        \
    PREJNI_CALLS_(name, type, Name, TYPE, type result =, return result)

/* NOLINTEND(bugprone-macro-parentheses) */

/* ISO C forbids `return (void)0`, which spares a second copy of the calls. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wpedantic"
PREJNI_PRIMITIVES(PREJNI_VALUE_CALLS_)
PREJNI_VALUE_CALLS_(object, jobject, Object, OBJECT, l)
PREJNI_CALLS_(void, void, Void, VOID, , )
#pragma GCC diagnostic pop

PREJNI_API jobject prejni_new(JNIEnv *env, prejni_constructor constructor, ...);
PREJNI_API jobject prejni_new_a(JNIEnv *env, prejni_constructor constructor,
                                const jvalue *arguments);

PREJNI_END_

#endif
