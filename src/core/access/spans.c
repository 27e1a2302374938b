/* Copies of arrays, direct buffers, and the refusals of the inline steps. */
#include <prejni/spans.h>

#include "core/access/java.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* Set once and kept: the classes are the JDK's own, so they hold nothing alive. */
static struct {
    _Atomic(jmethodID) is_read_only;
    _Atomic(jclass) byte_buffer;
    /* Only buffers of this class are asked whether they are read-only, since a call is slow. */
    _Atomic(jclass) read_only;
    /*
     * The class of direct ByteBuffers and its two fields; NULL if this JVM keeps them otherwise.
     * Each of JNI's functions for buffers tests the class again, which is most of what they cost.
     */
    _Atomic(jclass) direct;
    _Atomic(jfieldID) address, capacity;
} nio;

/* What an empty buffer points to if it has no address. */
static char no_bytes;

/* Sets `nio.direct` if the fields of `sample` are as it was made. False with an exception pending.
 */
static bool find_buffer_fields(JNIEnv *env, jobject sample) {
    jclass direct = (*env)->GetObjectClass(env, sample);
    jfieldID address = (*env)->GetFieldID(env, direct, "address", "J");
    jfieldID capacity = address == NULL ? NULL : (*env)->GetFieldID(env, direct, "capacity", "I");
    if (capacity == NULL) {
        return pj_clear_exception_if(env, "java/lang/NoSuchFieldError", NULL);
    }
    if ((char *)(intptr_t)(*env)->GetLongField(env, sample, address) != &no_bytes ||
        (*env)->GetIntField(env, sample, capacity) != 1) {
        return true;
    }
    nio.address = address;
    nio.capacity = capacity;
    return pj_keep_global(env, &nio.direct, direct);
}

/* Sets `nio.read_only` last. False with an exception pending. */
static bool find_buffer_classes(JNIEnv *env) {
    if ((*env)->PushLocalFrame(env, 8) != JNI_OK) {
        return false;
    }
    jclass byte_buffer = (*env)->FindClass(env, "java/nio/ByteBuffer");
    jmethodID is_read_only =
        byte_buffer == NULL ? NULL : (*env)->GetMethodID(env, byte_buffer, "isReadOnly", "()Z");
    bool is_found = is_read_only != NULL && pj_keep_global(env, &nio.byte_buffer, byte_buffer);
    if (is_found) {
        nio.is_read_only = is_read_only;
        jobject sample = prejni_new_buffer(env, &no_bytes, 1);
        jobject view = pj_call(env, sample, "asReadOnlyBuffer", "()Ljava/nio/ByteBuffer;").l;
        is_found = view != NULL && find_buffer_fields(env, sample) &&
                   pj_keep_global(env, &nio.read_only, (*env)->GetObjectClass(env, view));
    }
    (*env)->PopLocalFrame(env, NULL);
    return is_found;
}

/* Marks the span, and returns whether to throw. */
static bool mark_refused(prejni_span *span) {
    span->is_refused = true;
    return !prejni_span_has_(span, PREJNI_QUIET);
}

void prejni_refuse_span_(JNIEnv *env, prejni_span *span, jlong size) {
    const char *what = span->type_ == PREJNI_TYPE_OBJECT ? "buffer" : "array";
    if (!mark_refused(span)) {
        return;
    }
    if (span->object_ == NULL) {
        pj_throw(env, PJ_NULL_POINTER, "the %s is null", what);
    } else if (prejni_span_has_(span, PREJNI_TO_END)) {
        pj_throw(env, "java/lang/IndexOutOfBoundsException",
                 "offset %" PRId64 " is outside the %s, whose size is %" PRId64,
                 (int64_t)span->offset_, what, (int64_t)size);
    } else {
        pj_throw(env, "java/lang/IndexOutOfBoundsException",
                 "offset %" PRId64 " and length %" PRId64
                 " are outside the %s, whose size is %" PRId64,
                 (int64_t)span->offset_, (int64_t)span->length_, what, (int64_t)size);
    }
}

void prejni_throw_no_critical_(JNIEnv *env) {
    pj_throw_no_memory(env);
}

/* Gives the capacity, or -1 for what is not a direct ByteBuffer. */
static jlong read_direct_buffer(JNIEnv *env, jobject buffer, char **address) {
    jclass direct = nio.direct;
    if (direct != NULL && (*env)->IsInstanceOf(env, buffer, direct)) {
        *address = (char *)(intptr_t)(*env)->GetLongField(env, buffer, nio.address);
        return (*env)->GetIntField(env, buffer, nio.capacity);
    }
    *address = (*env)->GetDirectBufferAddress(env, buffer);
    return (*env)->IsInstanceOf(env, buffer, nio.byte_buffer)
               ? (*env)->GetDirectBufferCapacity(env, buffer)
               : -1;
}

static bool refuse_buffer(JNIEnv *env, prejni_span *span, const char *fault) {
    if (mark_refused(span)) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "the buffer is %s", fault);
    }
    return false;
}

