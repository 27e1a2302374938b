/*
 * Where the report and the recordings go, and whether they are written. Options in
 * JAVA_TOOL_OPTIONS reach every JVM that starts, jcmd included, so many may name one file.
 */
#ifndef PJ_AGENT_OUTPUTS_H
#define PJ_AGENT_OUTPUTS_H

#include "loads.h"

/* Reserves the files that the load replaces until the process ends, unless another JVM has. */
void pj_outputs_reserve(pj_load *load);

/*
 * Writes every load's recording, and the report where the latest load that wants one says.
 * `refusal` is as for pj_report_write.
 */
void pj_outputs_write(JNIEnv *env, const char *refusal, bool is_exit);

#endif
