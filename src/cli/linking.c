#include "cli/linking.h"

#include "cli/c_names.h"
#include "members/hierarchy.h"

#include <stdlib.h>
#include <string.h>

static int compare_methods(const void *left, const void *right) {
    const pj_checked_native *a = left;
    const pj_checked_native *b = right;
    int order = strcmp(a->class_name, b->class_name);
    order = order != 0 ? order : strcmp(a->name, b->name);
    return order != 0 ? order : strcmp(a->descriptor, b->descriptor);
}

size_t pj_methods_of_class(const pj_linking *linking, size_t first) {
    size_t end = first;
    while (end < linking->count &&
           strcmp(linking->methods[end].class_name, linking->methods[first].class_name) == 0) {
        end++;
    }
    return end - first;
}

/* The JVM looks for no name in which a digit would read as an escape, like the 1 of "_1". */
static bool reads_as_escape(const char *name, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if ((i == 0 || name[i - 1] == '/') && name[i] >= '0' && name[i] <= '3') {
            return true;
        }
    }
    return false;
}

/* As the JVM does, it tries the short name in every library and then the long one. */
static void link_by_name(const pj_linking *linking, pj_checked_native *method) {
    if (reads_as_escape(method->class_name, strlen(method->class_name)) ||
        reads_as_escape(method->name, strlen(method->name))) {
        return;
    }
    const char *descriptors[] = {NULL, method->descriptor};
    size_t tries =
        reads_as_escape(method->descriptor, pj_parameters_length(method->descriptor)) ? 1 : 2;
    pj_text name = {0};
    pj_jni_symbol *best = NULL;
    for (size_t i = 0; i < tries; i++) {
        pj_text_clear(&name);
        pj_text_add_jni_function(&name, method->class_name, method->name, descriptors[i]);
        for (size_t j = 0; j < linking->library_count; j++) {
            pj_jni_symbol *found =
                pj_library_symbol(&linking->libraries[j].content, pj_string(&name));
            best = found != NULL && (best == NULL || found->state < best->state) ? found : best;
        }
    }
    pj_text_free(&name);
    if (best != NULL) {
        best->is_used = true;
        method->symbol = best;
        method->state = best->state == PJ_SYMBOL_EXPORTED ? PJ_EXPORTED : PJ_UNLINKED;
    }
}

static int compare_row(const pj_native_row *row, const char *name, const char *descriptor) {
    int order = strcmp(row->name, name);
    return order != 0 || descriptor == NULL ? order : strcmp(row->descriptor, descriptor);
}

/* JNINativeMethods come before prejni_natives of the same name and descriptor. */
static int compare_rows(const void *left, const void *right) {
    const pj_native_row *a = &((const pj_library_row *)left)->row;
    const pj_native_row *b = &((const pj_library_row *)right)->row;
    int order = compare_row(a, b->name, b->descriptor);
    order = order != 0 ? order
                       : strcmp(a->class_name == NULL ? "" : a->class_name,
                                b->class_name == NULL ? "" : b->class_name);
    order = order != 0 ? order : a->is_static - b->is_static;
    return order != 0 ? order : a->is_optional - b->is_optional;
}

static void gather_rows(pj_linking *linking, const pj_shading *shading) {
    for (size_t i = 0; i < linking->library_count; i++) {
        pj_named_library *library = &linking->libraries[i];
        for (size_t j = 0; j < library->content.row_count; j++) {
            pj_native_row row = library->content.rows[j];
            if (row.class_name != NULL) {
                row.class_name = pj_shaded_copy(pj_shade_class, shading, row.class_name);
                row.descriptor = pj_shaded_copy(pj_shade_descriptor, shading, row.descriptor);
            }
            linking->rows = pj_grow(linking->rows, linking->row_count, sizeof *linking->rows);
            linking->rows[linking->row_count++] = (pj_library_row){row, library, false};
        }
    }
    if (linking->rows != NULL) {
        qsort(linking->rows, linking->row_count, sizeof *linking->rows, compare_rows);
    }
}

/* The first row that is not before these. A NULL descriptor stands for any. */
static size_t first_row(const pj_linking *linking, const char *name, const char *descriptor) {
    size_t at = 0;
    for (size_t end = linking->row_count; at < end;) {
        size_t middle = at + (end - at) / 2;
        if (compare_row(&linking->rows[middle].row, name, descriptor) < 0) {
            at = middle + 1;
        } else {
            end = middle;
        }
    }
    return at;
}

