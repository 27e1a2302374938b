#include <prejni/constants.h>

#include "core/access/java.h"
#include "core/access/unsafe.h"

#include <string.h>

#define READ_CASE(name, type, Name, TYPE, member)                                                  \
    case PREJNI_TYPE_##TYPE:                                                                       \
        value.member = (*env)->GetStatic##Name##Field(env, klass, row->id);                        \
        break;

static uint64_t read_bytes(JNIEnv *env, jclass klass, uint64_t bits) {
    const prejni_row_ *row = prejni_row_of_(bits);
    jvalue value;
    memset(&value, 0, sizeof value);
    switch (prejni_type_(bits)) {
        PREJNI_PRIMITIVES(READ_CASE)
    default:
        break;
    }
    uint64_t bytes;
    memcpy(&bytes, &value, sizeof bytes);
    return bytes;
}

static jvalue read_and_cache(JNIEnv *env, uint64_t bits) {
    jvalue value = {.j = 0};
    jclass klass = prejni_pin_(env, bits, bits == 0 ? PREJNI_TYPE_LONG : prejni_type_(bits));
    if (klass == NULL) {
        return value;
    }
    /* A final field that is not 0 has been assigned. A 0 counts only if read after the end of the
     * declaring class's initialiser. */
    uint64_t bytes = read_bytes(env, klass, bits);
    bool is_final = bytes != 0;
    if (!is_final) {
        is_final = pj_unsafe_is_assigned(env, klass, prejni_row_of_(bits)->id);
        bytes = read_bytes(env, klass, bits);
    }
    if (is_final) {
        prejni_row_ *row = prejni_row_of_(bits);
        __atomic_store_n(&row->extra.value, bytes, __ATOMIC_RELAXED);
        __atomic_store_n(&row->is_cached, 1, __ATOMIC_RELEASE);
    }
    prejni_unpin_(env, bits, klass);
    memcpy(&value, &bytes, sizeof value);
    return value;
}

/* A read that is cached leaves a pending exception alone, so the first one must too. */
jvalue prejni_read_constant_(JNIEnv *env, uint64_t bits) {
    jthrowable pending = pj_take_exception(env);
    jvalue value = read_and_cache(env, bits);
    pj_restore_exception(env, pending);
    return value;
}
