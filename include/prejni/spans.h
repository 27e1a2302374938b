/*
 * A range of a primitive array or of a direct ByteBuffer, as a pointer and a length. For T in the
 * eight primitives:
 *
 *   prejni_span prejni_T_span(jTArray array, jlong offset, jlong length, unsigned flags)
 *   jTArray prejni_new_T_array(JNIEnv *, const void *elements, size_t length)
 *
 * Offsets and lengths count elements. As in JNI, the array must be one of T. A new array is a local
 * reference, filled with zeros if `elements` is NULL; or NULL with an exception pending.
 */
#ifndef PREJNI_SPANS_H
#define PREJNI_SPANS_H

#include <prejni/internal/spans.h>

PREJNI_BEGIN_

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define PREJNI_ARRAY_FUNCTIONS_(name, type, Name, TYPE, member)                                    \
    PREJNI_INLINE_ prejni_span prejni_##name##_span(type##Array array, jlong offset, jlong length, \
                                                    unsigned flags) {                              \
        return prejni_span_(array, PREJNI_TYPE_##TYPE, sizeof(type), offset, length, flags);       \
    }                                                                                              \
    PREJNI_INLINE_ type##Array prejni_new_##name##_array(JNIEnv *env, const void *elements,        \
                                                         size_t length) {                          \
        return (type##Array)prejni_new_primitives_(env, PREJNI_TYPE_##TYPE, elements, length);     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
PREJNI_PRIMITIVES(PREJNI_ARRAY_FUNCTIONS_)

/* The buffer's own memory. The range lies in its capacity; its position and limit play no part. */
PREJNI_INLINE_ prejni_span prejni_buffer_span(jobject buffer, jlong offset, jlong length,
                                              unsigned flags) {
    return prejni_span_(buffer, PREJNI_TYPE_OBJECT, 1, offset, length, flags & ~PREJNI_CRITICAL);
}

/*
 * Sets `data` and `length` in all the spans, or in none. Every check comes before the first
 * critical region, so spans that are needed together belong in one call.
 *
 * If it gives false, nothing is held, and an exception is pending unless the span that `is_refused`
 * has PREJNI_QUIET: NullPointerException, IndexOutOfBoundsException, IllegalArgumentException for a
 * buffer that is not a direct ByteBuffer or cannot be written, or else OutOfMemoryError.
 */
PREJNI_INLINE_ bool prejni_acquire(JNIEnv *env, prejni_span *spans, size_t count) {
    if (PREJNI_LIKELY_(prejni_check_spans_(env, spans, count))) {
        if (PREJNI_LIKELY_(prejni_enter_criticals_(env, spans, count))) {
            return true;
        }
        prejni_release_spans_(env, spans, count, 0);
        prejni_throw_no_critical_(env);
    } else {
        prejni_release_spans_(env, spans, count, 0);
    }
    return false;
}

/*
 * Stores what was written and lets go, on the thread that acquired, before the native method
 * returns. An exception may be pending. It does nothing for spans that hold nothing.
 */
PREJNI_INLINE_ void prejni_release(JNIEnv *env, prejni_span *spans, size_t count) {
    prejni_release_spans_(env, spans, count, PREJNI_WRITE);
}

/*
 * A direct ByteBuffer over memory that stays the caller's; or NULL with an exception pending, which
 * is IllegalArgumentException for more than 2^31 - 1 bytes, or for bytes at NULL.
 */
PREJNI_API jobject prejni_new_buffer(JNIEnv *env, void *data, size_t size);

PREJNI_END_

#endif
