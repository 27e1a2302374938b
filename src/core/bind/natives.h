/* Registering a table of native methods. */
#ifndef PJ_CORE_BIND_NATIVES_H
#define PJ_CORE_BIND_NATIVES_H

#include "support/shading.h"

#include <prejni/natives.h>

/* A list of the classes whose methods were registered. It keeps none of them alive. */
typedef struct pj_registration pj_registration;

/* Adds to `*list`. On failure it adds and registers nothing, and leaves an exception pending. */
prejni_status pj_register_natives(JNIEnv *env, const prejni_native *natives, size_t count,
                                  jobject loader, const pj_shading *shading,
                                  pj_registration **list);

/*
 * Frees the list, which may be NULL, and keeps a pending exception. A class may outlive the
 * library, and must not point into it then. Without an `env`, the JVM is left as it is.
 */
void pj_unregister_natives(JNIEnv *env, pj_registration *list);

#endif
