#include "cli/selected_files.h"

#include "cli/class_file.h"
#include "cli/class_list.h"
#include "members/declared.h"
#include "support/utf8.h"

#include <stdlib.h>
#include <string.h>

static void note_annotated(pj_selecting *s, const char *class_name, const char *name,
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
        pj_selecting_mark_peer(s, mark, type == NULL ? NULL : pj_string(&exception));
    }
}

static bool is_excluded(pj_selecting *s, const char *class_name, const char *name,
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
static void take_jdk_members(pj_selecting *s, const pj_class_file *file) {
    for (size_t i = 0; i < file->count; i++) {
        const pj_file_member *member = &file->members[i];
        if ((member->modifiers & (JVM_ACC_PUBLIC | JVM_ACC_PROTECTED)) != 0 &&
            (member->modifiers & JVM_ACC_SYNTHETIC) == 0 &&
            !is_excluded(s, file->name, member->name, member->descriptor)) {
            pj_selecting_list_member(s, file->name, member->name, member->descriptor);
            pj_marks_add(&s->result.marks, file->name, member->name, member->descriptor)
                ->is_optional = true;
        }
    }
}

/* The excluded ones go later, once the overloads are known. */
static void add_native(pj_selecting *s, const char *class_name, const pj_file_member *member) {
    pj_selection *result = &s->result;
    result->natives = pj_grow(result->natives, result->native_count, sizeof *result->natives);
    result->natives[result->native_count++] =
        (pj_native_method){pj_copy(class_name), pj_copy(member->name), pj_copy(member->descriptor),
                           (member->modifiers & JVM_ACC_STATIC) != 0, false};
}

static bool has_anything(const pj_class_file *file, pj_extent how_much) {
    bool has = file->annotated.is_marked;
    for (size_t i = 0; i < file->count; i++) {
        has |= is_marked(&file->members[i]) ||
               (how_much == PJ_MARKED_AND_NATIVE && is_native(&file->members[i]));
    }
    return has;
}

static void take_members(pj_selecting *s, const pj_class_file *file, pj_extent how_much) {
    note_annotated(s, file->name, "", "", &file->annotated);
    for (size_t i = 0; i < file->count; i++) {
        const pj_file_member *member = &file->members[i];
        note_annotated(s, file->name, member->name, member->descriptor, &member->annotated);
        if (how_much != PJ_ONLY_THE_CLASS && is_native(member)) {
            add_native(s, file->name, member);
        }
        bool is_wanted =
            (how_much != PJ_ONLY_THE_CLASS && is_marked(member)) ||
            (how_much == PJ_EVERY_MEMBER && !is_native(member) &&
             (member->modifiers & JVM_ACC_SYNTHETIC) == 0 && strcmp(member->name, "<clinit>") != 0);
        /* prejni_throw needs this constructor. */
        is_wanted |= strcmp(member->name, "<init>") == 0 &&
                     strcmp(member->descriptor, PJ_TAKES_MESSAGE "V") == 0 &&
                     pj_is_throwable(s->loader, file->name);
        if (is_wanted && !is_excluded(s, file->name, member->name, member->descriptor)) {
            pj_selecting_list_member(s, file->name, member->name, member->descriptor);
        }
    }
}

void pj_take_class_file(pj_selecting *s, const char *name, pj_extent how_much) {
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
    bool is_searched = how_much == PJ_IF_MARKED || how_much == PJ_MARKED_AND_NATIVE;
    /* A file in another folder than its package's is no class of this class path. */
    if (strcmp(file.name, name) == 0 &&
        (!is_searched || (has_anything(&file, how_much) && !is_excluded(s, name, "", "")))) {
        if (is_searched) {
            pj_selecting_source(s, pj_string(&path));
            pj_selecting_list(s, name, PJ_LISTED_CLASS, "", NULL);
            s->classes_taken++;
        }
        if (how_much == PJ_EVERY_MEMBER && is_jdk_class(s->loader, name)) {
            take_jdk_members(s, &file);
        } else {
            take_members(s, &file, how_much);
        }
    }
    pj_class_file_free(&file);
    pj_text_free(&path);
    pj_text_free(&bytes);
}

static void search_packages(pj_selecting *s, const pj_strings *classes) {
    for (size_t p = 0; p < s->line->packages.count; p++) {
        const char *package = pj_class_named("--package", s->line->packages.items[p]);
        size_t before = s->classes_taken;
        for (size_t i = 0; i < classes->count; i++) {
            const char *name = classes->items[i];
            if (pj_is_in_package(name, package)) {
                pj_take_class_file(s, name, PJ_MARKED_AND_NATIVE);
            }
        }
        if (s->classes_taken == before) {
            pj_fail("no class in the package %s has a native method or a mark",
                    s->line->packages.items[p]);
        }
    }
}

void pj_search_classes(pj_selecting *s) {
    pj_strings classes = pj_list_classes(s->line->class_path, false);
    search_packages(s, &classes);
    for (size_t i = 0; s->line->packages.count == 0 && i < classes.count; i++) {
        pj_take_class_file(s, classes.items[i], PJ_IF_MARKED);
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
void pj_settle_natives(pj_selecting *s) {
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
        pj_selecting_list_member(s, all[i].class_name, all[i].name, all[i].descriptor);
    }
}
