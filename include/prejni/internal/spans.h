/*
 * The steps of prejni_acquire and prejni_release. With a constant count and flags, critical spans
 * compile to the JNI calls alone. The library is only ever given a copy of a span: once the
 * address of the caller's has escaped, the compiler must read its flags again after each call.
 */
#ifndef PREJNI_INTERNAL_SPANS_H
#define PREJNI_INTERNAL_SPANS_H

#include <prejni/span_types.h>

PREJNI_BEGIN_

/* Checks a buffer or an array that is to be copied, and sets `data` and `length`. */
PREJNI_API bool prejni_open_span_(JNIEnv *env, prejni_span *span);

/* Frees an array's copy, after storing it if the span has PREJNI_WRITE. */
PREJNI_API void prejni_close_copy_(JNIEnv *env, const prejni_span *span);

/* For a null object or a bad range. `size` is the array's length or the buffer's capacity. */
PREJNI_API void prejni_refuse_span_(JNIEnv *env, prejni_span *span, jlong size)
    __attribute__((cold));

PREJNI_API void prejni_throw_no_critical_(JNIEnv *env) __attribute__((cold));

PREJNI_API jarray prejni_new_primitives_(JNIEnv *env, prejni_type type, const void *elements,
                                         size_t length);

PREJNI_INLINE_ prejni_span prejni_span_(jobject object, prejni_type type, size_t element_size,
                                        jlong offset, jlong length, unsigned flags) {
    prejni_span span = {NULL,  0,      false,  (uint8_t)type, (uint8_t)element_size,
                        flags, object, offset, length,        NULL,
                        0};
    return span;
}

/* Member by member: assigning the struct would make the compiler keep the original in memory. */
PREJNI_INLINE_ prejni_span prejni_copy_span_(const prejni_span *span) {
    prejni_span copy = prejni_span_(span->object_, (prejni_type)span->type_, span->element_size_,
                                    span->offset_, span->length_, span->flags_);
    copy.data = span->data;
    copy.length = span->length;
    return copy;
}

PREJNI_INLINE_ bool prejni_span_has_(const prejni_span *span, unsigned flags) {
    return (span->flags_ & flags) == flags;
}

PREJNI_INLINE_ bool prejni_is_unchecked_(const prejni_span *span) {
    return prejni_span_has_(span, PREJNI_UNCHECKED) && !prejni_span_has_(span, PREJNI_TO_END);
}

/* Sets `length` if there is an object, and the range lies within `size`. */
PREJNI_INLINE_ bool prejni_take_range_(prejni_span *span, jlong size) {
    if (span->object_ == NULL || (uint64_t)span->offset_ > (uint64_t)size) {
        return false;
    }
    jlong rest = size - span->offset_;
    jlong length = prejni_span_has_(span, PREJNI_TO_END) ? rest : span->length_;
    if ((uint64_t)length > (uint64_t)rest) {
        return false;
    }
    span->length = (size_t)length;
    return true;
}

PREJNI_INLINE_ bool prejni_check_span_(JNIEnv *env, prejni_span *span) {
    if (!prejni_span_has_(span, PREJNI_CRITICAL)) {
        prejni_span copy = prejni_copy_span_(span);
        bool is_open = prejni_open_span_(env, &copy);
        span->data = copy.data;
        span->length = copy.length;
        span->is_refused = copy.is_refused;
        return is_open;
    }
    if (PREJNI_LIKELY_(prejni_is_unchecked_(span) && prejni_take_range_(span, INT32_MAX))) {
        return true;
    }
    jarray array = (jarray)span->object_;
    jlong size = array == NULL ? 0 : PREJNI_JNI_(env)->GetArrayLength(env, array);
    if (PREJNI_LIKELY_(prejni_take_range_(span, size))) {
        return true;
    }
    prejni_span refused = prejni_copy_span_(span);
    prejni_refuse_span_(env, &refused, size);
    span->is_refused = true;
    return false;
}

/*
 * A JVM may hand out a copy of the whole array as a critical region, and -Xcheck:jni does. Of two
 * such copies, storing one would undo what was written in the other, so writers share a region.
 */
PREJNI_INLINE_ size_t prejni_first_writer_(JNIEnv *env, const prejni_span *spans, size_t index) {
    const unsigned writer = PREJNI_CRITICAL | PREJNI_WRITE;
    if (prejni_span_has_(&spans[index], writer)) {
#pragma GCC unroll 4
        for (size_t i = 0; i < index; i++) {
            if (prejni_span_has_(&spans[i], writer) &&
                PREJNI_JNI_(env)->IsSameObject(env, spans[i].object_, spans[index].object_)) {
                return i;
            }
        }
    }
    return index;
}

/* All that may call JNI or throw. */
PREJNI_INLINE_ bool prejni_check_spans_(JNIEnv *env, prejni_span *spans, size_t count) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        spans[i].is_refused = false;
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        if (!PREJNI_LIKELY_(prejni_check_span_(env, &spans[i]))) {
            return false;
        }
        spans[i].owner_ = prejni_first_writer_(env, spans, i);
    }
    return true;
}

PREJNI_INLINE_ bool prejni_enter_criticals_(JNIEnv *env, prejni_span *spans, size_t count) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        prejni_span *span = &spans[i];
        if (prejni_span_has_(span, PREJNI_CRITICAL)) {
            if (span->owner_ == i) {
                span->region_ =
                    PREJNI_JNI_(env)->GetPrimitiveArrayCritical(env, (jarray)span->object_, NULL);
            }
            char *region = (char *)spans[span->owner_].region_;
            if (!PREJNI_LIKELY_(region != NULL)) {
                return false;
            }
            span->data = region + (size_t)span->offset_ * span->element_size_;
        }
    }
    return true;
}

/* `storing` is PREJNI_WRITE, or 0 to store nothing. Critical regions end first. */
PREJNI_INLINE_ void prejni_release_spans_(JNIEnv *env, prejni_span *spans, size_t count,
                                          unsigned storing) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        prejni_span *span = &spans[count - 1 - i];
        if (span->region_ != NULL) {
            PREJNI_JNI_(env)->ReleasePrimitiveArrayCritical(
                env, (jarray)span->object_, span->region_,
                (span->flags_ & storing) != 0 ? 0 : JNI_ABORT);
            span->region_ = NULL;
        }
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        prejni_span *span = &spans[i];
        if (!prejni_span_has_(span, PREJNI_CRITICAL) && span->type_ != PREJNI_TYPE_OBJECT &&
            span->data != NULL) {
            prejni_span copy = prejni_copy_span_(span);
            copy.flags_ &= storing;
            prejni_close_copy_(env, &copy);
        }
        span->data = NULL;
    }
}

PREJNI_END_

#endif
