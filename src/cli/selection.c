#include "cli/selection.h"

#include "cli/class_file.h"
#include "cli/class_list.h"
#include "cli/selector.h"
#include "hotspot/field_table.h"
#include "members/hierarchy.h"
#include "support/names.h"
#include "support/utf8.h"

#include <stdlib.h>
#include <string.h>

#define TAKES_MESSAGE "(Ljava/lang/String;)"

/* How much of a class file is taken. Its marks always count, for whatever else is listed. */
typedef enum {
    ONLY_THE_CLASS,
    /* The marked members, and the native methods if anything is marked. */
    IF_MARKED,
    MARKED_AND_NATIVE,
    EVERY_MEMBER
} extent;

typedef struct {
    const pj_loader *loader;
    const pj_command_line *line;
    pj_manifest *manifest;
    /* What messages give as the origin of the listings that follow. */
    const pj_source *source;
    pj_strings annotations;
    pj_selection result;
    /* For each --exclude, whether it has kept anything out. */
    bool *has_excluded;
    /* For each of `annotations`, whether a class file mentions it. */
    bool *is_mentioned;
    size_t classes_taken;
} selecting;

static void set_source(selecting *s, const char *origin) {
    s->source = pj_manifest_add_source(s->manifest, origin);
    pj_need_memory(s->source != NULL);
}

static void list(selecting *s, const char *class_name, pj_listed_kind kind, const char *name,
                 const char *parameters) {
    pj_entry *entry = pj_manifest_add_entry(s->manifest, class_name);
    pj_need_memory(entry != NULL &&
                   pj_entry_add(entry, &(pj_listed){kind, name, parameters, NULL, s->source}));
}

static void list_member(selecting *s, const char *class_name, const char *name,
                        const char *descriptor) {
    size_t length = pj_parameters_length(descriptor);
    char *parameters = pj_copy(descriptor);
    parameters[length] = '\0';
    list(s, class_name, length > 0 ? PJ_LISTED_METHOD : PJ_LISTED_FIELD, name,
         length > 0 ? parameters : NULL);
    free(parameters);
}

/* `exception` may be NULL. It must live as long as the process. */
static void mark_peer(selecting *s, pj_mark *mark, const char *exception) {
    mark->after_close = exception == NULL ? "java/lang/IllegalStateException" : exception;
    list(s, mark->after_close, PJ_LISTED_CLASS, "", NULL);
    list(s, mark->after_close, PJ_LISTED_METHOD, "<init>", TAKES_MESSAGE);
}

static void note_annotated(selecting *s, const char *class_name, const char *name,
                           const char *descriptor, const pj_annotated *annotated) {
    if (!annotated->is_optional && !annotated->is_peer) {
        return;
    }
    pj_mark *mark = pj_marks_add(&s->result.marks, class_name, name, descriptor);
    mark->is_optional |= annotated->is_optional;
    if (annotated->is_peer && (*name == '\0' || pj_is_method(descriptor))) {
        pj_fail("%s: only a field can be a peer", s->source->path);
    }
    if (annotated->is_peer) {
        const char *type = annotated->after_close;
        pj_text exception = {0};
        if (type != NULL) {
            size_t wrapping = *type == 'L' && strlen(type) > 2;
            pj_text_append(&exception, type + wrapping, strlen(type) - 2 * wrapping);
        }
        mark_peer(s, mark, type == NULL ? NULL : pj_string(&exception));
    }
}

static bool is_excluded(selecting *s, const char *class_name, const char *name,
                        const char *descriptor) {
    const char *by = pj_marks_find(s->result.marks, class_name, name, descriptor).excluded_by;
    for (size_t i = 0; by != NULL && i < s->line->excluded.count; i++) {
        s->has_excluded[i] |= s->line->excluded.items[i] == by;
    }
    return by != NULL;
}

static bool is_native(const pj_file_member *member) {
    return pj_is_method(member->descriptor) && (member->modifiers & JVM_ACC_NATIVE) != 0;
}

/* javac gives a bridge the annotations of its target. */
static bool is_marked(const pj_file_member *member) {
    return member->annotated.is_marked &&
           !(pj_is_method(member->descriptor) && (member->modifiers & JVM_ACC_BRIDGE) != 0);
}

