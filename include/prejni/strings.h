/* Strings to and from ordinary UTF-8, in place of JNI's modified form. */
#ifndef PREJNI_STRINGS_H
#define PREJNI_STRINGS_H

#include <prejni/base.h>

PREJNI_BEGIN_

/*
 * A copy of the string, followed by a NUL that `*length` does not count; `length` may be NULL.
 * U+0000 becomes a zero byte, and half a surrogate pair U+FFFD. Gives NULL and a length of 0 with
 * an exception pending, which for a null string is NullPointerException.
 */
PREJNI_API char *prejni_to_utf8(JNIEnv *env, jstring string, size_t *length);

/* Frees what prejni_to_utf8 gave, or NULL. Any thread may call it, as a C library's destructor. */
PREJNI_API void prejni_free_utf8(void *utf8);

/* As a length: the text ends at its first NUL. */
#define PREJNI_NUL_TERMINATED SIZE_MAX

/*
 * A new local reference; or NULL with an exception pending. Bytes that are not UTF-8 become U+FFFD,
 * as in `new String(bytes, UTF_8)`, and more than 2^31 - 1 bytes throw OutOfMemoryError. A NULL
 * `utf8` gives NULL and no exception.
 */
PREJNI_API jstring prejni_new_string(JNIEnv *env, const char *utf8, size_t length);

PREJNI_END_

#endif
