/* What callbacks need of the innermost prejni_caller on their thread. */
#ifndef PJ_CORE_CALLBACK_CALLER_H
#define PJ_CORE_CALLBACK_CALLER_H

#include <prejni/callbacks.h>

/*
 * Takes the pending exception, which there must be, for the caller; `callbacks` and `token` say
 * what threw it, or are NULL. If it cannot, it stays pending, for a handler.
 */
void pj_keep_for_caller(JNIEnv *env, const prejni_callbacks *callbacks, const void *token);

/* Whether the caller has an exception from this callback. */
bool pj_threw_to_caller(const prejni_callbacks *callbacks, const void *token);

#endif
