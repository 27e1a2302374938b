#include "core/bind/linker.h"

#include "core/access/agent_link.h"
#include "core/access/java.h"
#include "support/descriptors.h"
#include "support/modifiers.h"

#include <string.h>

#define MEMBER_NAME "Ljava/lang/invoke/MemberName;"

/* MemberName.flags, from JDK 8 on: the modifiers, the category of member and a kind. */
enum {
    MODIFIERS = 0xffff,
    METHOD = 0x10000,
    CONSTRUCTOR = 0x20000,
    FIELD = 0x40000,
    KIND_SHIFT = 24
};

/* The kinds: the JVM specification's, of references in method handles. */
enum {
    REF_GET_FIELD = 1,
    REF_GET_STATIC = 2,
    REF_INVOKE_VIRTUAL = 5,
    REF_INVOKE_STATIC = 6,
    REF_INVOKE_SPECIAL = 7,
    REF_NEW_INVOKE_SPECIAL = 8,
    REF_INVOKE_INTERFACE = 9
};

/* JDK 17 to 25, 11 and 8. All arguments but the first are zero: no caller, and so no checks. */
static const char *const resolve_descriptors[] = {
    "(" MEMBER_NAME "Ljava/lang/Class;IZ)" MEMBER_NAME,
    "(" MEMBER_NAME "Ljava/lang/Class;Z)" MEMBER_NAME,
    "(" MEMBER_NAME "Ljava/lang/Class;)" MEMBER_NAME,
};

/* Sets a field of the MemberName to a String. False with an exception pending. */
static bool set_string(JNIEnv *env, jobject member, jfieldID field, const char *text) {
    jstring string = (*env)->NewStringUTF(env, text);
    if (string != NULL) {
        (*env)->SetObjectField(env, member, field, string);
        (*env)->DeleteLocalRef(env, string);
    }
    return string != NULL;
}

/* The resolved MemberName, or NULL with an exception pending. A String as its type loads nothing.
 */
static jobject call_resolver(JNIEnv *env, const pj_linker *linker, jclass klass,
                             const pj_request *request, jint category, jint kind) {
    jobject member = pj_uncached_jni(env)->AllocObject(env, linker->member_name);
    if (member != NULL && set_string(env, member, linker->name, request->name) &&
        set_string(env, member, linker->type, request->descriptor)) {
        (*env)->SetObjectField(env, member, linker->holder, klass);
        (*env)->SetIntField(env, member, linker->flags, category | kind << KIND_SHIFT);
        const jvalue arguments[4] = {{.l = member}, {.j = 0}, {.j = 0}, {.j = 0}};
        jobject resolved =
            (*env)->CallStaticObjectMethodA(env, linker->natives, linker->resolve, arguments);
        (*env)->DeleteLocalRef(env, member);
        return (*env)->ExceptionCheck(env) ? NULL : resolved;
    }
    (*env)->DeleteLocalRef(env, member);
    return NULL;
}

/* Clears the exception of a member that was not found. It covers NoSuchFieldError and its like. */
static bool clear_miss(JNIEnv *env) {
    return pj_clear_exception_if(env, "java/lang/IncompatibleClassChangeError", NULL);
}

static jobject find_method(JNIEnv *env, const pj_linker *linker, const pj_request *request) {
    jclass klass = request->klass;
    if (request->is_static) {
        return call_resolver(env, linker, klass, request, METHOD, REF_INVOKE_STATIC);
    }
    if (strcmp(request->name, "<init>") == 0) {
        return call_resolver(env, linker, klass, request, CONSTRUCTOR, REF_NEW_INVOKE_SPECIAL);
    }
    if (!linker->in_interface) {
        return call_resolver(env, linker, klass, request, METHOD, REF_INVOKE_VIRTUAL);
    }
    jobject member = call_resolver(env, linker, klass, request, METHOD, REF_INVOKE_INTERFACE);
    /* JNI also finds a private method on JDK 8, and Object's protected ones. */
    if (member == NULL && clear_miss(env)) {
        member = call_resolver(env, linker, klass, request, METHOD, REF_INVOKE_SPECIAL);
    }
    if (member == NULL && clear_miss(env)) {
        jclass object = (*env)->GetSuperclass(env, linker->member_name);
        member = call_resolver(env, linker, object, request, METHOD, REF_INVOKE_VIRTUAL);
        (*env)->DeleteLocalRef(env, object);
    }
    return member;
}

