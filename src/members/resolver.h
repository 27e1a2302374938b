/* Finds the members that a manifest's entry lists in a prepared class. Initialises nothing. */
#ifndef PJ_AGENT_RESOLVER_H
#define PJ_AGENT_RESOLVER_H

#include "manifest/manifest.h"
#include "members/declared.h"

typedef struct {
    /* The holder is a supertype if the member is inherited. A member may come more than once. */
    pj_declared_visitor *found;
    /* `message` is one line that names the member and its nearest candidate. */
    void (*missing)(void *context, const pj_listed *listed, const char *message);
    void *context;
} pj_resolver_sink;

/*
 * Pays no heed to conditions: the caller knows which hold. Returns false, having called nothing
 * missing, if memory ran out or JVMTI failed. Leaves no exception.
 */
bool pj_resolve_entry(jvmtiEnv *jvmti, JNIEnv *env, jclass klass, const pj_entry *entry,
                      const pj_resolver_sink *sink);

#endif
