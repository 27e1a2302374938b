#include "core/bind/resolve.h"

#include "core/access/agent_link.h"
#include "core/access/conversions.h"
#include "core/access/first_use.h"
#include "core/access/java.h"
#include "core/access/rows.h"
#include "core/access/unsafe.h"
#include "core/bind/linker.h"
#include "core/bind/loaders.h"
#include "core/bind/mismatch.h"
#include "support/modifiers.h"
#include "support/table_rules.h"

#include <stdlib.h>

typedef struct {
    JNIEnv *env;
    const pj_agent *agent;
    const pj_shading *shading;
    pj_mismatches mismatches;
    pj_text class_scratch;
    pj_text descriptor_scratch;
    /* Where the next list of parameters goes: they follow the handles, in one block. */
    prejni_parameter_ *parameters;
    /* These keep local references, in pj_resolve's frame. */
    pj_class_finder finder;
    pj_linker linker;
    jclass throwable;

    /* The class of the current run of members, which share one global reference to it. */
    const char *class_name;
    pj_found_class found;
    jclass global;
} resolver;

static uint64_t type_bits(prejni_type type) {
    return (uint64_t)type << PREJNI_TYPE_SHIFT |
           (type == PREJNI_TYPE_OBJECT ? PREJNI_OBJECT_BIT : 0);
}

/* Runs no initialiser. False if there is no such member, or with an exception pending. */
static bool look_up(const resolver *r, pj_request *request, bool is_primitive_field) {
    JNIEnv *env = r->env;
    if (!r->found.is_initialised) {
        bool is_found =
            pj_linker_find(env, &r->linker, request, r->agent != NULL && is_primitive_field);
        if (is_found && r->agent != NULL) {
            r->agent->describe_member(env, request);
        }
        return is_found;
    }
    if (r->agent != NULL ? r->agent->resolve(env, request)
                         : (request->id = pj_ask_jni(*env, env, request)) != NULL) {
        return true;
    }
    pj_clear_exception_if(env, "java/lang/NoSuchFieldError", "java/lang/NoSuchMethodError");
    return false;
}

/* May leave an exception pending. */
static jint modifiers_of_static(JNIEnv *env, const pj_request *field) {
    if (field->id == NULL) {
        return field->modifiers;
    }
    jobject reflected = (*env)->ToReflectedField(env, field->klass, field->id, JNI_TRUE);
    if (reflected == NULL) {
        /* Reflection loads the field's type, and JNI does not. No object is cached anyway. */
        pj_clear_exception_if(env, PJ_LINKAGE_ERROR, NULL);
        return PJ_ACC_STATIC | PJ_ACC_FINAL;
    }
    jint modifiers = pj_call(env, reflected, "getModifiers", "()I").i;
    (*env)->DeleteLocalRef(env, reflected);
    return modifiers;
}

/* Finishes the handle of a member that was found, and its row. False with an exception pending. */
static bool complete(resolver *r, const prejni_member *member, const pj_request *found,
                     uint64_t *handle) {
    JNIEnv *env = r->env;
    uint32_t kind = member->kind & PREJNI_KIND_MASK;
    if (kind == PREJNI_KIND_CONSTANT) {
        if (!pj_is_constant(r->class_name, modifiers_of_static(env, found))) {
            pj_text_add_broken_rule(pj_mismatch(&r->mismatches, r->class_name),
                                    PJ_FIELD_NOT_CONSTANT, member);
        }
        if ((*env)->ExceptionCheck(env)) {
            return false;
        }
    } else if (kind == PREJNI_KIND_PEER && !pj_unsafe_require(env)) {
        return false;
    } else if (kind >= PREJNI_KIND_METHOD) {
        r->parameters = pj_store_parameters(*handle, member->descriptor, r->parameters);
    } else if (found->is_direct) {
        jclass *holder = &prejni_row_of_(*handle)->extra.holder;
        if (found->is_static) {
            *holder = (*env)->IsSameObject(env, found->holder, found->klass)
                          ? r->global
                          : pj_new_global(env, found->holder, r->found.can_unload);
            if (*holder == NULL) {
                return false;
            }
        }
        pj_link_gate();
        *handle |= PREJNI_DIRECT_BIT;
    }
    *handle |= found->offset;
    /* The first use of a constant reads its value, and that of a peer its offset. */
    if (found->id == NULL || kind == PREJNI_KIND_CONSTANT || kind == PREJNI_KIND_PEER) {
        return pj_defer(env, *handle, kind, found, r->found.is_initialised);
    }
    pj_row_store_id(*handle, found->id);
    return true;
}

/* False with an exception pending. */
static bool resolve_class_handle(resolver *r, uint64_t *handle) {
    JNIEnv *env = r->env;
    if (r->throwable == NULL &&
        (r->throwable = (*env)->FindClass(env, "java/lang/Throwable")) == NULL) {
        return false;
    }
    bool can_throw = (*env)->IsAssignableFrom(env, r->found.klass, r->throwable);
    *handle |= type_bits(can_throw ? PREJNI_TYPE_THROWABLE_CLASS : PREJNI_TYPE_CLASS);
    if (!r->found.is_initialised || r->found.is_assumed) {
        static const pj_request no_member = {.name = "", .descriptor = ""};
        return pj_defer(env, *handle, PREJNI_KIND_CLASS, &no_member, false);
    }
    pj_row_store_id(*handle, r->global);
    return true;
}

