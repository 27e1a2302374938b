/* The registry and the look-ups as tables for people. */
#ifndef PJ_AGENT_REPORT_H
#define PJ_AGENT_REPORT_H

#include <jni.h>

/* `path` is NULL for standard error. `refusal` is why access is not direct, or NULL. */
void pj_report_write(JNIEnv *env, const char *path, const char *refusal);

#endif
