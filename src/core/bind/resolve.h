/* Turning members into handles. No slot is touched here, and no lock is held. */
#ifndef PJ_CORE_BIND_RESOLVE_H
#define PJ_CORE_BIND_RESOLVE_H

#include "support/shading.h"

#include <prejni/members.h>

/*
 * Gives a handle for each member in a new array. That of an absent optional member has a row and
 * no type. On failure, gives nothing and leaves an exception pending.
 */
prejni_status pj_resolve(JNIEnv *env, const prejni_member *members, size_t count, jobject loader,
                         const pj_shading *shading, uint64_t **handles);

/* Frees what pj_resolve gave. Without an `env`, its references stay with the JVM. */
void pj_unresolve(JNIEnv *env, uint64_t *handles, size_t count);

#endif
