/* Calls into Java, and new objects: JNI's three forms of each, over hotspot/java_calls.h. */
#include "direct.h"
#include "hotspot/java_calls.h"
#include "hotspot/jni_handles.h"
#include "hotspot/tlab.h"

/*
 * C cannot pass `...` on, so that form falls back on the VM's V form. For a static method only the
 * V form initialises its class argument, and uses it for nothing else: it gets this class instead.
 */
static jclass initialised_class;

/* The arguments that come before the method's ID, for each kind of call. */
#define PARAMETERS_virtual jobject target
#define PARAMETERS_nonvirtual jobject target, jclass klass
#define PARAMETERS_static jobject target
#define PARAMETERS_constructor jobject target
#define PASSED_virtual target
#define PASSED_nonvirtual target, klass
#define PASSED_static target
#define PASSED_constructor target
#define PASSED_FOR_DOTS_virtual target
#define PASSED_FOR_DOTS_nonvirtual target, klass
#define PASSED_FOR_DOTS_static initialised_class
#define PASSED_FOR_DOTS_constructor target
/* What the forms that initialise no class pass as the target. */
#define UNCHECKED_virtual target
#define UNCHECKED_nonvirtual target
#define UNCHECKED_static ((void)target, NULL)
#define UNCHECKED_constructor target

#define DEFINE_FORMS(Name, kind, type, member)                                                     \
    static type JNICALL Name##A(JNIEnv *env, PARAMETERS_##kind, jmethodID id,                      \
                                const jvalue *arguments) {                                         \
        pj_call_result result = pj_call_##kind##_with_array(env, UNCHECKED_##kind, id, arguments); \
        return PJ_LIKELY(result.is_done)                                                           \
                   ? (type)result.value.member                                                     \
                   : pj_vm_functions.Name##A(env, PASSED_##kind, id, arguments);                   \
    }                                                                                              \
                                                                                                   \
    static type JNICALL Name##V(JNIEnv *env, PARAMETERS_##kind, jmethodID id, va_list arguments) { \
        pj_call_result result = pj_call_##kind##_with_list(env, target, id, arguments);            \
        return PJ_LIKELY(result.is_done)                                                           \
                   ? (type)result.value.member                                                     \
                   : pj_vm_functions.Name##V(env, PASSED_##kind, id, arguments);                   \
    }

#define DEFINE_DOTS(Name, kind, type, member)                                                      \
    static type JNICALL Name(JNIEnv *env, PARAMETERS_##kind, jmethodID id, ...) {                  \
        va_list arguments;                                                                         \
        va_start(arguments, id);                                                                   \
        pj_call_result result = pj_call_##kind##_with_list(env, UNCHECKED_##kind, id, arguments);  \
        type value = PJ_LIKELY(result.is_done)                                                     \
                         ? result.value.member                                                     \
                         : pj_vm_functions.Name##V(env, PASSED_FOR_DOTS_##kind, id, arguments);    \
        va_end(arguments);                                                                         \
        return value;                                                                              \
    }

#define DEFINE_VOID_FORMS(Name, kind)                                                              \
    static void JNICALL Name##A(JNIEnv *env, PARAMETERS_##kind, jmethodID id,                      \
                                const jvalue *arguments) {                                         \
        if (!pj_call_##kind##_with_array(env, UNCHECKED_##kind, id, arguments).is_done) {          \
            pj_vm_functions.Name##A(env, PASSED_##kind, id, arguments);                            \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static void JNICALL Name##V(JNIEnv *env, PARAMETERS_##kind, jmethodID id, va_list arguments) { \
        if (!pj_call_##kind##_with_list(env, target, id, arguments).is_done) {                     \
            pj_vm_functions.Name##V(env, PASSED_##kind, id, arguments);                            \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static void JNICALL Name(JNIEnv *env, PARAMETERS_##kind, jmethodID id, ...) {                  \
        va_list arguments;                                                                         \
        va_start(arguments, id);                                                                   \
        if (!pj_call_##kind##_with_list(env, UNCHECKED_##kind, id, arguments).is_done) {           \
            pj_vm_functions.Name##V(env, PASSED_FOR_DOTS_##kind, id, arguments);                   \
        }                                                                                          \
        va_end(arguments);                                                                         \
    }

#define DEFINE_CALL(Name, kind, type, member)                                                      \
    DEFINE_FORMS(Name, kind, type, member) DEFINE_DOTS(Name, kind, type, member)

#define DEFINE_CALLS(name, type, Type, TYPE, member)                                               \
    DEFINE_CALL(Call##Type##Method, virtual, type, member)                                         \
    DEFINE_CALL(CallNonvirtual##Type##Method, nonvirtual, type, member)                            \
    DEFINE_CALL(CallStatic##Type##Method, static, type, member)

PREJNI_PRIMITIVES(DEFINE_CALLS)
DEFINE_CALLS(object, jobject, Object, OBJECT, l)
DEFINE_CALL(NewObject, constructor, jobject, l)
DEFINE_VOID_FORMS(CallVoidMethod, virtual)
DEFINE_VOID_FORMS(CallNonvirtualVoidMethod, nonvirtual)
DEFINE_VOID_FORMS(CallStaticVoidMethod, static)

static jobject JNICALL allocate_object(JNIEnv *env, jclass klass) {
    if (PJ_LIKELY(klass != NULL && pj_enter_vm(env))) {
        pj_oop mirror = pj_has_free_handle(pj_active_handles(env)) ? pj_resolve(klass) : 0;
        pj_klass found = mirror == 0 ? 0 : pj_klass_of_mirror(mirror);
        jobject result;
        pj_leave_with(env, found == 0 ? 0 : pj_new_instance(env, found), &result);
        if (PJ_LIKELY(result != NULL)) {
            return result;
        }
    }
    return pj_vm_functions.AllocObject(env, klass);
}

/* The forms fall back on each other, so they are replaced together or not at all. */
#define REPLACE_FORMS(Name)                                                                        \
    if (pj_is_vm_function((uintptr_t)table->Name) &&                                               \
        pj_is_vm_function((uintptr_t)table->Name##V) &&                                            \
        pj_is_vm_function((uintptr_t)table->Name##A)) {                                            \
        table->Name = Name;                                                                        \
        table->Name##V = Name##V;                                                                  \
        table->Name##A = Name##A;                                                                  \
    }

#define REPLACE_CALLS(name, type, Type, TYPE, member)                                              \
    REPLACE_FORMS(Call##Type##Method)                                                              \
    REPLACE_FORMS(CallNonvirtual##Type##Method)                                                    \
    REPLACE_FORMS(CallStatic##Type##Method)

/* NOLINTNEXTLINE(readability-function-cognitive-complexity): the same lines for each type */
void pj_replace_calls(JNIEnv *env, jniNativeInterface *table, pj_direct_features features) {
    jclass object = pj_vm_functions.FindClass(env, "java/lang/Object");
    initialised_class = object == NULL ? NULL : pj_vm_functions.NewGlobalRef(env, object);
    pj_vm_functions.DeleteLocalRef(env, object);
    if (initialised_class == NULL) {
        return;
    }
    PREJNI_PRIMITIVES(REPLACE_CALLS)
    REPLACE_CALLS(object, jobject, Object, OBJECT, l)
    REPLACE_CALLS(void, void, Void, VOID, l)
    if (features.has_tlabs) {
        REPLACE_FORMS(NewObject)
        PJ_REPLACE(table, AllocObject, allocate_object);
    }
}
