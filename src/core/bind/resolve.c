#include "core/bind/resolve.h"

#include "core/access/agent_link.h"
#include "core/access/java.h"
#include "core/access/rows.h"
#include "core/access/unsafe.h"
#include "core/bind/loaders.h"
#include "core/bind/mismatch.h"
#include "support/ask_jni.h"
#include "support/descriptors.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    JNIEnv *env;
    const pj_agent *agent;
    const pj_shading *shading;
    pj_mismatches mismatches;
    pj_text class_scratch;
    pj_text descriptor_scratch;
    /* These keep local references, in pj_resolve's frame. */
    pj_last_loader last_loader;
    jclass throwable;

    /* The class of the current run of members, which share one reference to it. */
    const char *class_name;
    jclass klass;
    jclass held;
    bool is_weak;
} resolver;

static uint64_t type_bits(prejni_type type) {
    return (uint64_t)type << PREJNI_TYPE_SHIFT |
           (type == PREJNI_TYPE_OBJECT ? PREJNI_OBJECT_BIT : 0);
}

/* The type in a member's handle, or 0 if the descriptor does not suit its slot. */
static prejni_type type_of_member(uint32_t kind, const char *descriptor) {
    uint32_t sort = kind & PREJNI_KIND_MASK;
    const char *last = pj_last_type(descriptor);
    if (last == NULL || (last == descriptor) != (sort < PREJNI_KIND_METHOD)) {
        return 0;
    }
    prejni_type type = pj_type_at(last);
    if (sort == PREJNI_KIND_CONSTRUCTOR) {
        return type == PREJNI_TYPE_VOID ? PREJNI_TYPE_CONSTRUCTOR : 0;
    }
    return sort >= PREJNI_KIND_METHOD || type == kind - sort ? type : 0;
}

/* False with an exception pending. */
static bool look_up(const resolver *r, pj_request *request) {
    if (r->agent == NULL) {
        request->id = pj_ask_jni(r->env, request);
        return request->id != NULL;
    }
    bool is_found = r->agent->resolve(r->env, request);
    /* An agent that had no room for the holder's reference may still call the field direct. */
    if ((request->handle & PREJNI_STATIC_BIT) != 0 && request->holder == NULL) {
        request->handle &= ~PREJNI_DIRECT_BIT;
    }
    return is_found;
}

/* May leave an exception pending. */
static bool is_constant(JNIEnv *env, const pj_request *field) {
    jobject reflected = (*env)->ToReflectedField(env, field->klass, field->id, JNI_TRUE);
    if (reflected == NULL) {
        /* Reflection loads the field's type, and JNI does not. No object is cached anyway. */
        return prejni_type_(field->handle) == PREJNI_TYPE_OBJECT &&
               pj_clear_exception_if(env, PJ_LINKAGE_ERROR, NULL);
    }
    jint modifiers = pj_call(env, reflected, "getModifiers", "()I").i;
    (*env)->DeleteLocalRef(env, reflected);
    /* System.in, out and err are final, and change all the same. */
    return (modifiers & PJ_MODIFIER_FINAL) != 0 &&
           strcmp(field->class_name, "java/lang/System") != 0;
}

/* Fills in what the member's sort keeps in its row. False with an exception pending. */
static bool complete_row(resolver *r, uint32_t sort, pj_request *found) {
    JNIEnv *env = r->env;
    prejni_row_ *row = prejni_row_of_(found->handle);
    if (sort == PREJNI_KIND_PEER) {
        return pj_unsafe_offset(env, r->klass, found->id, &row->extra.unsafe_offset);
    }
    if (sort == PREJNI_KIND_CONSTANT) {
        found->handle &= ~PREJNI_DIRECT_BIT;
        if (!is_constant(env, found)) {
            pj_text_format(pj_mismatch(&r->mismatches, r->class_name),
                           " can change its field \"%s\"; bind it as a static field, not as a "
                           "constant",
                           found->name);
        }
        return !(*env)->ExceptionCheck(env);
    }
    if (found->holder != NULL) {
        row->extra.holder = (*env)->IsSameObject(env, found->holder, r->klass)
                                ? r->held
                                : pj_new_global(env, found->holder, r->is_weak);
        return row->extra.holder != NULL;
    }
    return true;
}

