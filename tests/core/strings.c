/* Carries bytes between Strings.java and the string functions. */
#include "check.h"

#include <string.h>

NATIVE(jbyteArray, Strings_encode)(JNIEnv *env, jclass self, jstring string) {
    (void)self;
    size_t length = 1;
    char *utf8 = prejni_to_utf8(env, string, &length);
    if (utf8 == NULL) {
        if (length != 0) {
            abort();
        }
        return NULL;
    }
    char *again = prejni_to_utf8(env, string, NULL);
    CHECK(utf8[length] == '\0' && again != NULL && memcmp(utf8, again, length + 1) == 0);
    jbyteArray bytes = prejni_new_byte_array(env, utf8, length);
    prejni_free_utf8(again);
    prejni_free_utf8(utf8);
    return bytes;
}

/* A `length` of -1 is PREJNI_NUL_TERMINATED. */
NATIVE(jstring, Strings_decode)(JNIEnv *env, jclass self, jbyteArray bytes, jlong length) {
    (void)self;
    prejni_span span = prejni_byte_span(bytes, 0, 0, PREJNI_TO_END | PREJNI_QUIET);
    CHECK(prejni_acquire(env, &span, 1) == (bytes != NULL));
    jstring string = prejni_new_string(env, span.data, (size_t)length);
    prejni_release(env, &span, 1);
    return string;
}
