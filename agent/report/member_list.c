#include "member_list.h"

#include "cache/members.h"
#include "support/descriptors.h"

#include <inttypes.h>
#include <stdlib.h>
#include <utlist.h>

#define COLUMNS "  %6s  %-9s  %-15s  "

/* One class's name and rows. */
typedef struct section {
    pj_text text;
    struct section *next;
} section;

typedef struct {
    jvmtiEnv *jvmti;
    bool is_direct;
    bool failed;
    section *sections;
    size_t classes;
    size_t ahead;
    size_t on_demand;
} member_list;

typedef const pj_map_entry *row;

static int group_of(row entry) {
    return entry->kind == PJ_KEY_MISSING ? 0 : 1 + pj_is_method(pj_entry_descriptor(entry));
}

/* What is missing, the fields and the methods, each by name. */
static int compare_rows(const void *left, const void *right) {
    row a = *(const row *)left;
    row b = *(const row *)right;
    int order = group_of(a) - group_of(b);
    order = order != 0 ? order : strcmp(a->text, b->text);
    return order != 0 ? order : strcmp(pj_entry_descriptor(a), pj_entry_descriptor(b));
}

static void add_member(member_list *list, pj_text *text, row entry, bool is_ahead) {
    const pj_member *member = &entry->member;
    const char *why_not = pj_member_why_not_direct(member, pj_entry_descriptor(entry));
    char path[24] = "direct";
    if (why_not != NULL || !list->is_direct) {
        snprintf(path, sizeof path, "JNI (%s)", why_not == NULL ? "this JVM" : why_not);
    }
    char offset[16] = "-";
    if (member->offset != 0) {
        snprintf(offset, sizeof offset, "%" PRIu32, member->offset);
    }
    pj_text_format(text, COLUMNS "%s", offset, is_ahead ? "ahead" : "on demand", path,
                   (member->modifiers & JVM_ACC_STATIC) != 0 ? "static " : "");
    pj_text_add_declaration(text, entry->text, pj_entry_descriptor(entry));
    pj_text_add(text, "\n");
    *(is_ahead ? &list->ahead : &list->on_demand) += 1;
}

static void add_rows(member_list *list, pj_text *text, row first) {
    size_t count;
    row each;
    LL_COUNT2(first, each, count, next_in_class);
    row *rows = calloc(count + 1, sizeof(row));
    if (rows == NULL) {
        list->failed = true;
        return;
    }
    count = 0;
    LL_FOREACH2(first, each, next_in_class) {
        if (each->kind == PJ_KEY_MISSING || each->member.source != PJ_LOOKED_UP) {
            rows[count++] = each;
        }
    }
    qsort((void *)rows, count, sizeof(row), compare_rows);
    for (size_t i = 0; i < count; i++) {
        each = rows[i];
        bool is_ahead = each->member.source == PJ_AHEAD;
        /* A field that was listed without its ID has a second entry once a table has asked. */
        if (i + 1 < count && compare_rows(&rows[i], &rows[i + 1]) == 0) {
            is_ahead = true;
            i++;
            each = each->member.id == NULL ? rows[i] : each;
        }
        if (each->kind == PJ_KEY_MISSING) {
            pj_text_format(text, "  missing: %s", each->text);
        } else {
            add_member(list, text, each, is_ahead);
        }
    }
    free((void *)rows);
}

static void add_class(void *context, jclass klass, const pj_class *cached) {
    member_list *list = context;
    list->classes++;
    pj_text name = {0};
    section *added = calloc(1, sizeof *added);
    if (added != NULL && pj_text_add_jni_name(&name, list->jvmti, klass)) {
        pj_text_add_dotted(&added->text, name.data);
        pj_text_add(&added->text, "\n");
        add_rows(list, &added->text, cached->entries.first);
    }
    pj_text_free(&name);
    list->failed |= added == NULL || added->text.length == 0 || added->text.failed;
    if (added != NULL) {
        LL_PREPEND(list->sections, added);
    }
}

static int compare_sections(const section *a, const section *b) {
    return strcmp(a->text.data, b->text.data);
}

void pj_text_add_members(pj_text *totals, pj_text *rows, jvmtiEnv *jvmti, JNIEnv *env,
                         bool is_direct) {
    member_list list = {.jvmti = jvmti, .is_direct = is_direct};
    pj_classes_visit(env, add_class, &list);
    pj_text_format(totals, "classes:      %zu loaded, %zu unloaded\n", list.classes,
                   pj_classes_reported() - list.classes);
    pj_text_format(totals, "members:      %zu resolved ahead, %zu on demand\n", list.ahead,
                   list.on_demand);
    rows->failed |= list.failed;
    if (list.classes > 0 && !list.failed) {
        pj_text_format(rows, "\n" COLUMNS "member\n", "offset", "resolved", "path");
        LL_SORT(list.sections, compare_sections);
    }
    for (section *each = list.sections, *next; each != NULL; each = next) {
        next = each->next;
        pj_text_add(rows, list.failed ? "" : each->text.data);
        pj_text_free(&each->text);
        free(each);
    }
}