static bool is_jdk_class(const pj_loader *loader, const char *name) {
    const pj_jvm *jvm = &loader->jvm;
    jclass klass;
    jobject definer = NULL;
    bool is_there = pj_load_class(loader, name, &klass, NULL) == PJ_CLASS_PREPARED;
    pj_jvm_expect(jvm, !is_there || (*jvm->jvmti)->GetClassLoader(jvm->jvmti, klass, &definer) ==
                                        JVMTI_ERROR_NONE);
    bool is_ours = (*jvm->env)->IsSameObject(jvm->env, definer, loader->object);
    (*jvm->env)->DeleteLocalRef(jvm->env, definer);
    (*jvm->env)->DeleteLocalRef(jvm->env, klass);
    return is_there && !is_ours;
}

/* Those of another JDK may differ, so none is required. */
static void take_jdk_members(selecting *s, const pj_class_file *file) {
    for (size_t i = 0; i < file->count; i++) {
        const pj_file_member *member = &file->members[i];
        if ((member->modifiers & (JVM_ACC_PUBLIC | JVM_ACC_PROTECTED)) != 0 &&
            (member->modifiers & JVM_ACC_SYNTHETIC) == 0 &&
            !is_excluded(s, file->name, member->name, member->descriptor)) {
            list_member(s, file->name, member->name, member->descriptor);
            pj_marks_add(&s->result.marks, file->name, member->name, member->descriptor)
                ->is_optional = true;
        }
    }
}

/* The excluded ones go later, once the overloads are known. */
static void add_native(selecting *s, const char *class_name, const pj_file_member *member) {
    pj_selection *result = &s->result;
    result->natives = pj_grow(result->natives, result->native_count, sizeof *result->natives);
    result->natives[result->native_count++] =
        (pj_native_method){pj_copy(class_name), pj_copy(member->name), pj_copy(member->descriptor),
                           (member->modifiers & JVM_ACC_STATIC) != 0, false};
}

static bool has_anything(const pj_class_file *file, extent how_much) {
    bool has = file->annotated.is_marked;
    for (size_t i = 0; i < file->count; i++) {
        has |= is_marked(&file->members[i]) ||
               (how_much == MARKED_AND_NATIVE && is_native(&file->members[i]));
    }
    return has;
}

static void take_members(selecting *s, const pj_class_file *file, extent how_much) {
    note_annotated(s, file->name, "", "", &file->annotated);
    for (size_t i = 0; i < file->count; i++) {
        const pj_file_member *member = &file->members[i];
        note_annotated(s, file->name, member->name, member->descriptor, &member->annotated);
        if (how_much != ONLY_THE_CLASS && is_native(member)) {
            add_native(s, file->name, member);
        }
        bool is_wanted =
            (how_much != ONLY_THE_CLASS && is_marked(member)) ||
            (how_much == EVERY_MEMBER && !is_native(member) &&
             (member->modifiers & JVM_ACC_SYNTHETIC) == 0 && strcmp(member->name, "<clinit>") != 0);
        /* prejni_throw needs this constructor. */
        is_wanted |= strcmp(member->name, "<init>") == 0 &&
                     strcmp(member->descriptor, TAKES_MESSAGE "V") == 0 &&
                     pj_is_throwable(s->loader, file->name);
        if (is_wanted && !is_excluded(s, file->name, member->name, member->descriptor)) {
            list_member(s, file->name, member->name, member->descriptor);
        }
    }
}

