/* What binding leaves to a handle's first use: all that would run the class's initialiser. */
#ifndef PJ_CORE_ACCESS_FIRST_USE_H
#define PJ_CORE_ACCESS_FIRST_USE_H

#include "support/agent_interface.h"

/*
 * Gives the row what its first use needs. `kind` is a PREJNI_KIND_*; for a class handle, the
 * request's strings are empty. False with an exception pending.
 */
bool pj_defer(JNIEnv *env, uint64_t bits, uint32_t kind, const pj_request *request,
              bool is_initialised);

#endif
