/* The registry as a table for people. */
#ifndef PJ_AGENT_REPORT_H
#define PJ_AGENT_REPORT_H

#include "options.h"

#include <jni.h>

/* Writes the report where the options say. `refusal` is why access is not direct, or NULL. */
void pj_report_write(JNIEnv *env, const pj_options *options, const char *refusal);

#endif
