#include "cli/tables.h"

#include "cli/throwable.h"
#include "hotspot/field_table.h"
#include "members/hierarchy.h"
#include "support/table_rules.h"

#include <prejni/check.h>

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const prejni_member *members;
    size_t count;
} offered_table;

static offered_table *offered;
static size_t offered_count;

/* A library's constructors call this, inside dlopen. */
void prejni_offer_table_(const char *name, const prejni_member *members, size_t count) {
    offered = pj_grow(offered, offered_count, sizeof *offered);
    offered[offered_count++] = (offered_table){name, members, count};
}

typedef struct {
    const pj_loader *loader;
    const pj_shading *shading;
    pj_findings *findings;
    const char *source;
} checker;

static void refuse(const checker *in, const prejni_member *member, pj_broken_rule rule) {
    pj_text message = {0};
    pj_text_add_dotted(&message, member->class_name);
    pj_text_add_broken_rule(&message, rule, member);
    pj_note_problem(in->findings, PJ_BAD_TABLE_ROW, in->source, member->class_name,
                    pj_string(&message));
    pj_text_free(&message);
}

static void check_member(const checker *in, const prejni_member *member, pj_hierarchy *fields,
                         pj_hierarchy *methods) {
    if (pj_member_type(member) == 0) {
        refuse(in, member, PJ_DESCRIPTOR_UNSUITED);
        return;
    }
    const char *descriptor = pj_member_descriptor(member);
    pj_suggestion wanted = {.name = member->name,
                            .descriptor = descriptor,
                            .is_method = pj_is_method(descriptor),
                            .is_static = pj_member_is_static(member)};
    pj_hierarchy *hierarchy = wanted.is_method ? methods : fields;
    const pj_declared *found =
        pj_hierarchy_find(hierarchy, member->name, descriptor, wanted.is_static);
    pj_jvm_expect(&in->loader->jvm, !hierarchy->failed);
    if (found != NULL) {
        pj_text holder = {0};
        pj_jvm_expect(&in->loader->jvm,
                      pj_text_add_jni_name(&holder, hierarchy->jvmti, found->holder));
        pj_count_member(in->findings, holder.data, member->name, descriptor);
        pj_text_free(&holder);
        if ((member->kind & PREJNI_KIND_MASK) == PREJNI_KIND_CONSTANT &&
            !pj_is_constant(member->class_name, found->modifiers)) {
            refuse(in, member, PJ_FIELD_NOT_CONSTANT);
        }
    } else if (pj_any_required(member, 1)) {
        pj_hierarchy_suggest(hierarchy, &wanted);
        pj_note_member(in->findings, in->source, member->class_name, &wanted);
        pj_text_free(&wanted.nearest);
    }
}

/*
 * A table does not say which classes are for prejni_throw. One with a constructor's handle is
 * taken to be thrown through that. It is an error only for a class of the binding's that has no
 * other handle, which is almost certainly there to be thrown.
 */
static void check_throwing(const checker *in, const prejni_member *members, size_t count) {
    bool has_class = false;
    bool has_constructor = false;
    for (size_t i = 0; i < count; i++) {
        has_class |= members[i].kind == PREJNI_KIND_CLASS;
        has_constructor |= members[i].kind == PREJNI_KIND_CONSTRUCTOR;
    }
    if (has_class && !has_constructor) {
        pj_check_throwable(in->loader, in->source, members->class_name,
                           count == 1 && !pj_is_jdk_class(members->class_name), in->findings);
    }
}

/* Checks all the members of one class. */
static void check_class(const checker *in, const prejni_member *members, size_t count) {
    const pj_jvm *jvm = &in->loader->jvm;
    if (pj_has_dots(members->class_name)) {
        refuse(in, members, PJ_CLASS_HAS_DOTS);
        return;
    }
    jclass klass = pj_load_listed_class(in->findings, in->loader, in->source, members->class_name,
                                        pj_any_required(members, count));
    if (klass == NULL) {
        return;
    }
    pj_count_class(in->findings, members->class_name);
    pj_hierarchy fields = {.jvmti = jvm->jvmti,
                           .env = jvm->env,
                           .read_fields = pj_read_field_table,
                           .klass = klass,
                           .order = PJ_FIELD_ORDER};
    pj_hierarchy methods = fields;
    methods.order = PJ_METHOD_ORDER;
    for (size_t i = 0; i < count; i++) {
        if (members[i].kind != PREJNI_KIND_CLASS) {
            check_member(in, &members[i], &fields, &methods);
        }
    }
    pj_hierarchy_free(&fields);
    pj_hierarchy_free(&methods);
    (*jvm->env)->DeleteLocalRef(jvm->env, klass);
    check_throwing(in, members, count);
}

