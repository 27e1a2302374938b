#include "cli/selection.h"

#include "cli/selected_files.h"
#include "cli/selector.h"
#include "hotspot/field_table.h"
#include "members/hierarchy.h"

#include <stdlib.h>
#include <string.h>

/* Lists every overload, inherited ones too, and returns whether there is any. */
static bool list_overloads(pj_selecting *s, pj_hierarchy *methods, const char *class_name,
                           const char *name) {
    bool has_any = false;
    for (size_t i = 0; pj_hierarchy_has(methods, i); i++) {
        const pj_declared *method = &methods->members[i];
        if (strcmp(method->name, name) == 0 && (method->modifiers & JVM_ACC_BRIDGE) == 0) {
            pj_selecting_list_member(s, class_name, name, method->descriptor);
            has_any = true;
        }
    }
    pj_need_memory(!methods->failed);
    return has_any;
}

static bool has_field(pj_hierarchy *fields, const char *name, bool may_be_inherited) {
    for (size_t i = 0; pj_hierarchy_has(fields, i); i++) {
        if (strcmp(fields->members[i].name, name) == 0) {
            return may_be_inherited || fields->members[i].holder == fields->klass;
        }
    }
    pj_need_memory(!fields->failed);
    return false;
}

/*
 * A bare name stands for methods, a field, or both: but not for the inherited field behind an
 * accessor, as in ByteBuffer:limit. If there is neither, both are reported.
 */
static void list_selected(pj_selecting *s, const pj_selector *selector) {
    const pj_jvm *jvm = &s->loader->jvm;
    jclass klass;
    if (pj_load_class(s->loader, selector->class_name, &klass, NULL) != PJ_CLASS_PREPARED) {
        return;
    }
    pj_hierarchy fields = {jvm->jvmti, jvm->env, pj_read_field_table, klass,
                           .order = PJ_FIELD_ORDER};
    pj_hierarchy methods = fields;
    methods.order = PJ_METHOD_ORDER;
    for (size_t i = 0; i < selector->count; i++) {
        const pj_selected_member *member = &selector->members[i];
        const char *name = member->name;
        bool is_method = member->parameters != NULL || strcmp(name, "<init>") == 0;
        bool has_overloads = !is_method && list_overloads(s, &methods, selector->class_name, name);
        bool is_field = !is_method && has_field(&fields, name, !has_overloads);
        if (is_field || (!is_method && !has_overloads)) {
            pj_selecting_list(s, selector->class_name, PJ_LISTED_FIELD, name, NULL);
        }
        if (!is_field && !has_overloads) {
            pj_selecting_list(s, selector->class_name, PJ_LISTED_METHOD, name, member->parameters);
        }
    }
    pj_hierarchy_free(&fields);
    pj_hierarchy_free(&methods);
    (*jvm->env)->DeleteLocalRef(jvm->env, klass);
}

static pj_selector parse(const char *argument, size_t length) {
    pj_selector selector;
    if (!pj_selector_parse(&selector, argument, length)) {
        pj_fail("\"%s\" names no class or members; write p.C, or p.C:field,method,method(int),new",
                argument);
    }
    return selector;
}

static void take_selected(pj_selecting *s, const char *argument, const pj_selector *selector,
                          pj_extent how_much) {
    pj_selecting_source(s, argument);
    pj_selecting_list(s, selector->class_name, PJ_LISTED_CLASS, "", NULL);
    pj_take_class_file(s, selector->class_name, how_much);
    list_selected(s, selector);
}

/* The mark of a selector's member, or of its class if it has none. */
static pj_mark *mark_of(pj_selecting *s, const pj_selector *selector, size_t index) {
    const pj_selected_member *member = selector->count == 0 ? NULL : &selector->members[index];
    return pj_marks_add(&s->result.marks, selector->class_name, member == NULL ? "" : member->name,
                        member == NULL || member->parameters == NULL ? "" : member->parameters);
}

static void take_class(pj_selecting *s, const char *argument) {
    pj_selector selector = parse(argument, strlen(argument));
    take_selected(s, argument, &selector, selector.has_list ? PJ_ONLY_THE_CLASS : PJ_EVERY_MEMBER);
    pj_selector_free(&selector);
}

static void take_excluded(pj_selecting *s, const char *argument) {
    pj_selector selector = parse(argument, strlen(argument));
    for (size_t i = 0; i == 0 || i < selector.count; i++) {
        mark_of(s, &selector, i)->excluded_by = argument;
    }
    pj_selector_free(&selector);
}