static void take_class_file(selecting *s, const char *name, extent how_much) {
    pj_text bytes = {0};
    if (!pj_read_class_file(s->loader, name, &bytes)) {
        return;
    }
    pj_text path = {0};
    pj_text_add_printable(&path, name);
    pj_text_add(&path, ".class");
    pj_class_file file;
    if (!pj_class_file_parse(&file, pj_string(&bytes), bytes.length, &s->annotations)) {
        pj_fail("%s: the class file is damaged", pj_string(&path));
    }
    for (size_t i = 0; i < s->annotations.count; i++) {
        const char *type = s->annotations.items[i];
        s->is_mentioned[i] |= memmem(bytes.data, bytes.length, type, strlen(type)) != NULL;
    }
    bool is_searched = how_much == IF_MARKED || how_much == MARKED_AND_NATIVE;
    /* A file in another folder than its package's is no class of this class path. */
    if (strcmp(file.name, name) == 0 &&
        (!is_searched || (has_anything(&file, how_much) && !is_excluded(s, name, "", "")))) {
        if (is_searched) {
            set_source(s, pj_string(&path));
            list(s, name, PJ_LISTED_CLASS, "", NULL);
            s->classes_taken++;
        }
        if (how_much == EVERY_MEMBER && is_jdk_class(s->loader, name)) {
            take_jdk_members(s, &file);
        } else {
            take_members(s, &file, how_much);
        }
    }
    pj_class_file_free(&file);
    pj_text_free(&path);
    pj_text_free(&bytes);
}

