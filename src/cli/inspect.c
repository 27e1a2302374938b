#include "cli/inspect.h"

#include "members/resolver.h"
#include "support/names.h"

#include <stdlib.h>
#include <string.h>

bool pj_are_twins(const pj_member *a, const pj_member *b) {
    size_t length = pj_parameters_length(a->descriptor);
    return strcmp(a->name, b->name) == 0 && length == pj_parameters_length(b->descriptor) &&
           memcmp(a->descriptor, b->descriptor, length) == 0;
}

/* The resolving of one class. */
typedef struct {
    const pj_jvm *jvm;
    pj_findings *findings;
    const char *class_name;
    jclass klass;
    pj_members found;
    /* Empty until a field is inherited or a member is missing. */
    pj_members hierarchy;
} inspection;

static const pj_members *hierarchy_of(inspection *at) {
    if (at->hierarchy.count == 0) {
        at->hierarchy = pj_hierarchy_of(at->jvm, at->klass);
    }
    return &at->hierarchy;
}

/* allPublicFields also lists a field that JNI cannot reach behind a nearer one. */
static bool is_reachable(inspection *at, const pj_member *member) {
    if (pj_is_method(member->descriptor) || strcmp(member->holder, at->class_name) == 0) {
        return true;
    }
    const pj_member *reached = pj_hierarchy_find(hierarchy_of(at), member->name, member->descriptor,
                                                 pj_is_static_member(member));
    return reached != NULL && strcmp(reached->holder, member->holder) == 0;
}

static void on_found(void *context, const pj_declared *member) {
    inspection *at = context;
    pj_members *found = &at->found;
    pj_members_add(found, at->jvm, member->holder, member->name, member->descriptor,
                   member->modifiers);
    if (!is_reachable(at, &found->items[found->count - 1])) {
        pj_member_free(&found->items[--found->count]);
    }
}

/* The resolver's message is for the agent, which can't afford to search supertypes on a miss. */
static void on_missing(void *context, const pj_listed *listed, const char *message) {
    (void)message;
    inspection *at = context;
    pj_text wanted = {0};
    pj_text_add_declaration(&wanted, listed->name, listed->parameters ? listed->parameters : "");
    bool is_method = listed->kind == PJ_LISTED_METHOD;
    pj_note_member(
        at->findings, listed->source->path, at->class_name, is_method, pj_string(&wanted),
        pj_hierarchy_nearest(hierarchy_of(at), is_method, listed->name, listed->parameters));
    pj_text_free(&wanted);
}

/* Of twins, those of the nearest class stay; and of these, a bridge only if all are bridges. */
static size_t keep_visible(pj_member *kept, pj_member *twins, size_t count) {
    const pj_member *nearest = twins;
    for (size_t i = 1; i < count; i++) {
        nearest = twins[i].rank < nearest->rank ? &twins[i] : nearest;
    }
    char *holder = pj_copy(nearest->holder);
    jint bridge = pj_is_method(twins->descriptor) ? JVM_ACC_BRIDGE : 0;
    jint unwanted = 0;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(twins[i].holder, holder) == 0 && (twins[i].modifiers & bridge) == 0) {
            unwanted = bridge;
        }
    }
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        pj_member member = twins[i];
        if (strcmp(member.holder, holder) == 0 && (member.modifiers & unwanted) == 0 &&
            (length == 0 || strcmp(kept[length - 1].descriptor, member.descriptor) != 0)) {
            kept[length++] = member;
        } else {
            pj_member_free(&member);
        }
    }
    free(holder);
    return length;
}

static void drop_hidden(pj_members *members) {
    pj_members_sort(members);
    size_t kept = 0;
    for (size_t start = 0, end = 0; start < members->count; start = end) {
        while (end < members->count && pj_are_twins(&members->items[start], &members->items[end])) {
            end++;
        }
        kept += keep_visible(members->items + kept, members->items + start, end - start);
    }
    members->count = kept;
}

static void inspect_entry(const pj_loader *loader, const pj_entry *entry, const char *class_name,
                          pj_findings *findings, pj_resolved *resolved) {
    const pj_jvm *jvm = &loader->jvm;
    inspection at = {.jvm = jvm, .findings = findings, .class_name = class_name};
    pj_text cause = {0};
    pj_class_state state = pj_load_class(loader, class_name, &at.klass, &cause);
    if (state != PJ_CLASS_PREPARED) {
        pj_note_class(findings, loader, entry->listed[0].source->path, class_name, state,
                      pj_string(&cause));
        pj_text_free(&cause);
        return;
    }
    pj_jvm_expect(jvm, pj_resolve_entry(jvm->jvmti, jvm->env, at.klass, entry,
                                        &(pj_resolver_sink){on_found, on_missing, &at}));
    (*jvm->env)->DeleteLocalRef(jvm->env, at.klass);
    pj_members_free(&at.hierarchy);
    drop_hidden(&at.found);
    findings->classes++;
    findings->members += at.found.count;
    resolved->items = pj_grow(resolved->items, resolved->count, sizeof *resolved->items);
    resolved->items[resolved->count++] = (pj_resolved_class){class_name, at.found};
}

/* For each condition, by its index, whether its class is on the class path. The caller frees it. */
static bool *test_conditions(const pj_loader *loader, const pj_manifest *manifest) {
    bool *holds = calloc(HASH_COUNT(manifest->conditions) + 1, sizeof *holds);
    if (holds == NULL) {
        pj_fail("out of memory");
    }
    for (const pj_condition *next = manifest->conditions; next != NULL; next = next->hh.next) {
        jclass klass;
        pj_class_state state = pj_load_class(loader, next->name, &klass, NULL);
        /* One that is only too new for this JVM must not switch its entries off in silence. */
        holds[next->index] = state == PJ_CLASS_PREPARED || state == PJ_CLASS_BROKEN;
        (*loader->jvm.env)->DeleteLocalRef(loader->jvm.env, klass);
    }
    return holds;
}

/* GraalVM's files may list "int". It always exists, and JNI can't ask for it. */
static bool is_primitive(const char *class_name) {
    pj_text descriptor = {0};
    pj_text_add_type_descriptor(&descriptor, class_name, strlen(class_name));
    bool is_one_letter = strlen(pj_string(&descriptor)) == 1 && class_name[0] != '[';
    pj_text_free(&descriptor);
    return is_one_letter;
}

pj_resolved pj_inspect(const pj_loader *loader, const pj_manifest *manifest,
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
        pj_manifest_settle(&applying);
        if (applying.entries == NULL) {
            findings->skipped++;
        } else if (!is_primitive(entry->name)) {
            inspect_entry(loader, applying.entries, entry->name, findings, &resolved);
        }
        pj_manifest_free(&applying);
    }
    free(holds);
    return resolved;
}

void pj_resolved_free(pj_resolved *resolved) {
    for (size_t i = 0; i < resolved->count; i++) {
        pj_members_free(&resolved->items[i].members);
    }
    free(resolved->items);
    *resolved = (pj_resolved){0};
}
