/* What a handle's row holds, and the checks that every accessor makes. */
#ifndef PREJNI_INTERNAL_ROWS_H
#define PREJNI_INTERNAL_ROWS_H

#include <prejni/base.h>
#include <prejni/internal/encoding.h>

PREJNI_BEGIN_

typedef struct {
    /* A 32-bit integer has the right low bits for the type if it, plus `bias`, is at most `most`.
     */
    uint32_t most;
    uint16_t bias;
    /* A prejni_type. */
    uint8_t type;
    uint8_t count;
} prejni_parameter_;

typedef struct {
    /*
     * The JNI ID; for a class handle, anything but NULL. It stays NULL while a use has more to do
     * (prejni_first_use_), and is stored last, with release order. Row 0 never gets one.
     */
    void *id;
    /* The class that the table named. Weak if the handle says so. */
    jclass klass;
    union {
        /* A direct static field: its declaring class, held like `klass`. */
        jclass holder;
        /* A primitive constant: the bytes of its jvalue, once there is an `id`. */
        uint64_t value __attribute__((aligned(8)));
        /* A peer: its offset, as Unsafe counts, once there is an `id`. */
        jlong unsafe_offset;
        /* A method or constructor: its parameters, after an entry whose `count` counts them. */
        const prejni_parameter_ *parameters;
    } extra;
    /* What the first use looks up; NULL if binding has left it nothing to do. */
    struct prejni_deferred_ *deferred;
} prejni_row_;

#define PREJNI_PAGE_BITS_ 10
#define PREJNI_PAGE_ROWS_ (1U << PREJNI_PAGE_BITS_)

/* Rows come in pages that never move, so reading one takes no lock. */
PREJNI_API extern prejni_row_ *prejni_pages_[];
/* The first of them, at an address that the linker knows. */
PREJNI_API extern prejni_row_ prejni_first_page_[PREJNI_PAGE_ROWS_];

/* It counts in bytes, which spares the first page's path a shift. */
PREJNI_INLINE_ prejni_row_ *prejni_row_of_(uint64_t bits) {
    if (sizeof(void *) < sizeof bits) {
        /* There a row's size is no power of two. */
        uint32_t index = (uint32_t)((bits & PREJNI_ROW_MASK) >> PREJNI_ROW_SHIFT);
        return index < PREJNI_PAGE_ROWS_
                   ? &prejni_first_page_[index]
                   : &prejni_pages_[index / PREJNI_PAGE_ROWS_][index % PREJNI_PAGE_ROWS_];
    }
    const uint64_t row_unit = (UINT64_C(1) << PREJNI_ROW_SHIFT) / sizeof(prejni_row_);
    const uint32_t in_page = (uint32_t)(sizeof prejni_first_page_ - sizeof(prejni_row_));
    const uint32_t of_page = (uint32_t)(PREJNI_ROW_MASK / row_unit) & ~in_page;
    uint32_t offset = (uint32_t)(bits / row_unit);
    if (PREJNI_LIKELY_((offset & of_page) == 0)) {
        return (prejni_row_ *)(void *)((char *)prejni_first_page_ + (offset & in_page));
    }
    prejni_row_ *page =
        prejni_pages_[(bits & PREJNI_ROW_MASK) >> (PREJNI_ROW_SHIFT + PREJNI_PAGE_BITS_)];
    return (prejni_row_ *)(void *)((char *)page + (offset & in_page));
}

/*
 * The handle's index in the first page, if it is there and has just these flags and this type. One
 * comparison with PREJNI_PAGE_ROWS_ then stands for every check of the handle.
 */
PREJNI_INLINE_ uint32_t prejni_first_index_(uint64_t bits, uint64_t flags, prejni_type type) {
    uint64_t expected = flags | (type == PREJNI_TYPE_OBJECT ? PREJNI_OBJECT_BIT : 0) |
                        (uint64_t)type << PREJNI_TYPE_SHIFT;
    return (uint32_t)(bits >> PREJNI_ROW_SHIFT) - (uint32_t)(expected >> PREJNI_ROW_SHIFT);
}

PREJNI_INLINE_ prejni_type prejni_type_(uint64_t bits) {
    return (prejni_type)((bits & PREJNI_TYPE_MASK) >> PREJNI_TYPE_SHIFT);
}

/* Acquire: whoever sees the ID sees `extra`, and what the class's initialiser has written. */
PREJNI_INLINE_ void *prejni_stored_id_(const prejni_row_ *row) {
    return __atomic_load_n(&row->id, __ATOMIC_ACQUIRE);
}

/*
 * Initialises the class and gives the ID; or NULL with an exception pending. One that was pending
 * before stays in its place.
 */
PREJNI_API void *prejni_first_use_(JNIEnv *env, uint64_t bits) __attribute__((cold));

