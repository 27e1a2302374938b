/* The bodies of the field accessors: through JNI, and direct. */
#ifndef PREJNI_INTERNAL_FIELDS_H
#define PREJNI_INTERNAL_FIELDS_H

#include <prejni/internal/gate.h>

/* A static field's ID and class, if it is in the first page, has been used, and needs no pin. */
PREJNI_INLINE_ jfieldID prejni_lasting_static_(uint64_t bits, jclass *klass) {
    const uint32_t excluded = (uint32_t)((PREJNI_WEAK_BIT | PREJNI_ROW_MASK) >> PREJNI_ROW_SHIFT) &
                              ~(PREJNI_PAGE_ROWS_ - 1);
    uint32_t row = (uint32_t)(bits >> PREJNI_ROW_SHIFT);
    if (!PREJNI_LIKELY_((row & excluded) == 0)) {
        return NULL;
    }
    *klass = prejni_first_page_[row % PREJNI_PAGE_ROWS_].klass;
    return (jfieldID)prejni_stored_id_(&prejni_first_page_[row % PREJNI_PAGE_ROWS_]);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */

#define PREJNI_JNI_ACCESSORS_(name, type, Name, TYPE, member)                                      \
    PREJNI_INLINE_ type prejni_jni_get_##name##_(JNIEnv *env, jobject object, uint64_t bits) {     \
        jfieldID id = prejni_use_field_(env, object, bits);                                        \
        if (id == NULL) {                                                                          \
            return 0;                                                                              \
        }                                                                                          \
        return PREJNI_JNI_(env)->Get##Name##Field(env, object, id);                                \
    }                                                                                              \
    PREJNI_INLINE_ void prejni_jni_set_##name##_(JNIEnv *env, jobject object, uint64_t bits,       \
                                                 type value) {                                     \
        jfieldID id = prejni_use_field_(env, object, bits);                                        \
        if (id != NULL) {                                                                          \
            PREJNI_JNI_(env)->Set##Name##Field(env, object, id, value);                            \
        }                                                                                          \
    }                                                                                              \
    PREJNI_INLINE_ type prejni_jni_get_static_##name##_(JNIEnv *env, uint64_t bits) {              \
        jclass klass;                                                                              \
        jfieldID id = prejni_lasting_static_(bits, &klass);                                        \
        if (PREJNI_LIKELY_(id != NULL)) {                                                          \
            return PREJNI_JNI_(env)->GetStatic##Name##Field(env, klass, id);                       \
        }                                                                                          \
        id = (jfieldID)prejni_use_pinned_(env, bits, PREJNI_TYPE_##TYPE, &klass);                  \
        if (id == NULL) {                                                                          \
            return 0;                                                                              \
        }                                                                                          \
        type value = PREJNI_JNI_(env)->GetStatic##Name##Field(env, klass, id);                     \
        prejni_unpin_(env, bits, klass);                                                           \
        return value;                                                                              \
    }                                                                                              \
    PREJNI_INLINE_ void prejni_jni_set_static_##name##_(JNIEnv *env, uint64_t bits, type value) {  \
        jclass klass;                                                                              \
        jfieldID id = prejni_lasting_static_(bits, &klass);                                        \
        if (PREJNI_LIKELY_(id != NULL)) {                                                          \
            PREJNI_JNI_(env)->SetStatic##Name##Field(env, klass, id, value);                       \
            return;                                                                                \
        }                                                                                          \
        id = (jfieldID)prejni_use_pinned_(env, bits, PREJNI_TYPE_##TYPE, &klass);                  \
        if (id != NULL) {                                                                          \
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
