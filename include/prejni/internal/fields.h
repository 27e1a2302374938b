/* The bodies of the field accessors: through JNI, and direct. */
#ifndef PREJNI_INTERNAL_FIELDS_H
#define PREJNI_INTERNAL_FIELDS_H

#include <prejni/internal/gate.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */

#define PREJNI_JNI_ACCESSORS_(name, type, Name, TYPE, member)                                      \
    PREJNI_INLINE_ type prejni_jni_get_##name##_(JNIEnv *env, jobject object, uint64_t bits) {     \
        const prejni_row_ *row = prejni_field_row_(env, object, bits, PREJNI_TYPE_##TYPE);         \
        if (row == NULL) {                                                                         \
            return 0;                                                                              \
        }                                                                                          \
        return PREJNI_JNI_(env)->Get##Name##Field(env, object, (jfieldID)row->id);                 \
    }                                                                                              \
    PREJNI_INLINE_ void prejni_jni_set_##name##_(JNIEnv *env, jobject object, uint64_t bits,       \
                                                 type value) {                                     \
        const prejni_row_ *row = prejni_field_row_(env, object, bits, PREJNI_TYPE_##TYPE);         \
        if (row != NULL) {                                                                         \
            PREJNI_JNI_(env)->Set##Name##Field(env, object, (jfieldID)row->id, value);             \
        }                                                                                          \
    }                                                                                              \
    PREJNI_INLINE_ type prejni_jni_get_static_##name##_(JNIEnv *env, uint64_t bits) {              \
        uint32_t index = prejni_first_index_(bits, PREJNI_STATIC_BIT, PREJNI_TYPE_##TYPE);         \
        if (PREJNI_LIKELY_(prejni_is_first_(index))) {                                             \
            const prejni_row_ *row = &prejni_first_page_[index];                                   \
            return PREJNI_JNI_(env)->GetStatic##Name##Field(env, row->klass, (jfieldID)row->id);   \
        }                                                                                          \
        jclass klass = prejni_pin_(env, bits, PREJNI_TYPE_##TYPE);                                 \
        if (klass == NULL) {                                                                       \
            return 0;                                                                              \
        }                                                                                          \
        jfieldID id = (jfieldID)prejni_row_of_(bits)->id;                                          \
        type value = PREJNI_JNI_(env)->GetStatic##Name##Field(env, klass, id);                     \
        prejni_unpin_(env, bits, klass);                                                           \
        return value;                                                                              \
    }                                                                                              \
    PREJNI_INLINE_ void prejni_jni_set_static_##name##_(JNIEnv *env, uint64_t bits, type value) {  \
        uint32_t index = prejni_first_index_(bits, PREJNI_STATIC_BIT, PREJNI_TYPE_##TYPE);         \
        if (PREJNI_LIKELY_(prejni_is_first_(index))) {                                             \
            const prejni_row_ *row = &prejni_first_page_[index];                                   \
            PREJNI_JNI_(env)->SetStatic##Name##Field(env, row->klass, (jfieldID)row->id, value);   \
            return;                                                                                \
        }                                                                                          \
        jclass klass = prejni_pin_(env, bits, PREJNI_TYPE_##TYPE);                                 \
        if (klass != NULL) {                                                                       \
            jfieldID id = (jfieldID)prejni_row_of_(bits)->id;                                      \
            PREJNI_JNI_(env)->SetStatic##Name##Field(env, klass, id, value);                       \
            prejni_unpin_(env, bits, klass);                                                       \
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