/* Likewise on any thread; gives NULL and throws nothing if the handle is unbound or unloaded. */
PREJNI_API void *prejni_first_use_anywhere_(uint64_t bits) __attribute__((cold));

/* Throws for a handle that is unbound or not of `type`, or else for a null object. */
PREJNI_API void prejni_throw_misuse_(JNIEnv *env, uint64_t bits, prejni_type type)
    __attribute__((cold));

PREJNI_API jclass prejni_class_of_(JNIEnv *env, uint64_t bits);

/* A local reference to the class of a bound handle, or NULL with an exception pending. */
PREJNI_API jclass prejni_pin_weak_(JNIEnv *env, uint64_t bits);

PREJNI_INLINE_ void *prejni_id_(uint64_t bits) {
    void *id = prejni_stored_id_(prejni_row_of_(bits));
    return PREJNI_LIKELY_(id != NULL) ? id : prejni_first_use_anywhere_(bits);
}

/* The ID, or NULL with an exception pending. */
PREJNI_INLINE_ void *prejni_use_(JNIEnv *env, uint64_t bits) {
    void *id = prejni_stored_id_(prejni_row_of_(bits));
    return PREJNI_LIKELY_(id != NULL) ? id : prejni_first_use_(env, bits);
}

/* Likewise, for an instance member that must be of `type`. */
PREJNI_INLINE_ void *prejni_check_(JNIEnv *env, jobject object, uint64_t bits, prejni_type type) {
    if (PREJNI_LIKELY_(prejni_type_(bits) == type && object != NULL)) {
        return prejni_use_(env, bits);
    }
    prejni_throw_misuse_(env, bits, type);
    return NULL;
}

/* The class, kept alive until prejni_unpin_; or NULL with an exception pending. */
PREJNI_INLINE_ jclass prejni_pin_(JNIEnv *env, uint64_t bits, prejni_type type) {
    if (!PREJNI_LIKELY_(prejni_type_(bits) == type)) {
        prejni_throw_misuse_(env, bits, type);
        return NULL;
    }
    return PREJNI_LIKELY_((bits & PREJNI_WEAK_BIT) == 0) ? prejni_row_of_(bits)->klass
                                                         : prejni_pin_weak_(env, bits);
}

PREJNI_INLINE_ void prejni_unpin_(JNIEnv *env, uint64_t bits, jclass klass) {
    if (!PREJNI_LIKELY_((bits & PREJNI_WEAK_BIT) == 0)) {
        PREJNI_JNI_(env)->DeleteLocalRef(env, klass);
    }
}

/* prejni_pin_ and prejni_use_, both or neither: for what JNI reaches through a class. */
PREJNI_INLINE_ void *prejni_use_pinned_(JNIEnv *env, uint64_t bits, prejni_type type,
                                        jclass *klass) {
    *klass = prejni_pin_(env, bits, type);
    if (*klass == NULL) {
        return NULL;
    }
    void *id = prejni_use_(env, bits);
    if (id == NULL) {
        prejni_unpin_(env, bits, *klass);
    }
    return id;
}

/* The ID of an instance method, if it is in the first page, has been used, and has an object. */
PREJNI_INLINE_ void *prejni_ready_method_(jobject object, uint64_t bits, prejni_type type) {
    uint32_t index = prejni_first_index_(bits & ~PREJNI_WEAK_BIT, 0, type);
    return PREJNI_LIKELY_(index < PREJNI_PAGE_ROWS_ && object != NULL)
               ? prejni_stored_id_(&prejni_first_page_[index])
               : NULL;
}

/* A static member's ID and class, if it is in the first page, has been used, and needs no pin. */
PREJNI_INLINE_ void *prejni_ready_static_(uint64_t bits, prejni_type type, jclass *klass) {
    uint32_t index = prejni_first_index_(bits, PREJNI_STATIC_BIT, type);
    if (!PREJNI_LIKELY_(index < PREJNI_PAGE_ROWS_)) {
        return NULL;
    }
    *klass = prejni_first_page_[index].klass;
    return prejni_stored_id_(&prejni_first_page_[index]);
}

PREJNI_API jvalue prejni_read_constant_(JNIEnv *env, uint64_t bits) __attribute__((cold));

PREJNI_INLINE_ jvalue prejni_constant_(JNIEnv *env, uint64_t bits) {
    const prejni_row_ *row = prejni_row_of_(bits);
    if (!PREJNI_LIKELY_(prejni_stored_id_(row) != NULL)) {
        return prejni_read_constant_(env, bits);
    }
    uint64_t bytes = __atomic_load_n(&row->extra.value, __ATOMIC_RELAXED);
    jvalue value;
    __builtin_memcpy(&value, &bytes, sizeof value);
    return value;
}

PREJNI_END_

#endif
