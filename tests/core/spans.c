/* Does what Spans.java asks with spans, and says what it saw. */
#include "check.h"

#include <string.h>

enum {
    MOST_SPANS = 6
};

/* The longs that Java gives for each span. */
typedef struct {
    jlong type, offset, length, flags;
} request;

#define SPAN_CASE(name, c_type, Name, TYPE, member)                                                \
    case PREJNI_TYPE_##TYPE:                                                                       \
        *size = sizeof(c_type);                                                                    \
        return prejni_##name##_span(object, asked.offset, asked.length, (unsigned)asked.flags);

static prejni_span make_span(jobject object, request asked, size_t *size) {
    switch (asked.type) {
        PREJNI_PRIMITIVES(SPAN_CASE)
    default:
        *size = 1;
        return prejni_buffer_span(object, asked.offset, asked.length, (unsigned)asked.flags);
    }
}

/*
 * Gives the refused span's index, or -1; and then each span's length and Arrays.hashCode of its
 * bytes. It fills what may be written with ones, and throws `failure` before releasing copies.
 */
NATIVE(void, Spans_use)
(JNIEnv *env, jclass self, jobjectArray objects, jlongArray numbers, jthrowable failure,
 jobject results) {
    (void)self;
    jlong *result = (*env)->GetDirectBufferAddress(env, results);
    jsize count = (*env)->GetArrayLength(env, objects);
    request asked[MOST_SPANS];
    prejni_span spans[MOST_SPANS];
    size_t sizes[MOST_SPANS];
    (*env)->GetLongArrayRegion(env, numbers, 0, 4 * count, (jlong *)asked);
    for (jsize i = 0; i < count; i++) {
        spans[i] = make_span((*env)->GetObjectArrayElement(env, objects, i), asked[i], &sizes[i]);
    }
    bool is_held = prejni_acquire(env, spans, (size_t)count);
    result[0] = -1;
    for (jsize i = 0; i < count; i++) {
        result[0] = spans[i].is_refused ? i : result[0];
        const unsigned char *bytes = spans[i].data;
        if ((bytes != NULL) != is_held) {
            abort();
        }
        uint32_t hash = 1;
        for (size_t at = 0; is_held && at < spans[i].length * sizes[i]; at++) {
            hash = 31U * hash + bytes[at] - (bytes[at] < 128 ? 0U : 256U);
        }
        result[1 + 2 * i] = (jlong)spans[i].length;
        result[2 + 2 * i] = (jint)hash;
    }
    for (jsize i = 0; is_held && i < count; i++) {
        if ((asked[i].flags & PREJNI_WRITE) != 0) {
            memset(spans[i].data, 1, spans[i].length * sizes[i]);
        }
    }
    if (is_held && failure != NULL) {
        (*env)->Throw(env, failure);
    }
    prejni_release(env, spans, (size_t)count);
    prejni_release(env, spans, (size_t)count);
}

#define COPY_CASE(name, c_type, Name, TYPE, member)                                                \
    case PREJNI_TYPE_##TYPE:                                                                       \
        copy = prejni_new_##name##_array(env, span.data, span.length);                             \
        break;

NATIVE(jobject, Spans_copy)(JNIEnv *env, jclass self, jobject array, jint type) {
    (void)self;
    size_t size;
    prejni_span span = make_span(array, (request){type, 0, 0, PREJNI_TO_END}, &size);
    CHECK(prejni_acquire(env, &span, 1));
    CHECK(memcmp((char *)span.data + span.length * size, &(jlong){0}, size) == 0);
    jobject copy = NULL;
    switch (type) {
        PREJNI_PRIMITIVES(COPY_CASE)
    default:
        break;
    }
    prejni_release(env, &span, 1);
    return copy;
}

static size_t as_size(jlong count) {
    return (uint64_t)count < SIZE_MAX ? (size_t)count : SIZE_MAX;
}

NATIVE(jintArray, Spans_zeros)(JNIEnv *env, jclass self, jlong length) {
    (void)self;
    return prejni_new_int_array(env, NULL, as_size(length));
}

NATIVE(jobject, Spans_wrap)(JNIEnv *env, jclass self, jboolean has_memory, jlong size) {
    (void)self;
    static char memory[] = "abc";
    return prejni_new_buffer(env, has_memory ? memory : NULL, as_size(size));
}

NATIVE(jobject, Spans_withoutAddress)(JNIEnv *env, jclass self) {
    (void)self;
    return (*env)->NewDirectByteBuffer(env, NULL, 0);
}

static jfieldID JNICALL find_no_field(JNIEnv *env, jclass klass, const char *name,
                                      const char *descriptor) {
    (void)klass, (void)descriptor;
    (*env)->ThrowNew(env, (*env)->FindClass(env, "java/lang/NoSuchFieldError"), name);
    return NULL;
}

static char other_memory[3];

static void *JNICALL give_memory(JNIEnv *env, jobject buffer) {
    (void)env, (void)buffer;
    return other_memory;
}

static jlong JNICALL read_another_long(JNIEnv *env, jobject object, jfieldID field) {
    (void)env, (void)object, (void)field;
    return 8;
}

/* The first checked buffer, as in a JVM whose buffers lack the usual fields or use them otherwise.
 */
NATIVE(void, Spans_startInAnotherJvm)(JNIEnv *env, jclass self, jboolean has_fields) {
    (void)self;
    prejni_span span =
        prejni_buffer_span(prejni_new_buffer(env, other_memory, 3), 1, 2, PREJNI_WRITE);
    JNIEnv real = *env;
    struct JNINativeInterface_ functions = *real;
    functions.GetFieldID = has_fields ? real->GetFieldID : find_no_field;
    functions.GetLongField = read_another_long;
    functions.GetDirectBufferAddress = give_memory;
    *env = &functions;
    bool is_held = prejni_acquire(env, &span, 1);
    *env = real;
    CHECK(is_held && span.data == other_memory + 1);
    prejni_release(env, &span, 1);
}
