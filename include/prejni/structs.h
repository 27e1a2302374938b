/*
 * Moving several primitive fields of one object to or from a C struct.
 *
 *   static const prejni_mapping point_fields[] = {
 *       PREJNI_MAP(&ids.x, struct point, x),
 *       PREJNI_MAP(&ids.y, struct point, y),
 *   };
 *   prejni_write_fields(env, self, point_fields, PREJNI_COUNT(point_fields), &point);
 *
 * With a constant array and count, the compiler turns the call into straight moves.
 */
#ifndef PREJNI_STRUCTS_H
#define PREJNI_STRUCTS_H

#include <prejni/internal/structs.h>
#include <prejni/members.h>

/* Pairs an instance field's slot with a member of a struct. Their types must be the same. */
#define PREJNI_MAP(slot, struct_type, member)                                                      \
    {                                                                                              \
        &(slot)->bits,                                                                             \
            PREJNI_SAME_(PREJNI_KIND_OF_(value, &((struct_type *)0)->member),                      \
                         PREJNI_KIND_OF_(primitive, slot) - PREJNI_KIND_FIELD),                    \
            (uint32_t)offsetof(struct_type, member)                                                \
    }

/*
 * These move all the fields, or none and return false with an exception pending (a null object,
 * an unbound handle). The move is not atomic: Java may see it half done.
 */
PREJNI_INLINE_ bool prejni_read_fields(JNIEnv *env, jobject object, const prejni_mapping *fields,
                                       size_t count, void *record) {
    return PREJNI_LIKELY_(prejni_read_directly_(object, fields, count, record)) ||
           prejni_move_through_jni_(env, object, fields, count, record, false);
}

PREJNI_INLINE_ bool prejni_write_fields(JNIEnv *env, jobject object, const prejni_mapping *fields,
                                        size_t count, const void *record) {
    return PREJNI_LIKELY_(prejni_write_directly_(env, object, fields, count, record)) ||
           prejni_move_through_jni_(env, object, fields, count, (void *)(uintptr_t)record, true);
}

#endif
