#include "cli/tables.h"

#include "cli/inspect.h"
#include "members/declared.h"
#include "support/descriptors.h"
#include "support/utf8.h"

#include <prejni/check.h>

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    const prejni_member *members;
    size_t count;
} table;

static table *offered;
static size_t offered_count;

/* A library's constructors call this, inside dlopen. */
void prejni_offer_table_(const char *name, const prejni_member *members, size_t count) {
    offered = pj_grow(offered, offered_count, sizeof *offered);
    offered[offered_count++] = (table){name, members, count};
}

typedef struct {
    const pj_loader *loader;
    pj_findings *findings;
    const char *source;
} checker;

static void refuse_row(const checker *in, const char *class_name, const char *name,
                       const char *cause) {
    pj_text message = {0};
    pj_text_add_dotted(&message, class_name);
    if (name != NULL) {
        pj_text_add(&message, ".");
        pj_text_add_printable(&message, name);
    }
    pj_text_format(&message, " %s", cause);
    pj_note_problem(in->findings, PJ_BAD_TABLE_ROW, in->source, class_name, pj_string(&message));
    pj_text_free(&message);
}

/* The row's descriptor, or NULL if its slot can't take it. */
static const char *descriptor_of(const prejni_member *row) {
    uint32_t type = row->kind & ~(uint32_t)PREJNI_KIND_MASK;
    if (type >= PREJNI_TYPE_BOOLEAN && type < PREJNI_TYPE_OBJECT) {
        return pj_primitive_descriptor(type);
    }
    const char *given = row->descriptor == NULL ? "" : row->descriptor;
    bool suits =
        type == PREJNI_TYPE_OBJECT ? pj_type_at(given) == PREJNI_TYPE_OBJECT : pj_is_method(given);
    return suits && pj_last_type(given) != NULL ? given : NULL;
}

static void check_member(const checker *in, const prejni_member *row, const pj_members *hierarchy) {
    uint32_t sort = row->kind & PREJNI_KIND_MASK;
    const char *descriptor = descriptor_of(row);
    if (row->name == NULL || descriptor == NULL) {
        refuse_row(in, row->class_name, row->name, "has a descriptor that its slot cannot take");
        return;
    }
    bool is_static = sort == PREJNI_KIND_STATIC_FIELD || sort == PREJNI_KIND_CONSTANT ||
                     sort == PREJNI_KIND_STATIC_METHOD;
    const pj_member *member = pj_hierarchy_find(hierarchy, row->name, descriptor, is_static);
    if (member != NULL) {
        in->findings->members++;
        if (sort == PREJNI_KIND_CONSTANT && !pj_member_is_constant(member, row->class_name)) {
            refuse_row(in, row->class_name, row->name,
                       "can change; bind it as a static field, not as a constant");
        }
    } else if ((row->flags & PREJNI_OPTIONAL) == 0) {
        pj_text wanted = {0};
        pj_text_add(&wanted, is_static ? "static " : "");
        pj_text_add_declaration(&wanted, row->name, descriptor);
        bool is_method = pj_is_method(descriptor);
        pj_note_member(in->findings, in->source, row->class_name, is_method, pj_string(&wanted),
                       pj_hierarchy_nearest(hierarchy, is_method, row->name, descriptor));
        pj_text_free(&wanted);
    }
}

/* Checks all the rows of one class. */
static void check_class(const checker *in, const prejni_member *rows, size_t count) {
    const pj_jvm *jvm = &in->loader->jvm;
    if (strchr(rows->class_name, '.') != NULL) {
        refuse_row(in, rows->class_name, NULL,
                   "is written with dots; JNI takes slashes, and $ for a nested class");
        return;
    }
    jclass klass;
    pj_text cause = {0};
    pj_class_state state = pj_load_class(in->loader, rows->class_name, &klass, &cause);
    if (state != PJ_CLASS_PREPARED) {
        bool matters = state == PJ_CLASS_BROKEN;
        for (size_t i = 0; i < count; i++) {
            matters |= (rows[i].flags & PREJNI_OPTIONAL) == 0;
        }
        if (matters) {
            pj_note_class(in->findings, in->loader, in->source, rows->class_name, state,
                          pj_string(&cause));
        }
        pj_text_free(&cause);
        return;
    }
    in->findings->classes++;
    pj_members hierarchy = pj_hierarchy_of(jvm, klass);
    for (size_t i = 0; i < count; i++) {
        if (rows[i].kind != PREJNI_KIND_CLASS) {
            check_member(in, &rows[i], &hierarchy);
        }
    }
    pj_members_free(&hierarchy);
    (*jvm->env)->DeleteLocalRef(jvm->env, klass);
}

static int by_class_and_name(const void *left, const void *right) {
    const prejni_member *a = left;
    const prejni_member *b = right;
    int order = strcmp(a->class_name, b->class_name);
    return order != 0 ? order
                      : strcmp(a->name == NULL ? "" : a->name, b->name == NULL ? "" : b->name);
}

static void check_table(const checker *in, const table *checked) {
    prejni_member *rows = NULL;
    size_t count = 0;
    for (size_t i = 0; i < checked->count; i++) {
        if (checked->members[i].slot == NULL || checked->members[i].class_name == NULL) {
            pj_note_problem(in->findings, PJ_BAD_TABLE_ROW, in->source, NULL,
                            "a row is empty; check the array's length");
        } else {
            rows = pj_grow(rows, count, sizeof *rows);
            rows[count++] = checked->members[i];
        }
    }
    if (count > 1) {
        qsort(rows, count, sizeof *rows, by_class_and_name);
    }
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && strcmp(rows[start].class_name, rows[end].class_name) == 0) {
            end++;
        }
        check_class(in, rows + start, end - start);
    }
    free(rows);
}

void pj_check_tables(const pj_loader *loader, const char *library, pj_findings *findings) {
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
        pj_text_clear(&source);
        pj_text_format(&source, "%s(%s)", library, offered[i].name);
        pj_note_source(findings, pj_string(&source));
        check_table(&(checker){loader, findings, pj_string(&source)}, &offered[i]);
    }
    pj_text_free(&source);
}
