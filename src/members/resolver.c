#include "members/resolver.h"

#include "members/supertypes.h"
#include "support/suggest.h"

#include <classfile_constants.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Each search for a candidate reads the whole class, so only this many misses get one. */
    MOST_SUGGESTIONS = 16
};

/* A walk over a class and, as far as needed, its supertypes. */
typedef struct {
    jvmtiEnv *jvmti;
    JNIEnv *env;
    const pj_entry *entry;
    const pj_resolver_sink *sink;
    /* One bit for each pj_listed_kind that the entry has. */
    unsigned kinds;
    /* Counts the classes visited. */
    size_t step;
    /* The one being visited, or NULL for the entry's own class. */
    const pj_supertype *supertype;
    /* Object's methods are found through an interface, but are not among its public methods. */
    bool only_named;
    /* For each of entry->listed, the step that found it, or 0. */
    size_t *found_at;
    /* Of the kind that is being looked for. */
    size_t unfound;
} walk;

static bool lists(const walk *at, pj_listed_kind kind) {
    return (at->kinds >> kind & 1) != 0;
}

static bool is_member(const pj_listed *listed) {
    return listed->kind == PJ_LISTED_FIELD || listed->kind == PJ_LISTED_METHOD;
}

/* A name matches all that the nearest class declares by it: overloads, bridges, twin fields. */
static bool take_named(walk *at, pj_listed_kind kind, const pj_declared *member) {
    bool taken = false;
    size_t first;
    size_t count = pj_entry_seek(at->entry, kind, member->name, &first);
    for (size_t i = first; i < first + count; i++) {
        const char *parameters = at->entry->listed[i].parameters;
        if (parameters != NULL &&
            strncmp(member->descriptor, parameters, strlen(parameters)) != 0) {
            continue;
        }
        if (at->found_at[i] == 0) {
            at->found_at[i] = at->step;
            at->unfound--;
        }
        taken |= at->found_at[i] == at->step;
    }
    return taken;
}

static void offer(walk *at, const pj_declared *member, pj_listed_kind named,
                  pj_listed_kind all_declared, pj_listed_kind all_public) {
    if (take_named(at, named, member) || (at->supertype == NULL && lists(at, all_declared)) ||
        ((member->modifiers & JVM_ACC_PUBLIC) != 0 && !at->only_named && lists(at, all_public))) {
        at->sink->found(at->sink->context, member);
    }
}

static void visit_field(void *context, const pj_declared *field) {
    offer(context, field, PJ_LISTED_FIELD, PJ_LISTED_ALL_DECLARED_FIELDS,
          PJ_LISTED_ALL_PUBLIC_FIELDS);
}

static void visit_method(void *context, const pj_declared *method) {
    walk *at = context;
    if (at->supertype != NULL &&
        !pj_supertype_passes_on(at->supertype, method->name, method->modifiers)) {
        return;
    }
    if (strcmp(method->name, "<init>") == 0) {
        offer(at, method, PJ_LISTED_METHOD, PJ_LISTED_ALL_DECLARED_CONSTRUCTORS,
              PJ_LISTED_ALL_PUBLIC_CONSTRUCTORS);
    } else if (strcmp(method->name, "<clinit>") != 0) {
        offer(at, method, PJ_LISTED_METHOD, PJ_LISTED_ALL_DECLARED_METHODS,
              PJ_LISTED_ALL_PUBLIC_METHODS);
    } else if (take_named(at, PJ_LISTED_METHOD, method)) {
        at->sink->found(at->sink->context, method);
    }
}

static bool wants_fields(const walk *at) {
    return lists(at, PJ_LISTED_FIELD) || lists(at, PJ_LISTED_ALL_DECLARED_FIELDS) ||
           lists(at, PJ_LISTED_ALL_PUBLIC_FIELDS);
}

/* Asking for a class's methods makes the VM give each an ID, which it never frees. */
static bool wants_methods(const walk *at) {
    return lists(at, PJ_LISTED_METHOD) || lists(at, PJ_LISTED_ALL_DECLARED_METHODS) ||
           lists(at, PJ_LISTED_ALL_PUBLIC_METHODS) ||
           lists(at, PJ_LISTED_ALL_DECLARED_CONSTRUCTORS) ||
           lists(at, PJ_LISTED_ALL_PUBLIC_CONSTRUCTORS);
}

static bool visit(walk *at, pj_search_order order, jclass klass) {
    at->step++;
    return order == PJ_FIELD_ORDER ? pj_each_declared_field(at->jvmti, klass, visit_field, at)
                                   : pj_each_declared_method(at->jvmti, klass, visit_method, at);
}

