/*
 * Arrays: lengths, regions, elements, critical sections and new arrays. A long copy holds up a
 * safepoint, just as it does in the VM.
 */
#include "copy.h"
#include "direct.h"
#include "hotspot/jni_handles.h"
#include "hotspot/pinning.h"
#include "hotspot/tlab.h"

#include <stdlib.h>

/* Written only by pj_replace_arrays. */
typedef struct {
    pj_klass klass;
    size_t header_size;
} array_type;
static struct { array_type Boolean, Byte, Char, Short, Int, Long, Float, Double; } types;

static jsize JNICALL get_length(JNIEnv *env, jarray array) {
    if (PJ_LIKELY(array != NULL && pj_enter_heap(env))) {
        pj_oop object = pj_peek(array);
        if (PJ_LIKELY(object != 0)) {
            jsize length = pj_array_length(object);
            pj_leave_vm(env);
            return length;
        }
        pj_leave_vm(env);
    }
    return pj_vm_functions.GetArrayLength(env, array);
}

/* Enters the heap and returns the array if it has this range. Otherwise the VM has to go on. */
PJ_INLINE pj_oop enter_range(JNIEnv *env, jarray array, jsize start, jsize length) {
    if (PJ_LIKELY(array != NULL && (start | length) >= 0 && pj_enter_heap(env))) {
        pj_oop object = pj_peek(array);
        if (PJ_LIKELY(object != 0 && start <= pj_array_length(object) - length)) {
            return object;
        }
        pj_leave_vm(env);
    }
    return 0;
}

/* Apart, so that the short copies need no stack frame. */
static __attribute__((noinline)) void copy_long_and_leave(JNIEnv *env, void *to, const void *from,
                                                          size_t size) {
    memmove(to, from, size);
    pj_leave_vm(env);
}

PJ_INLINE void copy_and_leave(JNIEnv *env, void *to, const void *from, size_t size) {
    if (size > PJ_SHORT_COPY) {
        copy_long_and_leave(env, to, from, size);
    } else {
        pj_copy_short(to, from, size);
        pj_leave_vm(env);
    }
}

/* The VM has a special pointer for an empty array. NULL if the VM has to go on. */
PJ_INLINE void *get_elements(JNIEnv *env, jarray array, size_t header_size, size_t element_size) {
    pj_oop object = enter_range(env, array, 0, 1);
    if (PJ_UNLIKELY(object == 0)) {
        return NULL;
    }
    size_t size = (size_t)pj_array_length(object) * element_size;
    void *copy = malloc(size);
    if (PJ_LIKELY(copy != NULL)) {
        pj_copy(copy, (const void *)(object + header_size), size);
    }
    pj_leave_vm(env);
    return copy;
}

PJ_INLINE bool release_elements(JNIEnv *env, jarray array, size_t header_size, size_t element_size,
                                void *copy, jint mode) {
    pj_oop object = enter_range(env, array, 0, 1);
    if (PJ_UNLIKELY(object == 0)) {
        return false;
    }
    if (mode == 0 || mode == JNI_COMMIT) {
        pj_copy((void *)(object + header_size), copy,
                (size_t)pj_array_length(object) * element_size);
    }
    pj_leave_vm(env);
    if (mode == 0 || mode == JNI_ABORT) {
        free(copy);
    }
    return true;
}