/* Lists every overload, inherited ones too, and returns whether there is any. */
static bool list_overloads(selecting *s, pj_hierarchy *methods, const char *class_name,
                           const char *name) {
    bool has_any = false;
    for (size_t i = 0; pj_hierarchy_has(methods, i); i++) {
        const pj_declared *method = &methods->members[i];
        if (strcmp(method->name, name) == 0 && (method->modifiers & JVM_ACC_BRIDGE) == 0) {
            list_member(s, class_name, name, method->descriptor);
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
static void list_selected(selecting *s, const pj_selector *selector) {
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
            list(s, selector->class_name, PJ_LISTED_FIELD, name, NULL);
        }
        if (!is_field && !has_overloads) {
            list(s, selector->class_name, PJ_LISTED_METHOD, name, member->parameters);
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

static void take_selected(selecting *s, const char *argument, const pj_selector *selector,
                          extent how_much) {
    set_source(s, argument);
    list(s, selector->class_name, PJ_LISTED_CLASS, "", NULL);
    take_class_file(s, selector->class_name, how_much);
    list_selected(s, selector);
}

/* The mark of a selector's member, or of its class if it has none. */
static pj_mark *mark_of(selecting *s, const pj_selector *selector, size_t index) {
    const pj_selected_member *member = selector->count == 0 ? NULL : &selector->members[index];
    return pj_marks_add(&s->result.marks, selector->class_name, member == NULL ? "" : member->name,
                        member == NULL || member->parameters == NULL ? "" : member->parameters);
}

static void take_class(selecting *s, const char *argument) {
    pj_selector selector = parse(argument, strlen(argument));
    take_selected(s, argument, &selector, selector.has_list ? ONLY_THE_CLASS : EVERY_MEMBER);
    pj_selector_free(&selector);
}

static void take_excluded(selecting *s, const char *argument) {
    pj_selector selector = parse(argument, strlen(argument));
    for (size_t i = 0; i == 0 || i < selector.count; i++) {
        mark_of(s, &selector, i)->excluded_by = argument;
    }
    pj_selector_free(&selector);
}

static void take_optional(selecting *s, const char *argument) {
    pj_selector selector = parse(argument, strlen(argument));
    take_selected(s, argument, &selector, ONLY_THE_CLASS);
    for (size_t i = 0; i == 0 || i < selector.count; i++) {
        mark_of(s, &selector, i)->is_optional = true;
    }
    pj_selector_free(&selector);
}

/* Spelled as in JNI. It lives as long as the process. */
static const char *class_named(const char *option, const char *name) {
    pj_text text = {0};
    if (!pj_text_add_class_name(&text, name, strlen(name))) {
        pj_fail("%s: \"%s\" is not a Java name", option, name);
    }
    return pj_string(&text);
}

static void take_peer(selecting *s, const char *argument) {
    size_t length = strcspn(argument, "=");
    pj_selector selector = parse(argument, length);
    if (selector.count == 0) {
        pj_fail("--peer takes a field, as in p.C:address or p.C:address=java.io.IOException");
    }
    take_selected(s, argument, &selector, ONLY_THE_CLASS);
    for (size_t i = 0; i < selector.count; i++) {
        list(s, selector.class_name, PJ_LISTED_FIELD, selector.members[i].name, NULL);
        mark_peer(s, mark_of(s, &selector, i),
                  argument[length] == '\0' ? NULL : class_named("--peer", argument + length + 1));
    }
    pj_selector_free(&selector);
}

static void search_packages(selecting *s, const pj_strings *classes) {
    for (size_t p = 0; p < s->line->packages.count; p++) {
        const char *package = class_named("--package", s->line->packages.items[p]);
        size_t length = strlen(package);
        size_t before = s->classes_taken;
        for (size_t i = 0; i < classes->count; i++) {
            const char *name = classes->items[i];
            if (strncmp(name, package, length) == 0 && name[length] == '/') {
                take_class_file(s, name, MARKED_AND_NATIVE);
            }
        }
        if (s->classes_taken == before) {
            pj_fail("no class in the package %s has a native method or a mark",
                    s->line->packages.items[p]);
        }
    }
}

static void search(selecting *s) {
    pj_strings classes = pj_list_classes(s->line->class_path, false);
    search_packages(s, &classes);
    for (size_t i = 0; s->line->packages.count == 0 && i < classes.count; i++) {
        take_class_file(s, classes.items[i], IF_MARKED);
    }
    if (s->classes_taken == 0) {
        pj_fail("nothing on the class path is marked with @%s; name an annotation, a package, a "
                "class or a manifest",
                s->line->annotations.count > 0 ? s->line->annotations.items[0] : "UsedByNative");
    }
    free((void *)classes.items);
}

static int by_name(const pj_native_method *a, const pj_native_method *b) {
    int order = strcmp(a->class_name, b->class_name);
    return order != 0 ? order : strcmp(a->name, b->name);
}

static int by_name_and_descriptor(const void *left, const void *right) {
    const pj_native_method *a = left;
    const pj_native_method *b = right;
    return by_name(a, b) != 0 ? by_name(a, b) : strcmp(a->descriptor, b->descriptor);
}

/* A class may have been taken more than once. */
static void settle_natives(selecting *s) {
    pj_native_method *all = s->result.natives;
    size_t count = s->result.native_count;
    if (count > 1) {
        qsort(all, count, sizeof *all, by_name_and_descriptor);
    }
    size_t kept = 0;
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && by_name(&all[start], &all[end]) == 0) {
            end++;
        }
        bool is_overloaded = by_name_and_descriptor(&all[start], &all[end - 1]) != 0;
        for (size_t i = start; i < end; i++) {
            pj_native_method method = all[i];
            method.is_overloaded = is_overloaded;
            if ((i + 1 == end || by_name_and_descriptor(&method, &all[i + 1]) != 0) &&
                !is_excluded(s, method.class_name, method.name, method.descriptor)) {
                all[kept++] = method;
            }
        }
    }
    s->result.native_count = kept;
    for (size_t i = 0; s->line->format != PJ_FORMAT_C && i < kept; i++) {
        list_member(s, all[i].class_name, all[i].name, all[i].descriptor);
    }
}

static void take_each(selecting *s, const pj_strings *arguments,
                      void (*take)(selecting *, const char *)) {
    for (size_t i = 0; i < arguments->count; i++) {
        take(s, arguments->items[i]);
    }
}

static void take_annotation(selecting *s, const char *argument) {
    pj_text descriptor = {0};
    pj_text_format(&descriptor, "L%s;", class_named("--annotation", argument));
    pj_strings_add(&s->annotations, pj_string(&descriptor));
}

static void warn_of_unused_options(const selecting *s) {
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
    selecting s = {loader, line, manifest,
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
            take_class_file(&s, entry->name, ONLY_THE_CLASS);
        }
    }
    if (line->packages.count + line->annotations.count > 0 ||
        line->manifests.count + line->classes.count == 0) {
        search(&s);
    }
    take_each(&s, &line->classes, take_class);
    take_each(&s, &line->optional, take_optional);
    take_each(&s, &line->peers, take_peer);
    settle_natives(&s);
    warn_of_unused_options(&s);
    free(s.is_mentioned);
    free(s.has_excluded);
    free((void *)s.annotations.items);
    return s.result;
}