static void link_to_row(pj_checked_native *method, pj_library_row *row) {
    row->is_used = true;
    if (method->state == PJ_UNLINKED) {
        method->state = PJ_REGISTERED;
        method->registrar = row->library;
    }
}

/* False if `holder` declares no such native method. */
static bool link_in_class(pj_linking *linking, const char *holder, pj_library_row *at) {
    pj_checked_native key = {holder, at->row.name, at->row.descriptor, .state = PJ_UNLINKED};
    pj_checked_native *method =
        linking->count == 0
            ? NULL
            : bsearch(&key, linking->methods, linking->count, sizeof key, compare_methods);
    if (method != NULL && method->is_static == at->row.is_static) {
        link_to_row(method, at);
    }
    return at->is_used;
}

/* For a row whose class does not declare it: it may be inherited, or else the load would fail. */
static void resolve_row(pj_linking *linking, const pj_loader *loader, pj_library_row *at,
                        pj_findings *findings) {
    const pj_native_row *row = &at->row;
    const pj_jvm *jvm = &loader->jvm;
    jclass klass = pj_load_listed_class(findings, loader, at->library->path, row->class_name,
                                        !row->is_optional);
    if (klass == NULL) {
        return;
    }
    pj_hierarchy methods = {
        .jvmti = jvm->jvmti, .env = jvm->env, .klass = klass, .order = PJ_METHOD_ORDER};
    const pj_declared *found =
        pj_hierarchy_find(&methods, row->name, row->descriptor, row->is_static);
    pj_jvm_expect(jvm, !methods.failed);
    pj_text text = {0};
    if (found != NULL && (found->modifiers & JVM_ACC_NATIVE) != 0) {
        pj_jvm_expect(jvm, pj_text_add_jni_name(&text, jvm->jvmti, found->holder));
        link_in_class(linking, pj_string(&text), at);
    } else if (found != NULL && !row->is_optional) {
        pj_text_add_dotted(&text, row->class_name);
        pj_text_add(&text, " has the method \"");
        pj_text_add_declaration(&text, row->name, row->descriptor);
        pj_text_add(&text, "\", but it is not native");
        pj_note_problem(findings, PJ_STRAY_NATIVE, at->library->path, row->class_name,
                        pj_string(&text));
    } else if (!row->is_optional) {
        pj_suggestion wanted = {row->name, row->descriptor, true, .is_static = row->is_static};
        pj_hierarchy_suggest(&methods, &wanted);
        pj_note_member(findings, at->library->path, row->class_name, &wanted);
        pj_text_free(&wanted.nearest);
    }
    pj_text_free(&text);
    pj_hierarchy_free(&methods);
    (*jvm->env)->DeleteLocalRef(jvm->env, klass);
}

static void link_prejni_rows(pj_linking *linking, const pj_loader *loader, pj_findings *findings) {
    for (size_t i = 0; i < linking->row_count; i++) {
        pj_library_row *at = &linking->rows[i];
        if (at->row.class_name == NULL) {
            continue;
        }
        if (i > 0 && compare_rows(at - 1, at) == 0) {
            at->is_used = at[-1].is_used;
        } else if (!link_in_class(linking, at->row.class_name, at)) {
            resolve_row(linking, loader, at, findings);
        }
    }
}

static size_t count_in_state(const pj_checked_native *methods, size_t count, pj_link_state state) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        found += methods[i].state == state;
    }
    return found;
}

/* Libraries that follow shading put a class's name together, so only its last part is certain. */
static bool names_class(pj_named_library *library, const char *class_name) {
    pj_text name = {0};
    pj_text_format(&name, "%s;", pj_simple_name(class_name, strlen(class_name)));
    bool is_named = pj_library_has_string(&library->content, pj_string(&name), name.length - 1) ||
                    pj_library_has_string(&library->content, name.data, name.length);
    pj_text_free(&name);
    return is_named;
}

/*
 * A JNINativeMethod does not give its class. So it goes to each class that has such a method and
 * that the library names or is called by; `as_last_resort`, to any class, if it is still free.
 */