/* Looks for the fields or for the methods, and no further up than it must. */
static bool search(walk *at, pj_search_order order, jclass klass) {
    bool for_fields = order == PJ_FIELD_ORDER;
    bool wants_all =
        lists(at, for_fields ? PJ_LISTED_ALL_PUBLIC_FIELDS : PJ_LISTED_ALL_PUBLIC_METHODS);
    at->supertype = NULL;
    at->only_named = false;
    at->unfound = 0;
    for (size_t i = 0; i < at->entry->count; i++) {
        at->unfound +=
            at->entry->listed[i].kind == (for_fields ? PJ_LISTED_FIELD : PJ_LISTED_METHOD);
    }
    bool fine = visit(at, order, klass);
    if (!fine || (at->unfound == 0 && !wants_all)) {
        return fine;
    }
    jboolean is_interface = false;
    pj_supertypes types = {0};
    fine = (*at->jvmti)->IsInterface(at->jvmti, klass, &is_interface) == JVMTI_ERROR_NONE &&
           pj_supertypes_list(at->jvmti, at->env, klass, order, &types);
    /* For an interface Object comes last, or its notify() would hide an inherited notify(Event). */
    size_t first = is_interface && !for_fields;
    for (size_t i = 0; fine && i < types.count && (at->unfound > 0 || wants_all); i++) {
        at->supertype = &types.items[(first + i) % types.count];
        at->only_named = is_interface && !at->supertype->is_interface;
        fine = visit(at, order, at->supertype->klass);
    }
    pj_supertypes_free(at->env, &types);
    return fine;
}

typedef struct {
    const pj_listed *wanted;
    size_t distance;
    pj_text declaration;
} suggestion;

static void consider(void *context, const pj_declared *member) {
    suggestion *best = context;
    const pj_listed *wanted = best->wanted;
    if ((member->name[0] == '<') != (wanted->name[0] == '<')) {
        return;
    }
    /* The name decides; parameters, whose distance is below 256, break ties. */
    size_t distance = pj_edit_distance(member->name, wanted->name) * 256;
    if (wanted->parameters != NULL) {
        distance += pj_edit_distance(member->descriptor, wanted->parameters);
    }
    if (distance < best->distance) {
        best->distance = distance;
        pj_text_clear(&best->declaration);
        pj_text_add_declaration(&best->declaration, member->name, member->descriptor);
    }
}

static void add_suggestion(pj_text *message, jvmtiEnv *jvmti, jclass klass,
                           const pj_listed *listed) {
    suggestion best = {.wanted = listed, .distance = SIZE_MAX};
    if (listed->kind == PJ_LISTED_FIELD) {
        pj_each_declared_field(jvmti, klass, consider, &best);
    } else {
        pj_each_declared_method(jvmti, klass, consider, &best);
    }
    if (best.distance != SIZE_MAX && !best.declaration.failed) {
        pj_text_format(message, "; it has \"%s\"", pj_text_string(&best.declaration));
    }
    pj_text_free(&best.declaration);
}

static void tell_missing(const walk *at, jclass klass) {
    size_t told = 0;
    for (size_t i = 0; i < at->entry->count; i++) {
        const pj_listed *listed = &at->entry->listed[i];
        if (!is_member(listed) || at->found_at[i] != 0) {
            continue;
        }
        pj_text message = {0};
        pj_text_add_dotted(&message, at->entry->name);
        pj_text_format(&message, " has no %s \"",
                       listed->kind == PJ_LISTED_FIELD ? "field" : "method");
        pj_text_add_declaration(&message, listed->name,
                                listed->parameters ? listed->parameters : "");
        pj_text_add(&message, "\"");
        if (told++ < MOST_SUGGESTIONS) {
            add_suggestion(&message, at->jvmti, klass, listed);
        }
        at->sink->missing(at->sink->context, listed,
                          message.failed ? "a member is missing" : pj_text_string(&message));
        pj_text_free(&message);
    }
}

bool pj_resolve_entry(jvmtiEnv *jvmti, JNIEnv *env, jclass klass, const pj_entry *entry,
                      const pj_resolver_sink *sink) {
    walk at = {.jvmti = jvmti, .env = env, .entry = entry, .sink = sink};
    at.found_at = calloc(entry->count, sizeof *at.found_at);
    if (at.found_at == NULL) {
        return false;
    }
    for (size_t i = 0; i < entry->count; i++) {
        at.kinds |= 1U << entry->listed[i].kind;
    }
    bool fine = (!wants_fields(&at) || search(&at, PJ_FIELD_ORDER, klass)) &&
                (!wants_methods(&at) || search(&at, PJ_METHOD_ORDER, klass));
    if (fine) {
        tell_missing(&at, klass);
    }
    free(at.found_at);
    return fine;
}