/* A mismatch is noted and counts as success. False with an exception pending. */
static bool resolve_member(resolver *r, const prejni_member *member, uint64_t *handle) {
    JNIEnv *env = r->env;
    prejni_type type = pj_member_type(member);
    if (type == 0) {
        pj_text_add_broken_rule(pj_mismatch(&r->mismatches, r->class_name), PJ_DESCRIPTOR_UNSUITED,
                                member);
        return true;
    }
    pj_request request = {
        .klass = r->found.klass,
        .name = member->name,
        .descriptor =
            pj_shade_descriptor(r->shading, pj_member_descriptor(member), &r->descriptor_scratch),
        .is_static = pj_member_is_static(member),
    };
    if (request.descriptor == NULL) {
        pj_throw_no_memory(env);
        return false;
    }
    bool going;
    if (look_up(r, &request, member->kind < PREJNI_KIND_METHOD && type != PREJNI_TYPE_OBJECT)) {
        *handle |= type_bits(type) | (request.is_static ? PREJNI_STATIC_BIT : 0);
        going = complete(r, member, &request, handle);
    } else {
        going = !(*env)->ExceptionCheck(env) &&
                ((member->flags & PREJNI_OPTIONAL) != 0 ||
                 pj_mismatch_member(env, &r->mismatches, r->class_name, &request));
    }
    if (request.holder != NULL) {
        (*env)->DeleteLocalRef(env, request.holder);
    }
    return going;
}

/* Loads and links the run's class. False with an exception pending. */
static bool open_class(resolver *r, jobject loader) {
    JNIEnv *env = r->env;
    if (!pj_find_class(env, &r->finder, loader, r->class_name, &r->found)) {
        return false;
    }
    if (r->found.is_initialised) {
        return true;
    }
    if (pj_linker_start(env, &r->linker)) {
        return pj_linker_link(env, &r->linker, r->found.klass);
    }
    /* A VM without the resolver leaves only JNI's look-ups. */
    r->found.is_initialised = true;
    r->found.is_assumed = true;
    return !(*env)->ExceptionCheck(env);
}

/* Resolves members of one class. False with an exception pending. */
static bool resolve_run(resolver *r, jobject loader, const prejni_member *members, size_t count,
                        uint64_t *handles) {
    JNIEnv *env = r->env;
    r->class_name = pj_shade_class(r->shading, members->class_name, &r->class_scratch);
    if (r->class_name == NULL) {
        pj_throw_no_memory(env);
        return false;
    }
    if (pj_has_dots(r->class_name)) {
        pj_text_add_broken_rule(pj_mismatch(&r->mismatches, r->class_name), PJ_CLASS_HAS_DOTS,
                                members);
        return true;
    }
    if (!open_class(r, loader)) {
        (*env)->DeleteLocalRef(env, r->found.klass);
        return pj_mismatch_class(env, &r->mismatches, r->class_name,
                                 pj_any_required(members, count));
    }
    r->global = pj_new_global(env, r->found.klass, r->found.can_unload);
    bool going = r->global != NULL;
    for (size_t i = 0; going && i < count; i++) {
        prejni_row_of_(handles[i])->klass = r->global;
        handles[i] |= r->found.can_unload ? PREJNI_WEAK_BIT : 0;
        going = (members[i].kind & PREJNI_KIND_MASK) == PREJNI_KIND_CLASS
                    ? resolve_class_handle(r, &handles[i])
                    : resolve_member(r, &members[i], &handles[i]);
    }
    (*env)->DeleteLocalRef(env, r->found.klass);
    return going;
}

prejni_status pj_resolve(JNIEnv *env, const prejni_member *members, size_t count, jobject loader,
                         const pj_shading *shading, uint64_t **handles) {
    _Static_assert(sizeof(prejni_parameter_) == sizeof(uint64_t), "they share a block");
    uint64_t *made = calloc(count + 1 + pj_parameter_entries(members, count), sizeof *made);
    if (made == NULL || !pj_rows_take(made, count)) {
        free(made);
        pj_throw_no_memory(env);
        return PREJNI_NO_MEMORY;
    }
    resolver r = {.env = env,
                  .agent = pj_find_agent(),
                  .shading = shading,
                  .parameters = (prejni_parameter_ *)(made + count)};
    prejni_status status = PREJNI_EXCEPTION;
    if ((*env)->PushLocalFrame(env, 24) == JNI_OK) {
        bool going = true;
        for (size_t start = 0, length = 0; going && start < count; start += length) {
            length = pj_class_run_length(members + start, count - start);
            going = resolve_run(&r, loader, members + start, length, made + start);
        }
        if (going && r.mismatches.count != 0) {
            status = pj_mismatches_throw(env, &r.mismatches) ? PREJNI_MISMATCH : PREJNI_EXCEPTION;
        } else if (going) {
            status = PREJNI_OK;
        }
        (*env)->PopLocalFrame(env, NULL);
    }
    pj_text_free(&r.mismatches.lines);
    pj_text_free(&r.class_scratch);
    pj_text_free(&r.descriptor_scratch);
    if (status != PREJNI_OK) {
        pj_throw_no_memory(env);
        pj_unresolve(env, made, count);
        return status;
    }
    *handles = made;
    return PREJNI_OK;
}

void pj_unresolve(JNIEnv *env, uint64_t *handles, size_t count) {
    for (size_t i = 0; env != NULL && i < count; i++) {
        const prejni_row_ *row = prejni_row_of_(handles[i]);
        bool is_weak = handles[i] & PREJNI_WEAK_BIT;
        if (pj_has_holder(handles[i]) && row->extra.holder != row->klass) {
            pj_delete_global(env, row->extra.holder, is_weak);
        }
        /* The first row of a run owns the reference that the run shares. */
        if (i == 0 || row->klass != prejni_row_of_(handles[i - 1])->klass) {
            pj_delete_global(env, row->klass, is_weak);
        }
    }
    pj_rows_give_back(handles, count);
    free(handles);
}
