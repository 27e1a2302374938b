/*
 * Two passes. The first finds every class and method, so that a mismatch changes nothing; only the
 * second registers. Where the VM has no resolver, the second finds the mismatches and is undone.
 */
#include "core/bind/natives.h"

#include "core/access/java.h"
#include "core/bind/linker.h"
#include "core/bind/loaders.h"
#include "core/bind/mismatch.h"
#include "support/descriptors.h"
#include "support/modifiers.h"
#include "support/table_rules.h"

#include <stdlib.h>
#include <string.h>

/* One run of rows that name the same class. */
struct pj_registration {
    pj_registration *next;
    jweak klass;
    bool has_registered;
    /* These are only for the length of pj_register_natives. */
    const prejni_native *natives;
    size_t count;
};

typedef struct {
    const char *class_name;
    const char *name;
    const char *descriptor;
    bool is_static;
    bool is_optional;
} native_row;

typedef struct {
    JNIEnv *env;
    const pj_shading *shading;
    pj_mismatches mismatches;
    pj_text class_scratch;
    pj_text descriptor_scratch;
    /* These keep local references, in pj_register_natives' frame. */
    pj_class_finder finder;
    pj_linker linker;
    pj_registration *runs;
    /* The current run's class, shaded. */
    const char *class_name;
} registrar;

static native_row read_native_row(const prejni_native *native) {
    const char *flags = native->text + sizeof PREJNI_NATIVE_MARK_ - 1;
    native_row row = {flags + 2, .is_static = flags[0] == 's', .is_optional = flags[1] == '?'};
    row.name = row.class_name + strlen(row.class_name) + 1;
    row.descriptor = row.name + strlen(row.name) + 1;
    return row;
}

/* It never spells the whole mark, which "prejni check" would take for a row. */
static bool is_complete_native(const prejni_native *native) {
    return native->text != NULL && native->text[0] == '\177' && native->function != NULL;
}

/* False with an exception pending. */
static bool shade_native_class(registrar *r, const prejni_native *native) {
    r->class_name =
        pj_shade_class(r->shading, read_native_row(native).class_name, &r->class_scratch);
    if (r->class_name == NULL) {
        pj_throw_no_memory(r->env);
    }
    return r->class_name != NULL;
}

/* False with an exception pending. */
static bool request_native(registrar *r, jclass klass, const native_row *row, pj_request *request) {
    *request = (pj_request){
        .klass = klass,
        .name = row->name,
        .descriptor = pj_shade_descriptor(r->shading, row->descriptor, &r->descriptor_scratch),
        .is_static = row->is_static};
    if (request->descriptor == NULL) {
        pj_throw_no_memory(r->env);
    }
    return request->descriptor != NULL;
}

/* False if the class has no such native method, or with an exception pending. */
static bool register_one_native(JNIEnv *env, const pj_request *request, void (*function)(void)) {
    JNINativeMethod method = {(char *)request->name, (char *)request->descriptor, NULL};
    memcpy((void *)&method.fnPtr, (const void *)&function, sizeof function);
    if ((*env)->RegisterNatives(env, request->klass, &method, 1) == JNI_OK) {
        return true;
    }
    pj_clear_exception_if(env, "java/lang/NoSuchMethodError", NULL);
    return false;
}

/* A mismatch is noted and counts as success. False with an exception pending. */
static bool check_native(registrar *r, jclass klass, const native_row *row) {
    JNIEnv *env = r->env;
    pj_request request;
    if (!request_native(r, klass, row, &request)) {
        return false;
    }
    bool is_found = pj_is_method(request.descriptor) && pj_last_type(request.descriptor) != NULL &&
                    pj_linker_find(env, &r->linker, &request, false);
    (*env)->DeleteLocalRef(env, request.holder);
    /*
     * A Java agent may have wrapped the method, and given the native one a prefix. RegisterNatives
     * sees through that, and with no function it only tells us so.
     */
    if (is_found &&
        ((request.modifiers & PJ_ACC_NATIVE) != 0 || register_one_native(env, &request, NULL))) {
        return true;
    }
    if ((*env)->ExceptionCheck(env) || row->is_optional) {
        return !(*env)->ExceptionCheck(env);
    }
    if (!is_found) {
        return pj_mismatch_member(env, &r->mismatches, r->class_name, &request);
    }
    pj_text *line = pj_mismatch(&r->mismatches, r->class_name);
    pj_text_add(line, " has the method \"");
    pj_text_add_declaration(line, request.name, request.descriptor);
    pj_text_add(line, "\", but it is not native");
    return true;
}

/* Takes a run whose class was found into the list. False with an exception pending. */
static bool add_native_run(registrar *r, jclass klass, const prejni_native *natives, size_t count) {
    pj_registration *run = malloc(sizeof *run);
    if (run == NULL) {
        pj_throw_no_memory(r->env);
        return false;
    }
    *run = (pj_registration){r->runs, pj_new_global(r->env, klass, true), false, natives, count};
    r->runs = run;
    return run->klass != NULL;
}

