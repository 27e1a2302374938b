#include "binding.h"

#include "cache/members.h"
#include "hotspot/hotspot.h"
#include "lookups.h"
#include "support/descriptors.h"

#include <prejni/internal/encoding.h>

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
static void grant(JNIEnv *env, pj_request *request, jclass holder, const pj_member *member,
                  bool direct_wanted) {
    bool direct = direct_wanted && pj_member_why_not_direct(member, request->descriptor) == NULL &&
                  pj_hotspot_is_direct(env);
    if (direct && (member->modifiers & JVM_ACC_STATIC) != 0) {
        request->holder = (*env)->NewLocalRef(env, holder);
        direct = request->holder != NULL;
    }
    request->id = member->id;
    request->handle |= member->offset | (direct ? PREJNI_DIRECT_BIT : 0);
}

/* For a member that JNI has found. If JVMTI fails, the handle stays on the JNI path. */
static void grant_on_demand(jvmtiEnv *jvmti, JNIEnv *env, pj_request *request, bool direct_wanted) {
    pj_declared declared = {
        .name = request->name, .descriptor = request->descriptor, .id = request->id};
    if (describe(jvmti, request->klass, &declared)) {
        pj_members_add(jvmti, env, &declared, PJ_ON_DEMAND);
        pj_member member = pj_member_of(&declared);
        grant(env, request, declared.holder, &member, direct_wanted);
        (*env)->DeleteLocalRef(env, declared.holder);
    }
}

bool pj_resolve_request(jvmtiEnv *jvmti, JNIEnv *env, pj_request *request, bool direct_wanted) {
    bool is_static = (request->handle & PREJNI_STATIC_BIT) != 0;
    const pj_member *own =
        pj_members_find(env, request->klass, request->name, request->descriptor, is_static);
    request->holder = NULL;
    if (own != NULL) {
        grant(env, request, request->klass, own, direct_wanted);
        return true;
    }
    const pj_lookup lookup = {pj_member_function(request->descriptor, is_static), request->klass,
                              request->name, request->descriptor};
    request->id = pj_lookup_with(pj_lookups_bypass(env), env, &lookup);
    if (request->id != NULL && has_been_live(jvmti)) {
        grant_on_demand(jvmti, env, request, direct_wanted);
    }
    return request->id != NULL;
}