static int compare_strings(const char *a, const char *b) {
    return strcmp(a == NULL ? "" : a, b == NULL ? "" : b);
}

/* By all but the slot and the flags. */
static int compare_rows(const prejni_member *a, const prejni_member *b) {
    int order = compare_strings(a->class_name, b->class_name);
    order = order != 0 ? order : compare_strings(a->name, b->name);
    order = order != 0 ? order : compare_strings(a->descriptor, b->descriptor);
    return order != 0 ? order : (a->kind > b->kind) - (a->kind < b->kind);
}

/* Of equal rows, a required one is first. */
static int by_row_then_flags(const void *left, const void *right) {
    const prejni_member *a = left;
    const prejni_member *b = right;
    int order = compare_rows(a, b);
    return order != 0 ? order : (a->flags > b->flags) - (a->flags < b->flags);
}

/* Each source file that includes a generated header offers a copy of its table. */
static bool repeats_a_table(const offered_table *first, const offered_table *table) {
    for (const offered_table *earlier = first; earlier < table; earlier++) {
        bool is_same = earlier->count == table->count;
        for (size_t i = 0; is_same && i < table->count; i++) {
            is_same = by_row_then_flags(&earlier->members[i], &table->members[i]) == 0;
        }
        if (is_same) {
            return true;
        }
    }
    return false;
}

static void check_table(const checker *in, const offered_table *checked) {
    prejni_member *sorted = NULL;
    size_t count = 0;
    for (size_t i = 0; i < checked->count; i++) {
        if (!pj_member_is_complete(&checked->members[i])) {
            pj_note_problem(in->findings, PJ_BAD_TABLE_ROW, in->source, NULL,
                            "a member is incomplete; check the array's length");
        } else {
            sorted = pj_grow(sorted, count, sizeof *sorted);
            prejni_member *row = &sorted[count++];
            *row = checked->members[i];
            row->class_name = pj_shaded_copy(pj_shade_class, in->shading, row->class_name);
            row->descriptor = pj_shaded_copy(pj_shade_descriptor, in->shading, row->descriptor);
        }
    }
    if (count > 1) {
        qsort(sorted, count, sizeof *sorted, by_row_then_flags);
        size_t kept = 1;
        for (size_t i = 1; i < count; i++) {
            if (compare_rows(&sorted[kept - 1], &sorted[i]) != 0) {
                sorted[kept++] = sorted[i];
            }
        }
        count = kept;
    }
    for (size_t start = 0, length = 0; start < count; start += length) {
        length = pj_class_run_length(sorted + start, count - start);
        check_class(in, sorted + start, length);
    }
    free(sorted);
}

void pj_check_tables(const pj_loader *loader, const char *library, const pj_shading *shading,
                     pj_findings *findings) {
    /* dlopen would search for a name without a slash. */
    char *path = realpath(library, NULL);
    if (path == NULL) {
        pj_fail("%s: cannot be read: %s", library, strerror(errno));
    }
    size_t first = offered_count;
    /* An earlier library that needs this one has brought its tables already. */
    bool is_new = dlopen(path, RTLD_LAZY | RTLD_NOLOAD) == NULL;
    if (is_new && dlopen(path, RTLD_LAZY | RTLD_LOCAL) == NULL) {
        pj_fail("%s: cannot be loaded: %s", library, dlerror());
    }
    free(path);
    if (offered_count == (is_new ? first : 0)) {
        pj_fail("%s: it has no table to check; write PREJNI_CHECKABLE(members); after the array",
                library);
    }
    pj_text source = {0};
    for (size_t i = first; i < offered_count; i++) {
        if (repeats_a_table(&offered[first], &offered[i])) {
            continue;
        }
        pj_text_clear(&source);
        pj_text_format(&source, "%s(%s)", library, offered[i].name);
        pj_note_source(findings, pj_string(&source));
        check_table(&(checker){loader, shading, findings, pj_string(&source)}, &offered[i]);
    }
    pj_text_free(&source);
}
