/* The bodies of the calls. */
#ifndef PREJNI_INTERNAL_METHODS_H
#define PREJNI_INTERNAL_METHODS_H

#include <prejni/internal/conversions.h>

#include <stdarg.h>

PREJNI_BEGIN_

/* A whole virtual call, with every check. The inline path then keeps nothing across a call. */
PREJNI_API jvalue prejni_call_checked_A_(JNIEnv *env, jobject object, uint64_t bits,
                                         const jvalue *arguments, prejni_type type);
PREJNI_API jvalue prejni_call_checked_V_(JNIEnv *env, jobject object, uint64_t bits,
                                         va_list arguments, prejni_type type);
PREJNI_API jvalue prejni_convert_and_call_(JNIEnv *env, jobject object, uint64_t bits,
                                           jvalue *values, prejni_type type, const uint8_t *kinds);

PREJNI_END_

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parts of statements */

/* `START` and `END` frame the use of `arguments`; `KEEP`, `PART` and `GIVE` handle a result, if
 * any. */
#define PREJNI_CALLS_IN_FORM_(name, type, Name, TYPE, KEEP, PART, GIVE, FORM, LAST, START, END)    \
    static inline __attribute__((unused))                                                          \
    type prejni_call_##name(JNIEnv *env, jobject object, prejni_method method, LAST) {             \
        jmethodID id = (jmethodID)prejni_ready_method_(object, method.bits, PREJNI_TYPE_##TYPE);   \
        if (PREJNI_LIKELY_(id != NULL)) {                                                          \
            START;                                                                                 \
            KEEP PREJNI_JNI_(env)->Call##Name##Method##FORM(env, object, id, arguments);           \
            END;                                                                                   \
            GIVE;                                                                                  \
        }                                                                                          \
        START;                                                                                     \
        KEEP prejni_call_checked_##FORM##_(env, object, method.bits, arguments,                    \
                                           PREJNI_TYPE_##TYPE) PART;                               \
        END;                                                                                       \
        GIVE;                                                                                      \
    }                                                                                              \
    static inline __attribute__((unused))                                                          \
    type prejni_call_nonvirtual_##name(JNIEnv *env, jobject object, prejni_method method, LAST) {  \
        jmethodID id = (jmethodID)prejni_check_(env, object, method.bits, PREJNI_TYPE_##TYPE);     \
        if (id == NULL) {                                                                          \
            return (type)0;                                                                        \
        }                                                                                          \
        /* The object keeps its class alive, so a weak reference to that needs no pin. */          \
        jclass klass = prejni_row_of_(method.bits)->klass;                                         \
        START;                                                                                     \
        KEEP PREJNI_JNI_(env)->CallNonvirtual##Name##Method##FORM(env, object, klass, id,          \
                                                                  arguments);                      \
        END;                                                                                       \
        GIVE;                                                                                      \
    }                                                                                              \
    static inline __attribute__((unused))                                                          \
    type prejni_call_static_##name(JNIEnv *env, prejni_static_method method, LAST) {               \
        jclass klass;                                                                              \
        jmethodID id = (jmethodID)prejni_ready_static_(method.bits, PREJNI_TYPE_##TYPE, &klass);   \
        if (PREJNI_LIKELY_(id != NULL)) {                                                          \
            START;                                                                                 \
            KEEP PREJNI_JNI_(env)->CallStatic##Name##Method##FORM(env, klass, id, arguments);      \
            END;                                                                                   \
            GIVE;                                                                                  \
        }                                                                                          \
        id = (jmethodID)prejni_use_pinned_(env, method.bits, PREJNI_TYPE_##TYPE, &klass);          \
        if (id == NULL) {                                                                          \
            return (type)0;                                                                        \
        }                                                                                          \
        START;                                                                                     \
        KEEP PREJNI_JNI_(env)->CallStatic##Name##Method##FORM(env, klass, id, arguments);          \
        END;                                                                                       \
        prejni_unpin_(env, method.bits, klass);                                                    \
        GIVE;                                                                                      \
    }

/* PREJNI_CONVERTING_ for the commonest call, whose slow path does not come back. */
#define PREJNI_CONVERTING_VIRTUAL_(name, type, Name, TYPE, KEEP, PART, GIVE)                       \
    PREJNI_INLINE_ type prejni_call_##name##_converted_(JNIEnv *env, jobject object,               \
                                                        prejni_method method, size_t count,        \
                                                        const uint8_t *kinds, jvalue *values) {    \
        const prejni_row_ *row = prejni_row_of_(method.bits);                                      \
        jmethodID id = (jmethodID)prejni_stored_id_(row);                                          \
        if (PREJNI_LIKELY_(id != NULL && object != NULL &&                                         \
                           prejni_type_(method.bits) == PREJNI_TYPE_##TYPE &&                      \
                           prejni_convert_inline_(row, count, kinds, values))) {                   \
            return PREJNI_JNI_(env)->Call##Name##MethodA(env, object, id, values);                 \
        }                                                                                          \
        PREJNI_BIND_AT_LOAD_(call, prejni_convert_and_call_);                                      \
        uint8_t copy[PREJNI_MOST_KINDS_];                                                          \
        KEEP call(env, object, method.bits, values, PREJNI_TYPE_##TYPE,                            \
                  prejni_copy_kinds_(copy, kinds, count)) PART;                                    \
        GIVE;                                                                                      \
    }                                                                                              \
    PREJNI_TEMPLATE_(prejni_call_##name, type,                                                     \
                     (JNIEnv * env, jobject object, prejni_method method), (env, object, method))

#define PREJNI_START_ARGUMENTS_                                                                    \
    va_list arguments;                                                                             \
    va_start(arguments, method)

#define PREJNI_CALLS_(name, type, Name, TYPE, KEEP, PART, GIVE)                                    \
    PREJNI_CALLS_IN_FORM_(name, type, Name, TYPE, KEEP, PART, GIVE, V, ...,                        \
                          PREJNI_START_ARGUMENTS_, va_end(arguments))                              \
    PREJNI_CALLS_IN_FORM_(name##_a, type, Name, TYPE, KEEP, PART, GIVE, A,                         \
                          const jvalue *arguments, , )                                             \
    PREJNI_CONVERTING_VIRTUAL_(name, type, Name, TYPE, KEEP, PART, GIVE)                           \
    PREJNI_CONVERTING_(prejni_call_nonvirtual_##name, type,                                        \
                       (JNIEnv * env, jobject object, prejni_method method),                       \
                       (env, object, method), method)                                              \
    PREJNI_CONVERTING_(prejni_call_static_##name, type,                                            \
                       (JNIEnv * env, prejni_static_method method), (env, method), method)

#define PREJNI_VALUE_CALLS_(name, type, Name, TYPE, member)                                        \
    PREJNI_CALLS_(name, type, Name, TYPE, type result =, .member, return result)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
