/*
 * Counts look-ups by what they ask and where they come from, and hands each new one to the
 * recording. Naming a look-up is slow, so each call site's row is kept in the cache, if that works.
 */
#ifndef PJ_AGENT_REPORT_LOOKUP_STATS_H
#define PJ_AGENT_REPORT_LOOKUP_STATS_H

#include "support/text.h"

#include <jvmti.h>

/* Starts counting and recording, the first time. After pj_lookups_start; one thread at a time. */
void pj_lookup_stats_start(jvmtiEnv *environment);

/* Appends the totals, and the most frequent look-ups. */
void pj_text_add_ranking(pj_text *text);

#endif