static jarray new_array(JNIEnv *env, pj_klass klass, jsize length) {
    jobject result = NULL;
    if (PJ_LIKELY(length >= 0 && pj_enter_vm(env))) {
        bool has_room = pj_has_free_handle(pj_active_handles(env));
        pj_leave_with(env, has_room ? pj_new_array(env, klass, length, true) : 0, &result);
    }
    return result;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define DEFINE_FUNCTIONS(name, type, Type, TYPE, member)                                           \
    static void JNICALL get_##type##_region(JNIEnv *env, type##Array array, jsize start,           \
                                            jsize length, type *buffer) {                          \
        pj_oop object = enter_range(env, array, start, length);                                    \
        if (PJ_UNLIKELY(object == 0)) {                                                            \
            pj_vm_functions.Get##Type##ArrayRegion(env, array, start, length, buffer);             \
            return;                                                                                \
        }                                                                                          \
        copy_and_leave(env, buffer, (type *)(object + types.Type.header_size) + start,             \
                       (size_t)length * sizeof(type));                                             \
    }                                                                                              \
                                                                                                   \
    static void JNICALL set_##type##_region(JNIEnv *env, type##Array array, jsize start,           \
                                            jsize length, const type *buffer) {                    \
        pj_oop object = enter_range(env, array, start, length);                                    \
        if (PJ_UNLIKELY(object == 0)) {                                                            \
            pj_vm_functions.Set##Type##ArrayRegion(env, array, start, length, buffer);             \
            return;                                                                                \
        }                                                                                          \
        copy_and_leave(env, (type *)(object + types.Type.header_size) + start, buffer,             \
                       (size_t)length * sizeof(type));                                             \
    }                                                                                              \
                                                                                                   \
    static type *JNICALL get_##type##_elements(JNIEnv *env, type##Array array,                     \
                                               jboolean *is_copy) {                                \
        type *copy = get_elements(env, array, types.Type.header_size, sizeof(type));               \
        if (PJ_UNLIKELY(copy == NULL)) {                                                           \
            return pj_vm_functions.Get##Type##ArrayElements(env, array, is_copy);                  \
        }                                                                                          \
        if (is_copy != NULL) {                                                                     \
            *is_copy = JNI_TRUE;                                                                   \
        }                                                                                          \
        return copy;                                                                               \
    }                                                                                              \
                                                                                                   \
    static void JNICALL release_##type##_elements(JNIEnv *env, type##Array array, type *copy,      \
                                                  jint mode) {                                     \
        if (!release_elements(env, array, types.Type.header_size, sizeof(type), copy, mode)) {     \
            pj_vm_functions.Release##Type##ArrayElements(env, array, copy, mode);                  \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static type##Array JNICALL new_##type##_array(JNIEnv *env, jsize length) {                     \
        jarray array = new_array(env, types.Type.klass, length);                                   \
        return PJ_LIKELY(array != NULL) ? array : pj_vm_functions.New##Type##Array(env, length);   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

PREJNI_PRIMITIVES(DEFINE_FUNCTIONS)

static jobject JNICALL get_element(JNIEnv *env, jobjectArray array, jsize index) {
    pj_oop object = ((uintptr_t)array & PJ_WEAK_TAG) != 0 ? 0 : enter_range(env, array, index, 1);
    if (PJ_LIKELY(object != 0)) {
        pj_oop value;
        jobject result;
        if (PJ_UNLIKELY(!pj_load_oop(pj_element_address(object, index), &value))) {
            pj_leave_vm(env);
        } else if (pj_leave_with(env, value, &result)) {
            return result;
        }
    }
    return pj_vm_functions.GetObjectArrayElement(env, array, index);
}

/* The VM makes the array's class, and initialises the element's, the first time. */
static jobjectArray JNICALL new_object_array(JNIEnv *env, jsize length, jclass element,
                                             jobject initial) {
    if (PJ_LIKELY(length >= 0 && element != NULL && initial == NULL && pj_enter_vm(env))) {
        pj_oop mirror = pj_resolve(element);
        pj_klass klass = mirror == 0 ? 0 : pj_klass_of_mirror(mirror);
        bool is_ready = klass != 0 && pj_layout_helper(klass) > 0 &&
                        pj_klass_is_initialised(klass) &&
                        pj_has_free_handle(pj_active_handles(env));
        pj_klass array_klass =
            is_ready ? PJ_AT(volatile pj_klass, klass, pj_layout.klass.array_klasses) : 0;
        jobject result;
        pj_leave_with(env, array_klass == 0 ? 0 : pj_new_array(env, array_klass, length, true),
                      &result);
        if (PJ_LIKELY(result != NULL)) {
            return result;
        }
    }
    return pj_vm_functions.NewObjectArray(env, length, element, initial);
}

static void *JNICALL get_critical(JNIEnv *env, jarray array, jboolean *is_copy) {
    if (PJ_LIKELY(array != NULL && pj_enter_vm(env))) {
        pj_oop object = pj_resolve(array);
        int32_t helper = object == 0 ? 0 : pj_layout_helper(pj_klass_of_oop(object));
        bool is_pinned = pj_is_type_array(helper) && pj_change_pin(env, object, 1);
        pj_leave_vm(env);
        if (PJ_LIKELY(is_pinned)) {
            if (is_copy != NULL) {
                *is_copy = JNI_FALSE;
            }
            return (void *)(object + pj_array_header_size(helper));
        }
    }
    return pj_pin_in_vm(env, &pj_vm_functions, array, is_copy);
}

static void JNICALL release_critical(JNIEnv *env, jarray array, void *elements, jint mode) {
    if (PJ_LIKELY(array != NULL && pj_enter_vm(env))) {
        pj_oop object = pj_peek(array);
        bool is_unpinned = object != 0 && pj_change_pin(env, object, -1);
        pj_leave_vm(env);
        if (PJ_LIKELY(is_unpinned)) {
            return;
        }
    }
    pj_vm_functions.ReleasePrimitiveArrayCritical(env, array, elements, mode);
}

/* Takes over the sample. The VM never unloads these classes. */
static bool learn_type(JNIEnv *env, jarray sample, array_type *type) {
    jclass klass = sample == NULL ? NULL : pj_vm_functions.GetObjectClass(env, sample);
    if (klass != NULL) {
        type->klass = pj_klass_of(env, klass);
        type->header_size = pj_array_header_size(pj_layout_helper(type->klass));
    }
    pj_vm_functions.DeleteLocalRef(env, klass);
    pj_vm_functions.DeleteLocalRef(env, sample);
    return klass != NULL;
}

#define REPLACE_FUNCTIONS(name, type, Type, TYPE, member)                                          \
    if (!learn_type(env, pj_vm_functions.New##Type##Array(env, 0), &types.Type)) {                 \
        return;                                                                                    \
    }                                                                                              \
    PJ_REPLACE(table, Get##Type##ArrayRegion, get_##type##_region);                                \
    PJ_REPLACE(table, Set##Type##ArrayRegion, set_##type##_region);                                \
    PJ_REPLACE_PAIR(table, Type##ArrayElements, get_##type##_elements, release_##type##_elements,  \
                    features.shares_malloc);                                                       \
    if (features.has_tlabs) {                                                                      \
        PJ_REPLACE(table, New##Type##Array, new_##type##_array);                                   \
    }

/* NOLINTNEXTLINE(readability-function-cognitive-complexity): the same lines for each type */
void pj_replace_arrays(jvmtiEnv *jvmti, JNIEnv *env, jniNativeInterface *table,
                       pj_direct_features features) {
    PJ_REPLACE(table, GetArrayLength, get_length);
    PJ_REPLACE(table, GetObjectArrayElement, get_element);
    if (features.has_tlabs) {
        PJ_REPLACE(table, NewObjectArray, new_object_array);
    }
    PJ_REPLACE_PAIR(table, PrimitiveArrayCritical, get_critical, release_critical,
                    pj_pinning_start(jvmti, env, &pj_vm_functions));
    PREJNI_PRIMITIVES(REPLACE_FUNCTIONS)
}
