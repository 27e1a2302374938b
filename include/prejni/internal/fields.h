/* The bodies of the field accessors: through JNI, and direct. */
#ifndef PREJNI_INTERNAL_FIELDS_H
#define PREJNI_INTERNAL_FIELDS_H

#include <prejni/internal/gate.h>

PREJNI_BEGIN_

/*
 * A whole access through JNI, with every check; a static field has no `object`. The inline paths
 * end in these, and so keep nothing in registers across a call.
 */
PREJNI_API jvalue prejni_get_checked_(JNIEnv *env, jobject object, uint64_t bits);
PREJNI_API void prejni_set_checked_(JNIEnv *env, jobject object, uint64_t bits, jvalue value);

PREJNI_END_

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */

#define PREJNI_JNI_ACCESSORS_(name, type, Name, TYPE, member)                                      \
    PREJNI_INLINE_ jvalue prejni_##name##_value_(type value) {                                     \
        jvalue wrapped;                                                                            \
        wrapped.j = 0;                                                                             \
        wrapped.member = value;                                                                    \
        return wrapped;                                                                            \
    }                                                                                              \
    PREJNI_INLINE_ type prejni_jni_get_##name##_(JNIEnv *env, jobject object, uint64_t bits) {     \
        if (!PREJNI_LIKELY_(object != NULL)) {                                                     \
            prejni_throw_misuse_(env, bits, PREJNI_TYPE_##TYPE);                                   \
            return 0;                                                                              \
        }                                                                                          \
        jfieldID id = (jfieldID)prejni_stored_id_(prejni_row_of_(bits));                           \
        if (PREJNI_LIKELY_(id != NULL)) {                                                          \
            return PREJNI_JNI_(env)->Get##Name##Field(env, object, id);                            \
        }                                                                                          \
        return prejni_get_checked_(env, object, bits).member;                                      \
    }                                                                                              \
    PREJNI_INLINE_ void prejni_jni_set_##name##_(JNIEnv *env, jobject object, uint64_t bits,       \
                                                 type value) {                                     \
        if (!PREJNI_LIKELY_(object != NULL)) {                                                     \
            prejni_throw_misuse_(env, bits, PREJNI_TYPE_##TYPE);                                   \
            return;                                                                                \
        }                                                                                          \
        jfieldID id = (jfieldID)prejni_stored_id_(prejni_row_of_(bits));                           \
        if (PREJNI_LIKELY_(id != NULL)) {                                                          \
            PREJNI_JNI_(env)->Set##Name##Field(env, object, id, value);                            \
        } else {                                                                                   \
            prejni_set_checked_(env, object, bits, prejni_##name##_value_(value));                 \
        }                                                                                          \
    }                                                                                              \
    PREJNI_INLINE_ type prejni_jni_get_static_##name##_(JNIEnv *env, uint64_t bits) {              \
        jclass klass;                                                                              \
        jfieldID id = (jfieldID)prejni_ready_static_(bits, PREJNI_TYPE_##TYPE, &klass);            \
        if (PREJNI_LIKELY_(id != NULL)) {                                                          \
            return PREJNI_JNI_(env)->GetStatic##Name##Field(env, klass, id);                       \
        }                                                                                          \
        return prejni_get_checked_(env, NULL, bits).member;                                        \
    }                                                                                              \
    PREJNI_INLINE_ void prejni_jni_set_static_##name##_(JNIEnv *env, uint64_t bits, type value) {  \
        jclass klass;                                                                              \
        jfieldID id = (jfieldID)prejni_ready_static_(bits, PREJNI_TYPE_##TYPE, &klass);            \
        if (PREJNI_LIKELY_(id != NULL)) {                                                          \
            PREJNI_JNI_(env)->SetStatic##Name##Field(env, klass, id, value);                       \
        } else {                                                                                   \
            prejni_set_checked_(env, NULL, bits, prejni_##name##_value_(value));                   \
        }                                                                                          \
    }

#define PREJNI_ACCESSORS_(name, type, Name, TYPE, member)                                          \
    PREJNI_INLINE_ type prejni_get_##name(JNIEnv *env, jobject object,                             \
                                          prejni_##name##_field field) {                           \
        ptrdiff_t gate = prejni_gate_offset_;                                                      \
        char *address = prejni_enter_object_(gate, object, field.bits);                            \
        if (address == NULL) {                                                                     \
            return prejni_jni_get_##name##_(env, object, field.bits);                              \
        }                                                                                          \
        type value = PREJNI_FROM_HEAP_(type, address, field.bits);                                 \
        prejni_leave_gate_(gate);                                                                  \
        return value;                                                                              \
    }                                                                                              \
    PREJNI_INLINE_ void prejni_set_##name(JNIEnv *env, jobject object,                             \
                                          prejni_##name##_field field, type value) {               \
        ptrdiff_t gate = prejni_gate_offset_;                                                      \
        char *address = prejni_enter_object_(gate, object, field.bits);                            \
        if (address == NULL) {                                                                     \
            prejni_jni_set_##name##_(env, object, field.bits, value);                              \
            return;                                                                                \
        }                                                                                          \
        PREJNI_IN_HEAP_(type, address, field.bits) = PREJNI_STORED_(type, TYPE, value);            \
        prejni_leave_gate_(gate);                                                                  \
    }                                                                                              \
    PREJNI_INLINE_ type prejni_get_static_##name(JNIEnv *env,                                      \
                                                 prejni_static_##name##_field field) {             \
        ptrdiff_t gate = prejni_gate_offset_;                                                      \
        char *address = NULL;                                                                      \
        if (!prejni_enter_holder_(gate, field.bits, PREJNI_TYPE_##TYPE, &address)) {               \
            return prejni_jni_get_static_##name##_(env, field.bits);                               \
        }                                                                                          \
        type value = PREJNI_FROM_HEAP_(type, address, field.bits);                                 \
        prejni_leave_gate_(gate);                                                                  \
        return value;                                                                              \
    }                                                                                              \
    PREJNI_INLINE_ void prejni_set_static_##name(JNIEnv *env, prejni_static_##name##_field field,  \
                                                 type value) {                                     \
        ptrdiff_t gate = prejni_gate_offset_;                                                      \
        char *address = NULL;                                                                      \
        if (!prejni_enter_holder_(gate, field.bits, PREJNI_TYPE_##TYPE, &address)) {               \
            prejni_jni_set_static_##name##_(env, field.bits, value);                               \
            return;                                                                                \
        }                                                                                          \
        PREJNI_IN_HEAP_(type, address, field.bits) = PREJNI_STORED_(type, TYPE, value);            \
        prejni_leave_gate_(gate);                                                                  \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
