/* Native memory for Java: allocation, views and copies. Java has checked every size. */
#include "binding.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Mirrors Staging.HUGE_PAGE. */
enum {
    HUGE_PAGE = 2 << 20
};

PJ_NATIVE(jlong, allocate, jlong size, jint alignment) {
    void *memory = NULL;
    size_t least = alignment == 0 ? _Alignof(max_align_t) : (size_t)alignment;
    if (posix_memalign(&memory, least, size == 0 ? 1 : (size_t)size) != 0) {
        prejni_throw(env, pj_ids.out_of_memory, "no room for %lld bytes of host memory",
                     (long long)size);
    } else if (alignment >= HUGE_PAGE) {
        /* Only advice. It saves most of the page faults of the first use. */
        madvise(memory, (size_t)size, MADV_HUGEPAGE);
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

PJ_NATIVE(void, copy, jlong from, jlong to, jlong size) {
    memcpy(PJ_POINTER(to), PJ_POINTER(from), (size_t)size);
}
