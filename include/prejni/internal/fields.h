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
        jfieldID id =                                                                              \
            (jfieldID)prejni_ready_static_(bits & ~PREJNI_DIRECT_BIT, PREJNI_TYPE_##TYPE, &klass); \
        if (PREJNI_LIKELY_(id != NULL)) {                                                          \
            return PREJNI_JNI_(env)->GetStatic##Name##Field(env, klass, id);                       \
        }                                                                                          \
        return prejni_get_checked_(env, NULL, bits).member;                                        \
    }                                                                                              \
    PREJNI_INLINE_ void prejni_jni_set_static_##name##_(JNIEnv *env, uint64_t bits, type value) {  \
        jclass klass;                                                                              \
        jfieldID id =                                                                              \
            (jfieldID)prejni_ready_static_(bits & ~PREJNI_DIRECT_BIT, PREJNI_TYPE_##TYPE, &klass); \
        if (PREJNI_LIKELY_(id != NULL)) {                                                          \
            PREJNI_JNI_(env)->SetStatic##Name##Field(env, klass, id, value);                       \
        } else {                                                                                   \
            prejni_set_checked_(env, NULL, bits, prejni_##name##_value_(value));                   \
        }                                                                                          \
    }

#define PREJNI_ACCESSORS_(name, type, Name, TYPE, member)                                          \
    PREJNI_INLINE_ bool prejni_write_##name##_(JNIEnv *env, prejni_cell_ cell, uint64_t bits,      \
                                               type value) {                                       \
        prejni_held_ held;                                                                         \
        if (!PREJNI_LIKELY_(prejni_enter_gate_(env, cell, &held))) {                               \
            return false;                                                                          \
        }                                                                                          \
        PREJNI_IN_HEAP_(type, held, bits) = PREJNI_STORED_(type, TYPE, value);                     \
        prejni_leave_gate_(env, held);                                                             \
        return true;                                                                               \
    }                                                                                              \
    PREJNI_INLINE_ type prejni_get_##name(JNIEnv *env, jobject object,                             \
                                          prejni_##name##_field field) {                           \
        type value = 0;                                                                            \
        prejni_cell_ cell = prejni_object_cell_(object, field.bits, prejni_gate_.read_bit);        \
        return PREJNI_LIKELY_(prejni_read_(cell, field.bits, sizeof value, &value))                \
                   ? value                                                                         \
                   : prejni_jni_get_##name##_(env, object, field.bits);                            \
    }                                                                                              \
    PREJNI_INLINE_ void prejni_set_##name(JNIEnv *env, jobject object,                             \
                                          prejni_##name##_field field, type value) {               \
        prejni_cell_ cell = prejni_object_cell_(object, field.bits, prejni_gate_.write_bit);       \
        if (!PREJNI_LIKELY_(prejni_write_##name##_(env, cell, field.bits, value))) {               \
            prejni_jni_set_##name##_(env, object, field.bits, value);                              \
        }                                                                                          \
    }                                                                                              \
    PREJNI_INLINE_ type prejni_get_static_##name(JNIEnv *env,                                      \
                                                 prejni_static_##name##_field field) {             \
        type value = 0;                                                                            \
        prejni_cell_ cell = prejni_holder_cell_(field.bits, PREJNI_TYPE_##TYPE);                   \
        return PREJNI_LIKELY_(prejni_read_(cell, field.bits, sizeof value, &value))                \
                   ? value                                                                         \
                   : prejni_jni_get_static_##name##_(env, field.bits);                             \
    }                                                                                              \
    PREJNI_INLINE_ void prejni_set_static_##name(JNIEnv *env, prejni_static_##name##_field field,  \
                                                 type value) {                                     \
        prejni_cell_ cell = prejni_holder_cell_(field.bits, PREJNI_TYPE_##TYPE);                   \
        if (!PREJNI_LIKELY_(prejni_write_##name##_(env, cell, field.bits, value))) {               \
            prejni_jni_set_static_##name##_(env, field.bits, value);                               \
        }                                                                                          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
