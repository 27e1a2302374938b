/* A span and its flags. spans.h has the functions. */
#ifndef PREJNI_SPAN_TYPES_H
#define PREJNI_SPAN_TYPES_H

#include <prejni/base.h>
#include <prejni/types.h>

/* C only reads the elements. */
#define PREJNI_READ 0U
/* C may also change them. Java has the changes by the end of prejni_release. */
#define PREJNI_WRITE 1U
/*
 * For an array: its own elements, in a critical region. Until prejni_release the thread must not
 * block, nor call JNI or prejni. Otherwise C gets a copy of the range, followed by a zero element.
 */
#define PREJNI_CRITICAL 2U
/* The range goes from the offset to the end, and the length that was given plays no part. */
#define PREJNI_TO_END 4U
/* A refusal throws nothing, for a native method that returns error codes. */
#define PREJNI_QUIET 8U
/*
 * Java has checked the range's end, and that a buffer may be used so; JNI is not asked again. Null,
 * negative numbers and a heap buffer are still refused. Copies and PREJNI_TO_END ignore it.
 */
#define PREJNI_UNCHECKED 16U

typedef struct {
    /* The range's first element. It is not NULL while the span is held, even if that is empty. */
    void *data;
    /* In elements. It lasts past prejni_release. */
    size_t length;
    /* Whether prejni_acquire failed on this span's object or range. */
    bool is_refused;

    /* The elements' prejni_type; PREJNI_TYPE_OBJECT for a buffer. */
    uint8_t type_;
    uint8_t element_size_;
    unsigned flags_;
    jobject object_;
    jlong offset_, length_;
    /* The critical region that this span must end, and the index of the span whose region it uses.
     */
    void *region_;
    size_t owner_;
} prejni_span;

#endif
