#include "cli/inspect.h"

#include "hotspot/field_table.h"
#include "members/resolver.h"

#include <stdlib.h>
#include <string.h>

bool pj_differ_only_in_type(const pj_found_member *a, const pj_found_member *b) {
    size_t length = pj_parameters_length(a->descriptor);
    return strcmp(a->name, b->name) == 0 && length == pj_parameters_length(b->descriptor) &&
           memcmp(a->descriptor, b->descriptor, length) == 0;
}

/* The resolving of one class. */
typedef struct {
    const pj_jvm *jvm;
    pj_findings *findings;
    const char *class_name;
    pj_found_members found;
} inspection;

static void on_found(void *context, const pj_declared *member) {
    inspection *at = context;
    pj_found_members *found = &at->found;
    pj_text holder = {0};
    pj_jvm_expect(at->jvm, pj_text_add_jni_name(&holder, at->jvm->jvmti, member->holder));
    found->items = pj_grow(found->items, found->count, sizeof *found->items);
    found->items[found->count] =
        (pj_found_member){holder.data, pj_copy(member->name), pj_copy(member->descriptor),
                          member->modifiers, found->count};
    found->count++;
}

static void on_missing(void *context, const pj_listed *listed, const pj_suggestion *suggestion) {
    inspection *at = context;
    pj_note_member(at->findings, listed->source->path, at->class_name, suggestion);
}

/*
 * Of members that differ only in their type, those of the nearest class stay; and of these, a
 * bridge only if all are bridges.
 */
static size_t keep_visible(pj_found_member *kept, pj_found_member *alike, size_t count,
                           bool with_bridges) {
    const pj_found_member *nearest = alike;
    for (size_t i = 1; i < count; i++) {
        nearest = alike[i].rank < nearest->rank ? &alike[i] : nearest;
    }
    const char *holder = nearest->holder;
    jint bridge = pj_is_method(alike->descriptor) && !with_bridges ? JVM_ACC_BRIDGE : 0;
    jint unwanted = 0;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(alike[i].holder, holder) == 0 && (alike[i].modifiers & bridge) == 0) {
            unwanted = bridge;
        }
    }
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        pj_found_member member = alike[i];
        if (strcmp(member.holder, holder) == 0 && (member.modifiers & unwanted) == 0) {
            kept[length++] = member;
        }
    }
    return length;
}

static int compare_members(const void *left, const void *right) {
    const pj_found_member *a = left;
    const pj_found_member *b = right;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : strcmp(a->descriptor, b->descriptor);
}

static void drop_hidden(pj_found_members *members, bool with_bridges) {
    if (members->count > 1) {
        qsort(members->items, members->count, sizeof *members->items, compare_members);
    }
    size_t kept = 0;
    for (size_t start = 0, end = 0; start < members->count; start = end) {
        while (end < members->count &&
               pj_differ_only_in_type(&members->items[start], &members->items[end])) {
            end++;
        }
        kept +=
            keep_visible(members->items + kept, members->items + start, end - start, with_bridges);
    }
    members->count = kept;
}

static void inspect_entry(const pj_loader *loader, const pj_entry *entry, const char *class_name,
                          bool with_bridges, pj_findings *findings, pj_resolved *resolved) {
    const pj_jvm *jvm = &loader->jvm;
    inspection at = {.jvm = jvm, .findings = findings, .class_name = class_name};
    jclass klass =
        pj_load_listed_class(findings, loader, entry->listed[0].source->path, class_name, true);
    if (klass == NULL) {
        return;
    }
    pj_jvm_expect(jvm, pj_resolve_entry(jvm->jvmti, jvm->env, klass, entry,
                                        &(pj_resolver_sink){on_found, on_missing, &at,
                                                            pj_read_field_table, true}));
    (*jvm->env)->DeleteLocalRef(jvm->env, klass);
    drop_hidden(&at.found, with_bridges);
    pj_count_class(findings, class_name);
    for (size_t i = 0; i < at.found.count; i++) {
        const pj_found_member *member = &at.found.items[i];
        pj_count_member(findings, member->holder, member->name, member->descriptor);
    }
    resolved->items = pj_grow(resolved->items, resolved->count, sizeof *resolved->items);
    resolved->items[resolved->count++] = (pj_resolved_class){class_name, at.found};
}

/* For each condition, by its index, whether its class is on the class path. The caller frees it. */
static bool *test_conditions(const pj_loader *loader, const pj_manifest *manifest) {
    bool *holds = pj_new_array(HASH_COUNT(manifest->conditions), sizeof *holds);
    for (const pj_condition *next = manifest->conditions; next != NULL; next = next->hh.next) {
        jclass klass;
        pj_class_state state = pj_load_class(loader, next->name, &klass, NULL);
        /* One that is only too new for this JVM must not switch its entries off in silence. */
        holds[next->index] = state == PJ_CLASS_PREPARED || state == PJ_CLASS_BROKEN;
        (*loader->jvm.env)->DeleteLocalRef(loader->jvm.env, klass);
    }
    return holds;
}

pj_resolved pj_inspect(const pj_loader *loader, const pj_manifest *manifest, bool with_bridges,
                       pj_findings *findings) {
    pj_resolved resolved = {0};
    bool *holds = test_conditions(loader, manifest);
    for (const pj_entry *entry = manifest->entries; entry != NULL; entry = entry->hh.next) {
        /* The entry again, with only what applies and each thing once. */
        pj_manifest applying = {0};
        for (size_t i = 0; i < entry->count; i++) {
            pj_listed listed = entry->listed[i];
            if (listed.condition == NULL || holds[listed.condition->index]) {
                listed.condition = NULL;
                pj_entry *copy = pj_manifest_add_entry(&applying, entry->name);
                pj_need_memory(copy != NULL && pj_entry_add(copy, &listed));
            }
        }
        pj_manifest_sort(&applying);
        if (applying.entries == NULL) {
            findings->skipped++;
        } else if (pj_primitive_letter(entry->name, strlen(entry->name)) == 0) {
            /* GraalVM's files may list "int". It always exists, and JNI can't ask for it. */
            inspect_entry(loader, applying.entries, entry->name, with_bridges, findings, &resolved);
        }
        pj_manifest_free(&applying);
    }
    free(holds);
    return resolved;
}
