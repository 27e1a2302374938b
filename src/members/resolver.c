#include "members/resolver.h"

#include "members/hierarchy.h"

#include <stdlib.h>
#include <string.h>

/* The search for one entry's fields, or for its methods. */
typedef struct {
    const pj_entry *entry;
    pj_hierarchy hierarchy;
    /* PJ_LISTED_FIELD or PJ_LISTED_METHOD. */
    pj_listed_kind named;
    /* One bit for each pj_listed_kind that the entry has. */
    unsigned kinds;
    /* For each of entry->listed, the nearest class that declares it, or NULL. */
    jclass *holders;
    size_t unfound;
} entry_search;

static bool lists(const entry_search *search, pj_listed_kind kind) {
    return (search->kinds >> kind & 1) != 0;
}

/* A name matches all that the nearest class declares by it: overloads, bridges, fields. */
static bool is_named(entry_search *search, const pj_declared *member, size_t parameters_length) {
    bool matches = false;
    size_t first;
    size_t count = pj_entry_find(search->entry, search->named, member->name, member->descriptor,
                                 parameters_length, &first);
    for (jclass *holder = search->holders + first; count > 0; count--, holder++) {
        if (*holder == NULL) {
            *holder = member->holder;
            search->unfound--;
        }
        matches |= *holder == member->holder;
    }
    return matches;
}

static bool is_wanted(entry_search *search, const pj_declared *member) {
    pj_hierarchy *hierarchy = &search->hierarchy;
    bool is_field = search->named == PJ_LISTED_FIELD;
    bool is_own = member->holder == hierarchy->klass;
    bool is_public =
        (member->modifiers & JVM_ACC_PUBLIC) != 0 && member->holder != hierarchy->implicit_object;
    /* Both calls run, since an entry may list a method with its parameters and without. */
    bool named = is_named(search, member, 0);
    named |= !is_field && is_named(search, member, pj_parameters_length(member->descriptor));
    if (named || (!is_field && strcmp(member->name, "<clinit>") == 0)) {
        return named;
    }
    if (!is_field && strcmp(member->name, "<init>") == 0) {
        return lists(search, PJ_LISTED_ALL_DECLARED_CONSTRUCTORS) ||
               (is_public && lists(search, PJ_LISTED_ALL_PUBLIC_CONSTRUCTORS));
    }
    if (!is_field) {
        return (is_own && lists(search, PJ_LISTED_ALL_DECLARED_METHODS)) ||
               (is_public && lists(search, PJ_LISTED_ALL_PUBLIC_METHODS));
    }
    if (!is_public || !lists(search, PJ_LISTED_ALL_PUBLIC_FIELDS)) {
        return is_own && lists(search, PJ_LISTED_ALL_DECLARED_FIELDS);
    }
    /* Reflection also lists a public field that JNI cannot reach behind a nearer one. */
    const pj_declared *reached = pj_hierarchy_find(hierarchy, member->name, member->descriptor,
                                                   pj_is_static(member->modifiers));
    return reached != NULL && reached->holder == member->holder;
}

static void tell_missing(entry_search *search, const pj_resolver_sink *sink) {
    for (size_t i = 0; i < search->entry->count; i++) {
        const pj_listed *listed = &search->entry->listed[i];
        if (listed->kind == search->named && search->holders[i] == NULL) {
            pj_suggestion suggestion = {.name = listed->name,
                                        .descriptor = listed->parameters,
                                        .is_method = listed->kind == PJ_LISTED_METHOD};
            pj_hierarchy_suggest(&search->hierarchy, &suggestion);
            sink->missing(sink->context, listed, &suggestion);
            pj_text_free(&suggestion.nearest);
        }
    }
}

/* Reads no class that it need not: the VM gives each method read an ID, which it never frees. */
static bool run(entry_search search, const pj_resolver_sink *sink) {
    pj_hierarchy *hierarchy = &search.hierarchy;
    bool is_field = search.named == PJ_LISTED_FIELD;
    hierarchy->order = is_field ? PJ_FIELD_ORDER : PJ_METHOD_ORDER;
    for (size_t i = 0; i < search.entry->count; i++) {
        search.kinds |= 1U << search.entry->listed[i].kind;
        search.unfound += search.entry->listed[i].kind == search.named;
    }
    bool wants_all =
        lists(&search, is_field ? PJ_LISTED_ALL_PUBLIC_FIELDS : PJ_LISTED_ALL_PUBLIC_METHODS);
    bool wants_own = is_field ? lists(&search, PJ_LISTED_ALL_DECLARED_FIELDS)
                              : lists(&search, PJ_LISTED_ALL_DECLARED_METHODS) ||
                                    lists(&search, PJ_LISTED_ALL_DECLARED_CONSTRUCTORS) ||
                                    lists(&search, PJ_LISTED_ALL_PUBLIC_CONSTRUCTORS);
    for (size_t i = 0;
         (i < hierarchy->count || search.unfound > 0 || wants_all || (i == 0 && wants_own)) &&
         pj_hierarchy_has(hierarchy, i);
         i++) {
        pj_declared member = hierarchy->members[i];
        if (is_wanted(&search, &member) && (member.id != NULL || sink->takes_fields_without_id)) {
            sink->found(sink->context, &member);
        }
    }
    if (!hierarchy->failed) {
        tell_missing(&search, sink);
    }
    pj_hierarchy_free(hierarchy);
    return !hierarchy->failed;
}

bool pj_resolve_entry(jvmtiEnv *jvmti, JNIEnv *env, jclass klass, const pj_entry *entry,
                      const pj_resolver_sink *sink) {
    entry_search fields = {
        .entry = entry,
        .hierarchy = {.jvmti = jvmti, .env = env, .read_fields = sink->read_fields, .klass = klass},
        .named = PJ_LISTED_FIELD,
        .holders = calloc(entry->count, sizeof(jclass))};
    entry_search methods = fields;
    methods.named = PJ_LISTED_METHOD;
    bool fine = fields.holders != NULL && run(fields, sink) && run(methods, sink);
    free(fields.holders);
    return fine;
}
