/* A table asks only once, so its members are cached only if a report is to list them. */
#include "binding.h"

#include "cache/members.h"
#include "functions/lookups.h"
#include "hotspot/definer.h"
#include "hotspot/hotspot.h"
#include "loads.h"
#include "report/recording.h"

#include <prejni/types.h>

static bool is_reported(void) {
    const pj_load *load = pj_latest_load();
    while (load != NULL && !load->options.report) {
        load = load->earlier;
    }
    return load != NULL;
}

bool pj_describe_class(jvmtiEnv *jvmti, JNIEnv *env, jclass klass, bool *is_initialised,
                       jobject *loader) {
    if (pj_recording_has_started()) {
        pj_record_lookup(env, &(pj_lookup){.function = PJ_FIND_CLASS}, klass);
    }
    if (!pj_klass_is_readable()) {
        return false;
    }
    pj_klass address = pj_klass_of(env, klass);
    *is_initialised = !pj_klass_is_array(address) && pj_klass_is_initialised(address);
    return pj_custom_definer(jvmti, env, klass, loader);
}

static bool can_be_direct(const pj_request *request) {
    const pj_member member = {.offset = request->offset, .modifiers = (uint16_t)request->modifiers};
    return request->offset != 0 && pj_member_why_not_direct(&member, request->descriptor) == NULL &&
           pj_hotspot_refusal() == NULL;
}

/* For the report and the recording. The request has its `modifiers` and `holder`. */
static void note(jvmtiEnv *jvmti, JNIEnv *env, const pj_request *request) {
    const pj_declared member = {request->holder, request->name, request->descriptor, request->id,
                                request->modifiers};
    /* Without an ID, a member that a manifest has listed would be added a second time. */
    if (is_reported() && pj_members_find(env, request->holder, request->name, request->descriptor,
                                         request->is_static) == NULL) {
        pj_members_add(jvmti, env, &member, request->offset, PJ_ON_DEMAND);
    }
    if (pj_recording_has_started()) {
        pj_record_declared(env, request->klass, &member);
    }
}

void pj_describe_member(jvmtiEnv *jvmti, JNIEnv *env, pj_request *request) {
    request->is_direct = can_be_direct(request);
    note(jvmti, env, request);
}

/* These two ask about the member that JNI has found. JVMTI fails once the VM has died. */
static bool get_modifiers(jvmtiEnv *jvmti, pj_request *request) {
    return (pj_is_method(request->descriptor)
                ? (*jvmti)->GetMethodModifiers(jvmti, request->id, &request->modifiers)
                : (*jvmti)->GetFieldModifiers(jvmti, request->klass, request->id,
                                              &request->modifiers)) == JVMTI_ERROR_NONE;
}

static bool get_holder(jvmtiEnv *jvmti, pj_request *request) {
    return (pj_is_method(request->descriptor)
                ? (*jvmti)->GetMethodDeclaringClass(jvmti, request->id, &request->holder)
                : (*jvmti)->GetFieldDeclaringClass(jvmti, request->klass, request->id,
                                                   &request->holder)) == JVMTI_ERROR_NONE;
}

bool pj_resolve_member(jvmtiEnv *jvmti, JNIEnv *env, pj_request *request) {
    const pj_member *cached = pj_members_find(env, request->klass, request->name,
                                              request->descriptor, request->is_static);
    request->id = cached != NULL ? cached->id : pj_ask_jni(pj_lookups_bypass(env), env, request);
    if (request->id == NULL) {
        return false;
    }
    if (cached != NULL) {
        request->modifiers = cached->modifiers;
        request->offset = cached->offset;
    } else if (!pj_is_method(request->descriptor) &&
               pj_type_at(request->descriptor) != PREJNI_TYPE_OBJECT) {
        request->offset = pj_hotspot_field_offset(request->id, request->is_static);
    }

    /* Each call of JVMTI costs about as much as the look-up, so only needed ones are made. */
    bool is_noted = is_reported() || pj_recording_has_started();
    if (!is_noted && (pj_hotspot_refusal() != NULL || request->offset == 0)) {
        return true;
    }
    bool is_described = (cached != NULL || get_modifiers(jvmti, request)) &&
                        ((!is_noted && !request->is_static) || get_holder(jvmti, request));
    if (is_described) {
        pj_describe_member(jvmti, env, request);
    } else if (pj_recording_has_started()) {
        pj_record_gap();
    }
    return true;
}
