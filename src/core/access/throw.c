#include "core/access/throw.h"

#include "core/access/java.h"
#include "support/utf8.h"

#include <errno.h>
#include <string.h>

/* Whether these bytes are U+0000 or a surrogate, as only the modified form has them. */
static bool is_modified(const unsigned char *at, size_t length) {
    return (length == 2 && at[0] == 0xc0 && at[1] == 0x80) ||
           (length == 3 && at[0] == 0xed && (at[1] & 0xc0) == 0x80 && (at[2] & 0xc0) == 0x80);
}

/* The JVM misreads, and may cut, a message with anything but modified UTF-8 in it. */
static void add_for_jvm(pj_text *message, const char *bytes, size_t length) {
    for (size_t i = 0, step; i < length; i += step) {
        const unsigned char *at = (const unsigned char *)bytes + i;
        step = *at < 0xc0 ? 1 : *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
        if (step <= length - i && (pj_is_utf8(bytes + i, step) || is_modified(at, step))) {
            pj_text_add_modified_utf8(message, bytes + i, step);
        } else {
            pj_text_add(message, "\xef\xbf\xbd");
            step = 1;
        }
    }
}

void pj_throw_class(JNIEnv *env, jclass klass, const char *format, va_list arguments) {
    pj_text formatted = {0};
    pj_text message = {0};
    errno = 0;
    pj_text_vformat(&formatted, format, arguments);
    if (!formatted.failed) {
        add_for_jvm(&message, formatted.data, formatted.length);
    } else if (errno == EILSEQ) {
        /* The locale cannot spell a wide string. The format still says what went wrong. */
        add_for_jvm(&message, format, strlen(format));
    } else {
        message.failed = true;
    }
    if (message.failed) {
        pj_throw_no_memory(env);
    } else {
        (*env)->ThrowNew(env, klass, pj_text_string(&message));
    }
    pj_text_free(&formatted);
    pj_text_free(&message);
}

void pj_throw(JNIEnv *env, const char *class_name, const char *format, ...) {
    jclass klass = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, class_name);
    if (klass != NULL) {
        va_list arguments;
        va_start(arguments, format);
        pj_throw_class(env, klass, format, arguments);
        va_end(arguments);
        (*env)->DeleteLocalRef(env, klass);
    }
}

void pj_throw_no_memory(JNIEnv *env) {
    jclass klass =
        (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, "java/lang/OutOfMemoryError");
    if (klass != NULL) {
        (*env)->ThrowNew(env, klass, "prejni: out of native memory");
        (*env)->DeleteLocalRef(env, klass);
    }
}

void pj_suppress_pending(JNIEnv *env, jthrowable earlier) {
    jthrowable later = pj_take_exception(env);
    if (later != NULL) {
        pj_call(env, earlier, "addSuppressed", "(Ljava/lang/Throwable;)V", later);
        (*env)->ExceptionClear(env);
        (*env)->DeleteLocalRef(env, later);
    }
}
