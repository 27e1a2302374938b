/* Native memory for Java: allocation, views and copies. Java has checked every size. */
#include "binding.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

PJ_NATIVE(jlong, allocate, jlong size, jint alignment) {
    void *memory = NULL;
    size_t least = alignment == 0 ? _Alignof(max_align_t) : (size_t)alignment;
    if (posix_memalign(&memory, least, size == 0 ? 1 : (size_t)size) != 0) {
        prejni_throw(env, pj_ids.out_of_memory, "no room for %lld bytes of host memory",
                     (long long)size);
    }
    return PJ_WORD(memory);
}

PJ_NATIVE(void, free, jlong address) {
    free(PJ_POINTER(address));
}

PJ_NATIVE(jobject, wrap, jlong address, jint size) {
    return (*env)->NewDirectByteBuffer(env, PJ_POINTER(address), size);
}

PJ_NATIVE(jlong, address, jobject buffer) {
    return prejni_get_long(env, buffer, pj_ids.buffer_address);
}

PJ_NATIVE(jobject, arrayOfBuffer, jobject buffer) {
    return prejni_call_object(env, buffer, pj_ids.buffer_base);
}

PJ_NATIVE(jobject, arrayOfSegment, jobject segment) {
    return prejni_call_object(env, segment, pj_ids.segment_base);
}

PJ_NATIVE(void, keepArenaOpen, jobject scope, jboolean acquire) {
    prejni_call_void(env, scope, acquire ? pj_ids.acquire_scope : pj_ids.release_scope);
}

PJ_NATIVE(jint, length, jlong text) {
    return (jint)strnlen(PJ_POINTER(text), INT32_MAX);
}

/* The critical section spans the copy alone, never a call into a driver. */
PJ_NATIVE(void, copy, jarray array, jlong offset, jlong address, jlong size, jboolean to_array) {
    if (array == NULL) {
        memcpy(PJ_POINTER(address), PJ_POINTER(offset), (size_t)size);
        return;
    }
    char *elements = (*env)->GetPrimitiveArrayCritical(env, array, NULL);
    if (elements == NULL) {
        if (!(*env)->ExceptionCheck(env)) {
            prejni_throw(env, pj_ids.out_of_memory, "no room to copy an array");
        }
        return;
    }
    if (to_array) {
        memcpy(elements + offset, PJ_POINTER(address), (size_t)size);
    } else {
        memcpy(PJ_POINTER(address), elements + offset, (size_t)size);
    }
    (*env)->ReleasePrimitiveArrayCritical(env, array, elements, to_array ? 0 : JNI_ABORT);
}