/* For "p.*", the length of "p"; else 0. */
static size_t package_length(const char *argument) {
    size_t length = strlen(argument);
    return length > 2 && strcmp(argument + length - 2, ".*") == 0 ? length - 2 : 0;
}

/* It takes nothing itself, and so comes after the other inputs. */
static void mark_optional_package(pj_selecting *s, const char *argument) {
    size_t length = package_length(argument);
    if (length == 0) {
        return;
    }
    char *written = pj_copy(argument);
    written[length] = '\0';
    const char *package = pj_class_named("--optional", written);
    free(written);
    bool has_any = false;
    for (const pj_entry *entry = s->manifest->entries; entry != NULL; entry = entry->hh.next) {
        if (pj_is_in_package(entry->name, package)) {
            pj_marks_add(&s->result.marks, entry->name, "", "")->is_optional = true;
            has_any = true;
        }
    }
    if (!has_any) {
        pj_warn("warning: --optional %s matches nothing", argument);
    }
}

static void take_optional(pj_selecting *s, const char *argument) {
    if (package_length(argument) > 0) {
        return;
    }
    pj_selector selector = parse(argument, strlen(argument));
    take_selected(s, argument, &selector, PJ_ONLY_THE_CLASS);
    for (size_t i = 0; i == 0 || i < selector.count; i++) {
        mark_of(s, &selector, i)->is_optional = true;
    }
    pj_selector_free(&selector);
}

static void take_peer(pj_selecting *s, const char *argument) {
    size_t length = strcspn(argument, "=");
    pj_selector selector = parse(argument, length);
    if (selector.count == 0) {
        pj_fail("--peer takes a field, as in p.C:address or p.C:address=java.io.IOException");
    }
    take_selected(s, argument, &selector, PJ_ONLY_THE_CLASS);
    for (size_t i = 0; i < selector.count; i++) {
        pj_selecting_list(s, selector.class_name, PJ_LISTED_FIELD, selector.members[i].name, NULL);
        pj_selecting_mark_peer(
            s, mark_of(s, &selector, i),
            argument[length] == '\0' ? NULL : pj_class_named("--peer", argument + length + 1));
    }
    pj_selector_free(&selector);
}

static void take_each(pj_selecting *s, const pj_strings *arguments,
                      void (*take)(pj_selecting *, const char *)) {
    for (size_t i = 0; i < arguments->count; i++) {
        take(s, arguments->items[i]);
    }
}

static void take_annotation(pj_selecting *s, const char *argument) {
    pj_text descriptor = {0};
    pj_text_format(&descriptor, "L%s;", pj_class_named("--annotation", argument));
    pj_strings_add(&s->annotations, pj_string(&descriptor));
}

static void warn_of_unused_options(const pj_selecting *s) {
    const pj_command_line *line = s->line;
    for (size_t i = 0; i < line->excluded.count; i++) {
        if (!s->has_excluded[i]) {
            pj_warn("warning: --exclude %s matches nothing", line->excluded.items[i]);
        }
    }
    for (size_t i = 0; i < line->annotations.count; i++) {
        if (!s->is_mentioned[i]) {
            pj_warn("warning: @%s marks nothing; check its name and its retention",
                    line->annotations.items[i]);
        }
    }
}

pj_selection pj_select(const pj_loader *loader, const pj_command_line *line,
                       pj_manifest *manifest) {
    pj_selecting s = {loader, line, manifest,
                      .has_excluded = pj_new_array(line->excluded.count, sizeof(bool)),
                      .is_mentioned = pj_new_array(line->annotations.count + 1, sizeof(bool))};
    take_each(&s, &line->annotations, take_annotation);
    take_annotation(&s, "org.prejni.annotations.UsedByNative");
    take_each(&s, &line->excluded, take_excluded);
    /* A manifest's exceptions need their constructors kept too. */
    for (const pj_entry *entry = manifest->entries; line->format != PJ_FORMAT_C && entry != NULL;
         entry = entry->hh.next) {
        if (pj_is_throwable(loader, entry->name)) {
            s.source = entry->listed[0].source;
            pj_take_class_file(&s, entry->name, PJ_ONLY_THE_CLASS);
        }
    }
    if (line->packages.count + line->annotations.count > 0 ||
        line->manifests.count + line->classes.count == 0) {
        pj_search_classes(&s);
    }
    take_each(&s, &line->classes, take_class);
    take_each(&s, &line->optional, take_optional);
    take_each(&s, &line->peers, take_peer);
    take_each(&s, &line->optional, mark_optional_package);
    pj_settle_natives(&s);
    warn_of_unused_options(&s);
    free(s.is_mentioned);
    free(s.has_excluded);
    free((void *)s.annotations.items);
    return s.result;
}
