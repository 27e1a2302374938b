/* The body of prejni_read_fields and prejni_write_fields. */
#ifndef PREJNI_INTERNAL_STRUCTS_H
#define PREJNI_INTERNAL_STRUCTS_H

#include <prejni/internal/gate.h>
#include <prejni/internal/kinds.h>

typedef struct {
    const uint64_t *handle;
    uint32_t type;
    uint32_t offset;
} prejni_mapping;

#define PREJNI_SAME_(a, b) ((uint32_t)sizeof(char[(a) == (b) ? (int)(a) : -1]))
#define PREJNI_GROUP_value_                                                                        \
    PREJNI_CASE_(value, jboolean, PREJNI_TYPE_BOOLEAN)                                             \
    PREJNI_CASE_(value, jbyte, PREJNI_TYPE_BYTE)                                                   \
    PREJNI_CASE_(value, jchar, PREJNI_TYPE_CHAR)                                                   \
    PREJNI_CASE_(value, jshort, PREJNI_TYPE_SHORT)                                                 \
    PREJNI_CASE_(value, jint, PREJNI_TYPE_INT)                                                     \
    PREJNI_CASE_(value, jlong, PREJNI_TYPE_LONG)                                                   \
    PREJNI_CASE_(value, jfloat, PREJNI_TYPE_FLOAT)                                                 \
    PREJNI_CASE_(value, jdouble, PREJNI_TYPE_DOUBLE)

#ifdef __cplusplus
extern "C++" {
PREJNI_GROUP_value_
}
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define PREJNI_WRITE_CASE_(name, type, Name, TYPE, member)                                         \
    case PREJNI_TYPE_##TYPE: {                                                                     \
        type value;                                                                                \
        __builtin_memcpy(&value, in_record, sizeof value);                                         \
        PREJNI_IN_HEAP_(type, held, *fields[i].handle) = PREJNI_STORED_(type, TYPE, value);        \
        break;                                                                                     \
    }

#define PREJNI_SIZE_CASE_(name, type, Name, TYPE, member)                                          \
    case PREJNI_TYPE_##TYPE:                                                                       \
        return sizeof(type);

#define PREJNI_JNI_MOVE_CASE_(name, type, Name, TYPE, member)                                      \
    case PREJNI_TYPE_##TYPE: {                                                                     \
        type value;                                                                                \
        if (to_object) {                                                                           \
            __builtin_memcpy(&value, in_record, sizeof value);                                     \
            PREJNI_JNI_(env)->Set##Name##Field(env, object, id, value);                            \
        } else {                                                                                   \
            value = PREJNI_JNI_(env)->Get##Name##Field(env, object, id);                           \
            __builtin_memcpy(in_record, &value, sizeof value);                                     \
        }                                                                                          \
        break;                                                                                     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* GCC cannot always see which cases a mapping rules out, and would warn of their sizes. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Warray-bounds"
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#endif

PREJNI_INLINE_ bool prejni_move_through_jni_(JNIEnv *env, jobject object,
                                             const prejni_mapping *fields, size_t count,
                                             void *record, bool to_object) {
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        if (prejni_check_(env, object, *fields[i].handle, (prejni_type)fields[i].type) == NULL) {
            return false;
        }
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        char *in_record = (char *)record + fields[i].offset;
        /* The first use of an instance field always stores its ID. */
        jfieldID id = (jfieldID)prejni_stored_id_(prejni_row_of_(*fields[i].handle));
        switch (fields[i].type) {
            PREJNI_PRIMITIVES(PREJNI_JNI_MOVE_CASE_)
        default:
            break;
        }
    }
    return true;
}

PREJNI_INLINE_ size_t prejni_size_of_(uint32_t type) {
    switch (type) {
        PREJNI_PRIMITIVES(PREJNI_SIZE_CASE_) /* NOLINT(bugprone-branch-clone): sizes repeat */
    default:
        return 0;
    }
}

