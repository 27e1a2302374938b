/* Finds the members that a manifest's entry lists in a prepared class. Initialises nothing. */
#ifndef PJ_MEMBERS_RESOLVER_H
#define PJ_MEMBERS_RESOLVER_H

#include "manifest/manifest.h"
#include "members/declared.h"
#include "support/suggest.h"

typedef struct {
    /* The holder is a supertype if the member is inherited. */
    pj_declared_visitor *found;
    void (*missing)(void *context, const pj_listed *listed, const pj_suggestion *suggestion);
    void *context;
    /* May be NULL. The fields that it reads have no ID, and reach `found` only if it takes such. */
    pj_field_reader *read_fields;
    bool takes_fields_without_id;
} pj_resolver_sink;

/*
 * Pays no heed to conditions: the caller knows which hold. Returns false if memory ran out or JVMTI
 * failed; nothing is called missing for that reason. Leaves no exception.
 */
bool pj_resolve_entry(jvmtiEnv *jvmti, JNIEnv *env, jclass klass, const pj_entry *entry,
                      const pj_resolver_sink *sink);

#endif
