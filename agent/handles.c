#include "handles.h"

#include "hotspot/hotspot.h"

#include <classfile_constants.h>
#include <prejni/encoding.h>
#include <string.h>

static bool is_primitive_field(const char *descriptor) {
    return !pj_is_method(descriptor) && descriptor[0] != 'L' && descriptor[0] != '[';
}

static bool is_static(jint modifiers) {
    return (modifiers & JVM_ACC_STATIC) != 0;
}

pj_member pj_member_of(const pj_declared *declared, bool ahead) {
    pj_member member = {
        .id = declared->id, .modifiers = (uint16_t)declared->modifiers, .ahead = ahead};
    if (is_primitive_field(declared->descriptor)) {
        member.offset = pj_hotspot_field_offset(declared->id, is_static(declared->modifiers));
    }
    return member;
}

const char *pj_member_obstacle(const pj_member *member, const char *descriptor) {
    if (!is_primitive_field(descriptor)) {
        return pj_is_method(descriptor) ? "method" : "object";
    }
    if ((member->modifiers & JVM_ACC_VOLATILE) != 0) {
        return "volatile";
    }
    return member->offset == 0 ? "no offset" : NULL;
}

static prejni_type type_of(const char *name, const char *descriptor) {
    /* In the order of prejni_type. */
    static const char primitives[] = "ZBCSIJFD";
    if (pj_is_method(descriptor) && strcmp(name, "<init>") == 0) {
        return PREJNI_TYPE_CONSTRUCTOR;
    }
    /* A field's type and a method's result both end the descriptor, which the VM has checked. */
    const char *last = descriptor + strlen(descriptor) - 1;
    if (*last == ';' || (last > descriptor && last[-1] == '[')) {
        return PREJNI_TYPE_OBJECT;
    }
    const char *primitive = strchr(primitives, *last);
    return primitive == NULL ? PREJNI_TYPE_VOID
                             : (prejni_type)(PREJNI_TYPE_BOOLEAN + (primitive - primitives));
}

uint64_t pj_member_handle(const pj_member *member, const char *name, const char *descriptor,
                          bool direct) {
    prejni_type type = type_of(name, descriptor);
    return (is_static(member->modifiers) ? PREJNI_STATIC_BIT : 0) |
           (type == PREJNI_TYPE_OBJECT ? PREJNI_OBJECT_BIT : 0) | (direct ? PREJNI_DIRECT_BIT : 0) |
           (uint64_t)type << PREJNI_TYPE_SHIFT | member->offset;
}

static void *ask_jni(JNIEnv *env, const pj_request *request, bool wants_static) {
    if (pj_is_method(request->descriptor)) {
        return (wants_static ? (*env)->GetStaticMethodID : (*env)->GetMethodID)(
            env, request->klass, request->name, request->descriptor);
    }
    return (wants_static ? (*env)->GetStaticFieldID : (*env)->GetFieldID)(
        env, request->klass, request->name, request->descriptor);
}

/* Fills in the modifiers and the holder, a local reference, of the member that JNI chose. */
static bool describe(jvmtiEnv *jvmti, jclass asked, pj_declared *member) {
    if (pj_is_method(member->descriptor)) {
        return (*jvmti)->GetMethodModifiers(jvmti, member->id, &member->modifiers) ==
                   JVMTI_ERROR_NONE &&
               (*jvmti)->GetMethodDeclaringClass(jvmti, member->id, &member->holder) ==
                   JVMTI_ERROR_NONE;
    }
    return (*jvmti)->GetFieldModifiers(jvmti, asked, member->id, &member->modifiers) ==
               JVMTI_ERROR_NONE &&
           (*jvmti)->GetFieldDeclaringClass(jvmti, asked, member->id, &member->holder) ==
               JVMTI_ERROR_NONE;
}

static bool is_live(jvmtiEnv *jvmti) {
    jvmtiPhase phase;
    return (*jvmti)->GetPhase(jvmti, &phase) == JVMTI_ERROR_NONE && phase == JVMTI_PHASE_LIVE;
}

/* Completes the request. `holder` is a local reference, which this hands on or deletes. */
static void grant(JNIEnv *env, pj_request *request, jclass holder, pj_member member,
                  bool direct_wanted) {
    bool direct = direct_wanted && pj_member_obstacle(&member, request->descriptor) == NULL &&
                  pj_hotspot_is_direct(env);
    request->id = member.id;
    request->handle |= member.offset | (direct ? PREJNI_DIRECT_BIT : 0);
    member.handle = request->handle;
    pj_registry_put(env, holder, request->name, request->descriptor, &member);
    if (direct && is_static(member.modifiers)) {
        request->holder = holder;
    } else {
        (*env)->DeleteLocalRef(env, holder);
    }
}

bool pj_resolve_request(jvmtiEnv *jvmti, JNIEnv *env, pj_request *request, bool direct_wanted) {
    bool wants_static = (request->handle & PREJNI_STATIC_BIT) != 0;
    bool live = is_live(jvmti);
    pj_member member;
    request->holder = NULL;

    /*
     * JNI looks in the class itself first, so a member that it declares is JNI's answer. Every
     * other case (inherited, hidden, of the other static-ness, absent) is JNI's to decide.
     */
    if (live && pj_registry_get(env, request->klass, request->name, request->descriptor, &member) &&
        is_static(member.modifiers) == wants_static) {
        grant(env, request, (*env)->NewLocalRef(env, request->klass), member, direct_wanted);
        return true;
    }
    request->id = ask_jni(env, request, wants_static);
    if (request->id == NULL) {
        return false;
    }
    pj_declared declared = {
        .name = request->name, .descriptor = request->descriptor, .id = request->id};
    if (live && describe(jvmti, request->klass, &declared)) {
        if (!pj_registry_get(env, declared.holder, request->name, request->descriptor, &member) ||
            member.id != declared.id) {
            member = pj_member_of(&declared, false);
        }
        grant(env, request, declared.holder, member, direct_wanted);
    }
    return true;
}
