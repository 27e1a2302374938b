/* What a handle's row holds, and the checks that every accessor makes. */
#ifndef PREJNI_INTERNAL_ROWS_H
#define PREJNI_INTERNAL_ROWS_H

#include <prejni/base.h>
#include <prejni/internal/encoding.h>

PREJNI_BEGIN_

/* What a handle's row holds. Inline accessors read it, so the layout is ABI. */
typedef struct {
    void *id;
    /* The class that the table named. Weak if the handle says so. */
    jclass klass;
    union {
        /* A direct static field: its declaring class, held like `klass`. */
        jclass holder;
        /* A primitive constant: the bytes of its jvalue, once `is_cached`. */
        uint64_t value;
        /* A peer: its offset, as Unsafe counts. */
        jlong unsafe_offset;
    } extra;
    uint64_t is_cached;
} prejni_row_;

#define PREJNI_PAGE_BITS_ 10

/* Rows come in pages that never move, so reading one takes no lock. */
PREJNI_API extern prejni_row_ *prejni_pages_[];
/* The first of them, at an address that the linker knows. */
PREJNI_API extern prejni_row_ prejni_first_page_[1 << PREJNI_PAGE_BITS_];

PREJNI_INLINE_ prejni_row_ *prejni_row_of_(uint64_t bits) {
    uint64_t row = (bits & PREJNI_ROW_MASK) >> PREJNI_ROW_SHIFT;
    return &prejni_pages_[row >> PREJNI_PAGE_BITS_][row & ((1 << PREJNI_PAGE_BITS_) - 1)];
}

/*
 * The handle's index in the first page, if it is there and has just these flags and this type. One
 * comparison, prejni_is_first_, then stands for every check of the handle.
 */
PREJNI_INLINE_ uint32_t prejni_first_index_(uint64_t bits, uint64_t flags, prejni_type type) {
    uint64_t expected = flags | (type == PREJNI_TYPE_OBJECT ? PREJNI_OBJECT_BIT : 0) |
                        (uint64_t)type << PREJNI_TYPE_SHIFT;
    return (uint32_t)(bits >> PREJNI_ROW_SHIFT) - (uint32_t)(expected >> PREJNI_ROW_SHIFT);
}

PREJNI_INLINE_ bool prejni_is_first_(uint32_t index) {
    return index < 1 << PREJNI_PAGE_BITS_;
}

PREJNI_INLINE_ prejni_type prejni_type_(uint64_t bits) {
    return (prejni_type)((bits & PREJNI_TYPE_MASK) >> PREJNI_TYPE_SHIFT);
}

PREJNI_INLINE_ void *prejni_id_(uint64_t bits) {
    return bits == 0 ? NULL : prejni_row_of_(bits)->id;
}

PREJNI_API jclass prejni_class_of_(JNIEnv *env, uint64_t bits);

/* Throws for a handle that is unbound or not of `type`, or else for a null object. */
PREJNI_API void prejni_refuse_(JNIEnv *env, uint64_t bits, prejni_type type) __attribute__((cold));

/* Throws for a class that has been unloaded. */
PREJNI_API void prejni_refuse_unloaded_(JNIEnv *env) __attribute__((cold));

/* Whether the handle may be used on `object` as a `type`. If not, an exception is pending. */
PREJNI_INLINE_ bool prejni_check_(JNIEnv *env, jobject object, uint64_t bits, prejni_type type) {
    if (PREJNI_LIKELY_(prejni_type_(bits) == type && object != NULL)) {
        return true;
    }
    prejni_refuse_(env, bits, type);
    return false;
}

/* Like prejni_check_, for an instance field. Gives its row, or NULL. */
PREJNI_INLINE_ const prejni_row_ *prejni_field_row_(JNIEnv *env, jobject object, uint64_t bits,
                                                    prejni_type type) {
    uint32_t index = prejni_first_index_(bits, 0, type);
    if (PREJNI_LIKELY_(prejni_is_first_(index) && object != NULL)) {
        return &prejni_first_page_[index];
    }
    return prejni_check_(env, object, bits, type) ? prejni_row_of_(bits) : NULL;
}

/* The class, kept alive until prejni_unpin_; or NULL with an exception pending. */
PREJNI_INLINE_ jclass prejni_pin_(JNIEnv *env, uint64_t bits, prejni_type type) {
    if (!PREJNI_LIKELY_(prejni_type_(bits) == type)) {
        prejni_refuse_(env, bits, type);
        return NULL;
    }
    if (PREJNI_LIKELY_((bits & PREJNI_WEAK_BIT) == 0)) {
        return prejni_row_of_(bits)->klass;
    }
    jclass klass = prejni_class_of_(env, bits);
    if (klass == NULL) {
        prejni_refuse_unloaded_(env);
    }
    return klass;
}

PREJNI_INLINE_ void prejni_unpin_(JNIEnv *env, uint64_t bits, jclass klass) {
    if (!PREJNI_LIKELY_((bits & PREJNI_WEAK_BIT) == 0)) {
        PREJNI_JNI_(env)->DeleteLocalRef(env, klass);
    }
}

PREJNI_END_

#endif
