/* The report for people, made from the one in JSON. */
#ifndef PJ_AGENT_REPORT_REPORT_TEXT_H
#define PJ_AGENT_REPORT_REPORT_TEXT_H

#include "manifest/json.h"

/* The first lines: what is on, JNI's share of the CPU, and the manifests. */
void pj_text_add_report_head(pj_text *text, json_object *report);

/* The look-ups' totals, and then the tables of the profile and of the look-ups. */
void pj_text_add_report_tables(pj_text *text, json_object *report);

#endif