static void link_plain_rows(pj_linking *linking, pj_checked_native *methods, size_t count,
                            bool as_last_resort) {
    bool has_export = count_in_state(methods, count, PJ_EXPORTED) > 0;
    for (pj_checked_native *method = methods; method < methods + count; method++) {
        bool wants_row = !as_last_resort || method->state == PJ_UNLINKED;
        for (size_t i = first_row(linking, method->name, method->descriptor);
             wants_row && i < linking->row_count && linking->rows[i].row.class_name == NULL &&
             compare_row(&linking->rows[i].row, method->name, method->descriptor) == 0;
             i++) {
            pj_library_row *at = &linking->rows[i];
            if (as_last_resort ? !at->is_used
                               : has_export || names_class(at->library, method->class_name)) {
                /* Of equal rows, each class takes one that is free, if there is one. */
                wants_row = at->is_used;
                link_to_row(method, at);
            }
        }
    }
}

/* The next class of the application's in a descriptor, after its "L"; or NULL. */
static const char *next_own_class(const char *descriptor) {
    for (const char *at = descriptor; at != NULL && (at = strchr(at, 'L')) != NULL;
         at = strchr(at, ';')) {
        if (!pj_is_jdk_class(++at)) {
            return at;
        }
    }
    return NULL;
}

/* Whole, or as netty has it: cut where a package would go. */
static bool has_descriptor(pj_library *library, const char *descriptor) {
    if (pj_library_has_string(library, descriptor, strlen(descriptor))) {
        return true;
    }
    const char *piece = descriptor;
    for (const char *cut = next_own_class(descriptor); cut != NULL && strchr(cut, ';') != NULL;
         cut = next_own_class(strchr(cut, ';'))) {
        if (!pj_library_has_string(library, piece, (size_t)(cut - piece))) {
            return false;
        }
        piece = pj_simple_name(cut, strcspn(cut, ";"));
    }
    return pj_library_has_string(library, piece, strlen(piece));
}

static bool has_stray_row(const pj_linking *linking, const char *name) {
    for (size_t i = first_row(linking, name, NULL);
         i < linking->row_count && compare_row(&linking->rows[i].row, name, NULL) == 0; i++) {
        if (!linking->rows[i].is_used) {
            return true;
        }
    }
    return false;
}

/*
 * An array on the stack or the heap leaves only its strings in the file. Those could be there by
 * chance, so they do not count for a class that is mostly linked in another way, except where
 * shading would keep a descriptor out of a static array.
 */
static void link_by_strings(pj_linking *linking, pj_checked_native *methods, size_t count) {
    size_t exported = count_in_state(methods, count, PJ_EXPORTED);
    size_t registered = count_in_state(methods, count, PJ_REGISTERED);
    for (pj_checked_native *method = methods; exported * 2 <= count && method < methods + count;
         method++) {
        if (method->state != PJ_UNLINKED || has_stray_row(linking, method->name) ||
            (registered * 2 > count && next_own_class(method->descriptor) == NULL)) {
            continue;
        }
        for (size_t i = 0; i < linking->library_count && method->state != PJ_UNVERIFIED; i++) {
            pj_named_library *library = &linking->libraries[i];
            if (pj_library_has_string(&library->content, method->name, strlen(method->name)) &&
                (exported > 0 || names_class(library, method->class_name))) {
                if (has_descriptor(&library->content, method->descriptor)) {
                    method->state = PJ_UNVERIFIED;
                    method->registrar = library;
                } else if (method->symbol == NULL) {
                    method->state = PJ_ONLY_NAMED;
                }
            }
        }
    }
    for (pj_checked_native *method = methods; method < methods + count; method++) {
        if (method->registrar != NULL) {
            method->registrar->has_table = true;
            method->registrar->has_registering_export |= exported > 0;
        }
    }
}

void pj_link_natives(pj_linking *linking, const pj_loader *loader, const pj_shading *shading,
                     pj_findings *findings) {
    if (linking->count > 1) {
        qsort(linking->methods, linking->count, sizeof *linking->methods, compare_methods);
    }
    for (size_t i = 0; i < linking->count; i++) {
        link_by_name(linking, &linking->methods[i]);
    }
    gather_rows(linking, shading);
    link_prejni_rows(linking, loader, findings);
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0, count; i < linking->count; i += count) {
            count = pj_methods_of_class(linking, i);
            link_plain_rows(linking, linking->methods + i, count, pass == 1);
        }
    }
    for (size_t i = 0, count; i < linking->count; i += count) {
        count = pj_methods_of_class(linking, i);
        link_by_strings(linking, linking->methods + i, count);
    }
}
