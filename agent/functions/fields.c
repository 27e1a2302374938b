/*
 * Fields. The VM's getters of primitive instance fields are generated code that never enters it,
 * so they stay. So do stores of references, which need each collector's barriers. The VM treats a
 * volatile field like any other, and so do these.
 */
#include "direct.h"
#include "hotspot/jni_handles.h"

/* As the VM stores it: of a boolean, the lowest bit. */
#define STORED(type, value)                                                                        \
    _Generic((value), jboolean : (type)((jboolean)(value)&1), default : (value))

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define DEFINE_ACCESSORS(name, type, Type, TYPE, member)                                           \
    static void JNICALL set_##type(JNIEnv *env, jobject object, jfieldID field, type value) {      \
        if (PJ_LIKELY(object != NULL && pj_enter_heap(env))) {                                     \
            pj_oop holder = pj_peek(object);                                                       \
            if (PJ_LIKELY(holder != 0)) {                                                          \
                PJ_AT(volatile type, holder, pj_instance_offset(field)) = STORED(type, value);     \
                pj_leave_vm(env);                                                                  \
                return;                                                                            \
            }                                                                                      \
            pj_leave_vm(env);                                                                      \
        }                                                                                          \
        pj_vm_functions.Set##Type##Field(env, object, field, value);                               \
    }                                                                                              \
                                                                                                   \
    static type JNICALL get_static_##type(JNIEnv *env, jclass klass, jfieldID field) {             \
        if (PJ_LIKELY(pj_enter_heap(env))) {                                                       \
            uintptr_t address = pj_static_address(field);                                          \
            if (PJ_LIKELY(address != 0)) {                                                         \
                type value = PJ_AT(volatile type, address, 0);                                     \
                pj_leave_vm(env);                                                                  \
                return value;                                                                      \
            }                                                                                      \
            pj_leave_vm(env);                                                                      \
        }                                                                                          \
        return pj_vm_functions.GetStatic##Type##Field(env, klass, field);                          \
    }                                                                                              \
                                                                                                   \
    static void JNICALL set_static_##type(JNIEnv *env, jclass klass, jfieldID field, type value) { \
        if (PJ_LIKELY(pj_enter_heap(env))) {                                                       \
            uintptr_t address = pj_static_address(field);                                          \
            if (PJ_LIKELY(address != 0)) {                                                         \
                PJ_AT(volatile type, address, 0) = STORED(type, value);                            \
                pj_leave_vm(env);                                                                  \
                return;                                                                            \
            }                                                                                      \
            pj_leave_vm(env);                                                                      \
        }                                                                                          \
        pj_vm_functions.SetStatic##Type##Field(env, klass, field, value);                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

PREJNI_PRIMITIVES(DEFINE_ACCESSORS)

static jobject JNICALL get_object(JNIEnv *env, jobject object, jfieldID field) {
    if (PJ_LIKELY(object != NULL && pj_enter_heap(env))) {
        pj_oop holder = pj_resolve(object);
        pj_oop value;
        jobject result;
        if (PJ_UNLIKELY(holder == 0 || pj_is_reference_object(holder) ||
                        !pj_load_oop(holder + pj_instance_offset(field), &value))) {
            pj_leave_vm(env);
        } else if (pj_leave_with(env, value, &result)) {
            return result;
        }
    }
    return pj_vm_functions.GetObjectField(env, object, field);
}

static jobject JNICALL get_static_object(JNIEnv *env, jclass klass, jfieldID field) {
    /* A class that only a weak reference holds may be garbage that a marking has passed by. */
    if (PJ_LIKELY(((uintptr_t)klass & PJ_WEAK_TAG) == 0 && pj_enter_heap(env))) {
        uintptr_t address = pj_static_address(field);
        pj_oop value;
        jobject result;
        if (PJ_UNLIKELY(address == 0 || !pj_load_oop(address, &value))) {
            pj_leave_vm(env);
        } else if (pj_leave_with(env, value, &result)) {
            return result;
        }
    }
    return pj_vm_functions.GetStaticObjectField(env, klass, field);
}

#define REPLACE_ACCESSORS(name, type, Type, TYPE, member)                                          \
    PJ_REPLACE(table, Set##Type##Field, set_##type);                                               \
    PJ_REPLACE(table, GetStatic##Type##Field, get_static_##type);                                  \
    PJ_REPLACE(table, SetStatic##Type##Field, set_static_##type);

void pj_replace_fields(jniNativeInterface *table) {
    PREJNI_PRIMITIVES(REPLACE_ACCESSORS)
    PJ_REPLACE(table, GetObjectField, get_object);
    PJ_REPLACE(table, GetStaticObjectField, get_static_object);
}
