/* The report's list of the members that manifests and tables have had resolved. */
#ifndef PJ_AGENT_REPORT_MEMBER_LIST_H
#define PJ_AGENT_REPORT_MEMBER_LIST_H

#include "support/text.h"

#include <jvmti.h>

/* Appends the counts to `totals`, and the list by class to `rows`. */
void pj_text_add_members(pj_text *totals, pj_text *rows, jvmtiEnv *jvmti, JNIEnv *env,
                         bool is_direct);

#endif
