/* Where JNI's time goes, and what the agent has resolved and served: as text, or as JSON. */
#ifndef PJ_AGENT_REPORT_REPORT_H
#define PJ_AGENT_REPORT_REPORT_H

#include "manifest/manifest.h"

#include <jvmti.h>

/* Called at each load of the agent, with its manifests, named and found, which must last. */
void pj_report_add_manifests(jvmtiEnv *environment, const pj_manifest *named,
                             const pj_manifest *found);

/* `path` is NULL for standard error. `refusal` is why access is not direct, or NULL. */
void pj_report_write(JNIEnv *env, const char *path, bool is_json, const char *refusal);

#endif