/* False if the buffer is refused, or with an exception pending. */
static bool check_buffer_span(JNIEnv *env, prejni_span *span, char **address) {
    if (nio.read_only == NULL && !find_buffer_classes(env)) {
        return false;
    }
    jlong capacity = read_direct_buffer(env, span->object_, address);
    if (capacity < 0 || (*address == NULL && capacity > 0)) {
        return refuse_buffer(env, span, "not a direct ByteBuffer");
    }
    if (prejni_span_has_(span, PREJNI_WRITE) &&
        (*env)->IsInstanceOf(env, span->object_, nio.read_only)) {
        bool is_read_only = (*env)->CallBooleanMethodA(env, span->object_, nio.is_read_only, NULL);
        if ((*env)->ExceptionCheck(env)) {
            return false;
        }
        if (is_read_only) {
            return refuse_buffer(env, span, "read-only");
        }
    }
    if (!prejni_take_range_(span, capacity)) {
        prejni_refuse_span_(env, span, capacity);
        return false;
    }
    return true;
}

static bool open_buffer_span(JNIEnv *env, prejni_span *span) {
    char *address = prejni_is_unchecked_(span) && prejni_take_range_(span, INT32_MAX)
                        ? (*env)->GetDirectBufferAddress(env, span->object_)
                        : NULL;
    if (address == NULL && !check_buffer_span(env, span, &address)) {
        return false;
    }
    span->data = address == NULL ? &no_bytes : address + span->offset_;
    return true;
}

#define GET_REGION_CASE(name, c_type, Name, TYPE, member)                                          \
    case PREJNI_TYPE_##TYPE:                                                                       \
        (*env)->Get##Name##ArrayRegion(env, span->object_, start, length, span->data);             \
        break;

static bool open_copy_span(JNIEnv *env, prejni_span *span) {
    jsize size = (*env)->GetArrayLength(env, span->object_);
    if (!prejni_take_range_(span, size)) {
        prejni_refuse_span_(env, span, size);
        return false;
    }
    uint64_t bytes = (uint64_t)span->length * span->element_size_;
    span->data = bytes > PTRDIFF_MAX ? NULL : malloc((size_t)bytes + span->element_size_);
    if (span->data == NULL) {
        pj_throw_no_memory(env);
        return false;
    }
    memset((char *)span->data + bytes, 0, span->element_size_);
    jsize start = (jsize)span->offset_;
    jsize length = (jsize)span->length;
    switch (span->type_) {
        PREJNI_PRIMITIVES(GET_REGION_CASE)
    default:
        break;
    }
    return true;
}

bool prejni_open_span_(JNIEnv *env, prejni_span *span) {
    if (span->object_ == NULL) {
        prejni_refuse_span_(env, span, 0);
        return false;
    }
    return span->type_ == PREJNI_TYPE_OBJECT ? open_buffer_span(env, span)
                                             : open_copy_span(env, span);
}

#define SET_REGION_CASE(name, c_type, Name, TYPE, member)                                          \
    case PREJNI_TYPE_##TYPE:                                                                       \
        (*env)->Set##Name##ArrayRegion(env, array, start, length, elements);                       \
        break;

static void store_elements(JNIEnv *env, jarray array, prejni_type type, jsize start, jsize length,
                           const void *elements) {
    switch (type) {
        PREJNI_PRIMITIVES(SET_REGION_CASE)
    default:
        break;
    }
}

void prejni_close_copy_(JNIEnv *env, const prejni_span *span) {
    if (prejni_span_has_(span, PREJNI_WRITE)) {
        jthrowable pending = pj_take_exception(env);
        store_elements(env, span->object_, span->type_, (jsize)span->offset_, (jsize)span->length,
                       span->data);
        pj_restore_exception(env, pending);
    }
    free(span->data);
}

#define NEW_ARRAY_CASE(name, c_type, Name, TYPE, member)                                           \
    case PREJNI_TYPE_##TYPE:                                                                       \
        array = (*env)->New##Name##Array(env, (jsize)length);                                      \
        break;

jarray prejni_new_primitives_(JNIEnv *env, prejni_type type, const void *elements, size_t length) {
    if (length > INT32_MAX) {
        pj_throw(env, "java/lang/OutOfMemoryError", "%zu elements are too many for an array",
                 length);
        return NULL;
    }
    jarray array = NULL;
    switch (type) {
        PREJNI_PRIMITIVES(NEW_ARRAY_CASE)
    default:
        break;
    }
    if (array != NULL && elements != NULL) {
        store_elements(env, array, type, 0, (jsize)length, elements);
    }
    return array;
}

jobject prejni_new_buffer(JNIEnv *env, void *data, size_t size) {
    if (size > INT32_MAX || (data == NULL && size > 0)) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "a buffer cannot have %zu bytes%s", size,
                 data == NULL ? " at NULL" : "");
        return NULL;
    }
    jobject buffer = (*env)->NewDirectByteBuffer(env, data == NULL ? &no_bytes : data, (jlong)size);
    if (buffer == NULL) {
        pj_throw(env, "java/lang/UnsupportedOperationException", "this JVM has no direct buffers");
    }
    return buffer;
}