/* The resolver stops at a field of either static-ness. JNI passes over the wrong one. */
static jobject find_field(JNIEnv *env, const pj_linker *linker, jclass klass,
                          const pj_request *request) {
    if ((*env)->PushLocalFrame(env, 8) != JNI_OK) {
        pj_throw_no_memory(env);
        return NULL;
    }
    jobject member = call_resolver(env, linker, klass, request, FIELD,
                                   request->is_static ? REF_GET_STATIC : REF_GET_FIELD);
    if (member != NULL && (((*env)->GetIntField(env, member, linker->flags) & PJ_ACC_STATIC) !=
                           0) != request->is_static) {
        member = NULL;
        jobjectArray interfaces = pj_call(env, klass, "getInterfaces", "()[Ljava/lang/Class;").l;
        jsize count = interfaces == NULL ? 0 : (*env)->GetArrayLength(env, interfaces);
        /* The superclass comes after the interfaces. */
        for (jsize i = 0; i <= count && member == NULL && clear_miss(env); i++) {
            jclass next = i < count ? (*env)->GetObjectArrayElement(env, interfaces, i)
                                    : (*env)->GetSuperclass(env, klass);
            member = next == NULL ? NULL : find_field(env, linker, next, request);
            (*env)->DeleteLocalRef(env, next);
        }
    }
    return (*env)->PopLocalFrame(env, member);
}

bool pj_linker_find(JNIEnv *env, const pj_linker *linker, pj_request *request, bool wants_offset) {
    const jvalue member = {.l = pj_is_method(request->descriptor)
                                    ? find_method(env, linker, request)
                                    : find_field(env, linker, request->klass, request)};
    if (member.l == NULL) {
        clear_miss(env);
        return false;
    }
    request->modifiers = (*env)->GetIntField(env, member.l, linker->flags) & MODIFIERS;
    request->holder = (*env)->GetObjectField(env, member.l, linker->holder);
    if (wants_offset) {
        jmethodID getter = request->is_static ? linker->static_offset : linker->instance_offset;
        request->offset =
            (uint32_t)(*env)->CallStaticLongMethodA(env, linker->natives, getter, &member);
    }
    (*env)->DeleteLocalRef(env, member.l);
    return !(*env)->ExceptionCheck(env);
}

/* Resolving links the class, and every class has this method. */
bool pj_linker_link(JNIEnv *env, pj_linker *linker, jclass klass) {
    static const pj_request hash_code = {.name = "hashCode", .descriptor = "()I"};
    linker->in_interface = (*env)->CallBooleanMethodA(env, klass, linker->is_interface, NULL);
    if (!(*env)->ExceptionCheck(env)) {
        jint kind = linker->in_interface ? REF_INVOKE_INTERFACE : REF_INVOKE_VIRTUAL;
        (*env)->DeleteLocalRef(env, call_resolver(env, linker, klass, &hash_code, METHOD, kind));
    }
    return !(*env)->ExceptionCheck(env);
}

/* False with an exception pending. */
static bool look_up_resolver(JNIEnv *env, pj_linker *l) {
    const pj_jni_functions *jni = pj_uncached_jni(env);
    if ((l->natives = pj_find_jdk_class(env, "java/lang/invoke/MethodHandleNatives")) == NULL ||
        (l->member_name = pj_find_jdk_class(env, "java/lang/invoke/MemberName")) == NULL) {
        return false;
    }
    for (size_t i = 0; i < sizeof resolve_descriptors / sizeof *resolve_descriptors &&
                       l->resolve == NULL && clear_miss(env);
         i++) {
        l->resolve = jni->GetStaticMethodID(env, l->natives, "resolve", resolve_descriptors[i]);
    }
    jclass class_class = l->resolve == NULL ? NULL : (*env)->GetObjectClass(env, l->natives);
    const char *gives_offset = "(" MEMBER_NAME ")J";
    bool is_found =
        class_class != NULL &&
        (l->is_interface = jni->GetMethodID(env, class_class, "isInterface", "()Z")) &&
        (l->instance_offset =
             jni->GetStaticMethodID(env, l->natives, "objectFieldOffset", gives_offset)) &&
        (l->static_offset =
             jni->GetStaticMethodID(env, l->natives, "staticFieldOffset", gives_offset)) &&
        (l->holder = jni->GetFieldID(env, l->member_name, "clazz", "Ljava/lang/Class;")) &&
        (l->name = jni->GetFieldID(env, l->member_name, "name", "Ljava/lang/String;")) &&
        (l->type = jni->GetFieldID(env, l->member_name, "type", "Ljava/lang/Object;")) &&
        (l->flags = jni->GetFieldID(env, l->member_name, "flags", "I"));
    (*env)->DeleteLocalRef(env, class_class);
    return is_found;
}

bool pj_linker_start(JNIEnv *env, pj_linker *linker) {
    if (!linker->has_started) {
        linker->has_started = true;
        if (!look_up_resolver(env, linker) || !pj_linker_link(env, linker, linker->member_name)) {
            linker->resolve = NULL;
            pj_clear_exception_if(env, PJ_LINKAGE_ERROR, "java/lang/Exception");
        }
    }
    return linker->resolve != NULL;
}