/* The first pass. False with an exception pending. */
static bool check_native_run(registrar *r, jobject loader, const prejni_native *natives,
                             size_t count) {
    JNIEnv *env = r->env;
    if (!shade_native_class(r, natives)) {
        return false;
    }
    if (pj_has_dots(r->class_name)) {
        pj_text_add_broken_rule(pj_mismatch(&r->mismatches, r->class_name), PJ_CLASS_HAS_DOTS,
                                NULL);
        return true;
    }
    bool has_resolver = pj_linker_start(env, &r->linker);
    if ((*env)->ExceptionCheck(env)) {
        return false;
    }
    pj_found_class found;
    bool going;
    if (pj_find_class(env, &r->finder, loader, r->class_name, &found) &&
        (!has_resolver || pj_linker_link(env, &r->linker, found.klass))) {
        going = add_native_run(r, found.klass, natives, count);
        for (size_t i = 0; going && has_resolver && i < count; i++) {
            native_row row = read_native_row(&natives[i]);
            going = check_native(r, found.klass, &row);
        }
    } else {
        bool is_required = false;
        for (size_t i = 0; i < count; i++) {
            is_required |= !read_native_row(&natives[i]).is_optional;
        }
        going = pj_mismatch_class(env, &r->mismatches, r->class_name, is_required);
    }
    (*env)->DeleteLocalRef(env, found.klass);
    return going;
}

/* The second pass. False with an exception pending. */
static bool register_native_run(registrar *r, pj_registration *run) {
    JNIEnv *env = r->env;
    jclass klass = pj_new_local(env, run->klass);
    bool going = klass != NULL && shade_native_class(r, run->natives);
    for (size_t i = 0; going && i < run->count; i++) {
        native_row row = read_native_row(&run->natives[i]);
        pj_request request;
        going = request_native(r, klass, &row, &request);
        if (going && register_one_native(env, &request, run->natives[i].function)) {
            run->has_registered = true;
        } else if (going) {
            going = !(*env)->ExceptionCheck(env) &&
                    (row.is_optional ||
                     pj_mismatch_member(env, &r->mismatches, r->class_name, &request));
        }
    }
    (*env)->DeleteLocalRef(env, klass);
    return going;
}

static prejni_status run_both_passes(registrar *r, jobject loader, const prejni_native *natives,
                                     size_t count) {
    bool going = true;
    for (size_t start = 0, end = 0; going && start < count; start = end) {
        const char *class_name = read_native_row(&natives[start]).class_name;
        while (end < count && strcmp(read_native_row(&natives[end]).class_name, class_name) == 0) {
            end++;
        }
        going = check_native_run(r, loader, natives + start, end - start);
    }
    if (r->mismatches.count == 0) {
        for (pj_registration *run = r->runs; going && run != NULL; run = run->next) {
            going = register_native_run(r, run);
        }
    }
    if (going && r->mismatches.count != 0) {
        return pj_mismatches_throw(r->env, &r->mismatches) ? PREJNI_MISMATCH : PREJNI_EXCEPTION;
    }
    return going ? PREJNI_OK : PREJNI_EXCEPTION;
}

prejni_status pj_register_natives(JNIEnv *env, const prejni_native *natives, size_t count,
                                  jobject loader, const pj_shading *shading,
                                  pj_registration **list) {
    for (size_t i = 0; i < count; i++) {
        if (natives == NULL || !is_complete_native(&natives[i])) {
            pj_throw(env, PJ_ILLEGAL_ARGUMENT,
                     "native method %zu of a prejni table is incomplete; check the count", i);
            return PREJNI_BAD_ARGUMENT;
        }
    }
    registrar r = {.env = env, .shading = shading};
    prejni_status status = PREJNI_EXCEPTION;
    if ((*env)->PushLocalFrame(env, 24) == JNI_OK) {
        status = run_both_passes(&r, loader, natives, count);
        (*env)->PopLocalFrame(env, NULL);
    }
    pj_text_free(&r.mismatches.lines);
    pj_text_free(&r.class_scratch);
    pj_text_free(&r.descriptor_scratch);
    if (status != PREJNI_OK) {
        pj_throw_no_memory(env);
        pj_unregister_natives(env, r.runs);
        return status;
    }
    while (*list != NULL) {
        list = &(*list)->next;
    }
    *list = r.runs;
    return PREJNI_OK;
}

void pj_unregister_natives(JNIEnv *env, pj_registration *list) {
    for (pj_registration *next; list != NULL; list = next) {
        next = list->next;
        if (env != NULL && list->has_registered) {
            jthrowable pending = pj_take_exception(env);
            jclass klass = (*env)->NewLocalRef(env, list->klass);
            /* With no memory for a local reference, the weak one has to do. */
            if (klass != NULL || !(*env)->IsSameObject(env, list->klass, NULL)) {
                (*env)->UnregisterNatives(env, klass != NULL ? klass : list->klass);
            }
            (*env)->DeleteLocalRef(env, klass);
            pj_restore_exception(env, pending);
        }
        if (env != NULL) {
            pj_delete_global(env, list->klass, true);
        }
        free(list);
    }
}
