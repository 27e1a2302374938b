/* Walking an Object[] of arguments, as a Java varargs method passes it. */
#ifndef PREJNI_ARGUMENTS_H
#define PREJNI_ARGUMENTS_H

#include <prejni/base.h>
#include <prejni/types.h>

PREJNI_BEGIN_

typedef enum {
    PREJNI_ARGUMENT_NULL,
    /* A Boolean, Byte, Character, Short, Integer, Long, Float or Double. */
    PREJNI_ARGUMENT_BOXED,
    PREJNI_ARGUMENT_ARRAY,
    PREJNI_ARGUMENT_OBJECT
} prejni_argument_kind;

typedef struct {
    jsize index;
    prejni_argument_kind kind;
    /* Of the boxed value or the array's elements; otherwise PREJNI_TYPE_OBJECT. */
    prejni_type type;
    /* An array's length. */
    jsize length;
    /* The boxed value; or, in `l`, a local reference that is deleted when the visitor returns. */
    jvalue value;
} prejni_argument;

/* Returns whether to go on. One that leaves an exception pending must return false. */
typedef bool prejni_argument_visitor(JNIEnv *env, const prejni_argument *argument, void *data);

/*
 * Hands every element to the visitor, in order; an element may be read before the visitor has seen
 * earlier ones. Returns PREJNI_STOPPED if the visitor returned false, and PREJNI_EXCEPTION with a
 * NullPointerException pending for a null array.
 */
PREJNI_API prejni_status prejni_walk_arguments(JNIEnv *env, jobjectArray arguments,
                                               prejni_argument_visitor *visitor, void *data);

PREJNI_END_

#endif
