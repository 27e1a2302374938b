#include "handles.h"

#include "functions/lookups.h"
#include "hotspot/hotspot.h"
#include "hotspot/klass.h"
#include "support/descriptors.h"

#include <classfile_constants.h>
#include <prejni/internal/encoding.h>
#include <stdatomic.h>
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
    /* The VM has checked the descriptor. */
    return pj_is_method(descriptor) && strcmp(name, "<init>") == 0
               ? PREJNI_TYPE_CONSTRUCTOR
               : pj_type_at(pj_last_type(descriptor));
}

uint64_t pj_member_handle(const pj_member *member, const char *name, const char *descriptor,
                          bool direct) {
    prejni_type type = type_of(name, descriptor);
    return (is_static(member->modifiers) ? PREJNI_STATIC_BIT : 0) |
           (type == PREJNI_TYPE_OBJECT ? PREJNI_OBJECT_BIT : 0) | (direct ? PREJNI_DIRECT_BIT : 0) |
           (uint64_t)type << PREJNI_TYPE_SHIFT | member->offset;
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

/* The VM may die at any point of a request anyway. JVMTI then fails, and the gate is shut. */
static bool has_been_live(jvmtiEnv *jvmti) {
    static atomic_bool has_been;
    jvmtiPhase phase;
    if (!has_been && (*jvmti)->GetPhase(jvmti, &phase) == JVMTI_ERROR_NONE &&
        phase == JVMTI_PHASE_LIVE) {
        has_been = true;
    }
    return has_been;
}

/* Completes the request. `holder` is borrowed. */
static void grant(JNIEnv *env, pj_request *request, jclass holder, pj_member *member,
                  bool direct_wanted) {
    bool direct = direct_wanted && pj_member_obstacle(member, request->descriptor) == NULL &&
                  pj_hotspot_is_direct(env);
    if (direct && is_static(member->modifiers)) {
        request->holder = (*env)->NewLocalRef(env, holder);
        direct = request->holder != NULL;
    }
    request->id = member->id;
    request->handle |= member->offset | (direct ? PREJNI_DIRECT_BIT : 0);
    atomic_store_explicit(&member->handle, request->handle, memory_order_relaxed);
}

/*
 * JNI looks in the class itself first, so a member that it declares is JNI's answer, unless the VM
 * has changed the class's members. Every other case (inherited, hidden, of the other static-ness,
 * absent) is JNI's to decide.
 */
static bool is_jnis_answer(const pj_member *own, const pj_request *request) {
    return own != NULL && pj_klass_is_readable() &&
           is_static(own->modifiers) == ((request->handle & PREJNI_STATIC_BIT) != 0) &&
           !pj_may_have_twin(request->descriptor, own->modifiers);
}

/* For a member that JNI has found. If JVMTI fails, the handle stays on the JNI path. */
static void grant_on_demand(jvmtiEnv *jvmti, JNIEnv *env, pj_request *request, bool direct_wanted) {
    pj_declared declared = {
        .name = request->name, .descriptor = request->descriptor, .id = request->id};
    if (describe(jvmti, request->klass, &declared)) {
        pj_member fresh = pj_member_of(&declared, false);
        pj_member *kept =
            pj_registry_put(env, declared.holder, request->name, request->descriptor, &fresh);
        grant(env, request, declared.holder, kept != NULL && kept->id == fresh.id ? kept : &fresh,
              direct_wanted);
        (*env)->DeleteLocalRef(env, declared.holder);
    }
}

bool pj_resolve_request(jvmtiEnv *jvmti, JNIEnv *env, pj_request *request, bool direct_wanted) {
    bool live = has_been_live(jvmti);
    pj_member *own =
        live ? pj_registry_get(env, request->klass, request->name, request->descriptor) : NULL;
    request->holder = NULL;
    request->id = is_jnis_answer(own, request) ? own->id : pj_lookups_ask_once(env, request);
    if (request->id == NULL) {
        return false;
    }
    if (own != NULL && own->id == request->id) {
        grant(env, request, request->klass, own, direct_wanted);
    } else if (live) {
        grant_on_demand(jvmti, env, request, direct_wanted);
    }
    return true;
}