/* A mismatch is noted and counts as success. False with an exception pending. */
static bool resolve_member(resolver *r, const prejni_member *member, uint64_t *handle) {
    JNIEnv *env = r->env;
    uint32_t sort = member->kind & PREJNI_KIND_MASK;
    if (sort == PREJNI_KIND_CLASS) {
        if (r->throwable == NULL &&
            (r->throwable = (*env)->FindClass(env, "java/lang/Throwable")) == NULL) {
            return false;
        }
        bool can_throw = (*env)->IsAssignableFrom(env, r->klass, r->throwable);
        *handle |= type_bits(can_throw ? PREJNI_TYPE_THROWABLE_CLASS : PREJNI_TYPE_CLASS);
        return true;
    }

    const char *descriptor =
        member->descriptor == NULL
            ? pj_primitive_descriptor(member->kind - sort)
            : pj_shade_descriptor(r->shading, member->descriptor, &r->descriptor_scratch);
    if (descriptor == NULL) {
        pj_throw_no_memory(env);
        return false;
    }
    prejni_type type =
        member->descriptor == NULL ? member->kind - sort : type_of_member(member->kind, descriptor);
    if (type == 0) {
        pj_text_format(pj_mismatch(&r->mismatches, r->class_name),
                       ": \"%s\" is not a descriptor that the slot of \"%s\" can take", descriptor,
                       member->name);
        return true;
    }

    bool is_static = sort == PREJNI_KIND_STATIC_FIELD || sort == PREJNI_KIND_CONSTANT ||
                     sort == PREJNI_KIND_STATIC_METHOD;
    pj_request request = {.klass = r->klass,
                          .class_name = r->class_name,
                          .name = member->name,
                          .descriptor = descriptor,
                          .handle =
                              *handle | type_bits(type) | (is_static ? PREJNI_STATIC_BIT : 0)};
    if (!look_up(r, &request)) {
        return (*env)->ExceptionCheck(env) &&
               pj_clear_exception_if(env, "java/lang/NoSuchFieldError",
                                     "java/lang/NoSuchMethodError") &&
               ((member->flags & PREJNI_OPTIONAL) != 0 ||
                pj_mismatch_member(env, &r->mismatches, &request));
    }
    prejni_row_of_(*handle)->id = request.id;
    bool completed = complete_row(r, sort, &request);
    if (request.holder != NULL) {
        (*env)->DeleteLocalRef(env, request.holder);
    }
    *handle = request.handle;
    return completed;
}

/* Explains the pending exception of a class that was not found. False if it is still pending. */
static bool note_missing_class(resolver *r, bool is_required) {
    JNIEnv *env = r->env;
    jthrowable caught = pj_catch(env, PJ_LINKAGE_ERROR, "java/lang/ClassNotFoundException");
    if (caught == NULL) {
        return false;
    }
    pj_text reason = {0};
    pj_add_string_result(env, &reason, caught, "toString");
    const char *shown = reason.length == 0 ? "" : reason.data;
    /* A class that is there and broken is an error even if it is optional. */
    bool is_absent = (pj_is_a(env, caught, "java/lang/NoClassDefFoundError") &&
                      strstr(shown, "Could not initialize") == NULL) ||
                     pj_is_a(env, caught, "java/lang/ClassNotFoundException");
    if (is_required || !is_absent) {
        pj_text_format(pj_mismatch(&r->mismatches, r->class_name), " %s (%s)",
                       is_absent ? "was not found" : "cannot be used", shown);
        if (r->mismatches.cause == NULL) {
            r->mismatches.cause = caught;
            caught = NULL;
        }
    }
    pj_text_free(&reason);
    (*env)->DeleteLocalRef(env, caught);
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
    if (strchr(r->class_name, '.') != NULL) {
        pj_text_add(pj_mismatch(&r->mismatches, r->class_name),
                    " is written with dots; JNI takes slashes, and $ for a nested class");
        return true;
    }
    r->klass = pj_find_next_class(env, loader, r->class_name, &r->last_loader, &r->is_weak);
    if (r->klass == NULL) {
        bool is_required = false;
        for (size_t i = 0; i < count; i++) {
            is_required |= (members[i].flags & PREJNI_OPTIONAL) == 0;
        }
        return note_missing_class(r, is_required);
    }
    r->held = pj_new_global(env, r->klass, r->is_weak);
    bool going = r->held != NULL;
    for (size_t i = 0; going && i < count; i++) {
        prejni_row_of_(handles[i])->klass = r->held;
        handles[i] |= r->is_weak ? PREJNI_WEAK_BIT : 0;
        going = resolve_member(r, &members[i], &handles[i]);
    }
    (*env)->DeleteLocalRef(env, r->klass);
    return going;
}

static size_t run_length(const prejni_member *members, size_t count) {
    size_t length = 1;
    while (length < count && (members[length].class_name == members->class_name ||
                              strcmp(members[length].class_name, members->class_name) == 0)) {
        length++;
    }
    return length;
}

prejni_status pj_resolve(JNIEnv *env, const prejni_member *members, size_t count, jobject loader,
                         const pj_shading *shading, uint64_t **handles) {
    uint64_t *made = calloc(count + 1, sizeof *made);
    if (made == NULL || !pj_rows_take(made, count)) {
        free(made);
        pj_throw_no_memory(env);
        return PREJNI_NO_MEMORY;
    }
    resolver r = {.env = env, .agent = pj_find_agent(), .shading = shading};
    prejni_status status = PREJNI_EXCEPTION;
    if ((*env)->PushLocalFrame(env, 16) == JNI_OK) {
        bool going = true;
        for (size_t start = 0, length = 0; going && start < count; start += length) {
            length = run_length(members + start, count - start);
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
    pj_rows_publish(made, count);
    *handles = made;
    return PREJNI_OK;
}

void pj_unresolve(JNIEnv *env, uint64_t *handles, size_t count) {
    const uint64_t has_holder = PREJNI_STATIC_BIT | PREJNI_DIRECT_BIT;
    for (size_t i = 0; env != NULL && i < count; i++) {
        const prejni_row_ *row = prejni_row_of_(handles[i]);
        bool is_weak = handles[i] & PREJNI_WEAK_BIT;
        if ((handles[i] & has_holder) == has_holder && row->extra.holder != row->klass) {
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