/* Has the direct bit if all the handles do. */
PREJNI_INLINE_ uint64_t prejni_shared_bits_(const prejni_mapping *fields, size_t count) {
    uint64_t shared = count == 0 ? 0 : PREJNI_DIRECT_BIT;
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        shared &= *fields[i].handle;
    }
    return shared;
}

PREJNI_INLINE_ size_t prejni_size_at_(const prejni_mapping *fields, size_t count, size_t index) {
    return index < count ? prejni_size_of_(fields[index].type) : 0;
}

PREJNI_INLINE_ uint64_t prejni_offset_at_(const prejni_mapping *fields, size_t count,
                                          size_t index) {
    return index < count ? *fields[index].handle & PREJNI_OFFSET_MASK : 0;
}

PREJNI_INLINE_ void prejni_store_at_(const prejni_mapping *fields, size_t count, size_t index,
                                     void *record, uint64_t bytes) {
    if (index < count) {
        __builtin_memcpy((char *)record + fields[index].offset, &bytes,
                         prejni_size_of_(fields[index].type));
    }
}

/* Reads the four fields from `first` on, or as many as there are. A loop would hide their sizes. */
PREJNI_INLINE_ bool prejni_read_group_(prejni_cell_ cell, const prejni_mapping *fields,
                                       size_t count, size_t first, void *record) {
    if (first >= count) {
        return true;
    }
    uint64_t at[4] = {
        prejni_offset_at_(fields, count, first), prejni_offset_at_(fields, count, first + 1),
        prejni_offset_at_(fields, count, first + 2), prejni_offset_at_(fields, count, first + 3)};
    if (!PREJNI_LIKELY_(prejni_read_four_(cell, at, prejni_size_at_(fields, count, first),
                                          prejni_size_at_(fields, count, first + 1),
                                          prejni_size_at_(fields, count, first + 2),
                                          prejni_size_at_(fields, count, first + 3)))) {
        return false;
    }
    prejni_store_at_(fields, count, first, record, at[0]);
    prejni_store_at_(fields, count, first + 1, record, at[1]);
    prejni_store_at_(fields, count, first + 2, record, at[2]);
    prejni_store_at_(fields, count, first + 3, record, at[3]);
    return true;
}

/* False for JNI, perhaps after some of the fields. */
PREJNI_INLINE_ bool prejni_read_directly_(jobject object, const prejni_mapping *fields,
                                          size_t count, void *record) {
    prejni_cell_ cell =
        prejni_object_cell_(object, prejni_shared_bits_(fields, count), prejni_gate_.read_bit);
    bool is_read = cell != NULL;
    size_t next = 0;
    if (PREJNI_LIKELY_(is_read) && __builtin_constant_p(count) &&
        __builtin_constant_p(fields[0].type)) {
        is_read = prejni_read_group_(cell, fields, count, 0, record) &&
                  prejni_read_group_(cell, fields, count, 4, record) &&
                  prejni_read_group_(cell, fields, count, 8, record) &&
                  prejni_read_group_(cell, fields, count, 12, record);
        next = 16;
    }
    for (; is_read && next < count; next++) {
        is_read = prejni_read_(cell, *fields[next].handle, prejni_size_of_(fields[next].type),
                               (char *)record + fields[next].offset);
    }
    return is_read;
}

/* False for JNI. */
PREJNI_INLINE_ bool prejni_write_directly_(JNIEnv *env, jobject object,
                                           const prejni_mapping *fields, size_t count,
                                           const void *record) {
    prejni_held_ held;
    if (!PREJNI_LIKELY_(
            prejni_hold_object_(env, object, prejni_shared_bits_(fields, count), &held))) {
        return false;
    }
#pragma GCC unroll 16
    for (size_t i = 0; i < count; i++) {
        const char *in_record = (const char *)record + fields[i].offset;
        switch (fields[i].type) {
            PREJNI_PRIMITIVES(PREJNI_WRITE_CASE_)
        default:
            break;
        }
    }
    prejni_leave_gate_(env, held);
    return true;
}

#pragma GCC diagnostic pop

#endif
