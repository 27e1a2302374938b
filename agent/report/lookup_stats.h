/*
 * Counts look-ups by what they ask and where they come from, and hands each new one to the
 * recording; the profile times them. Naming a look-up is slow, so each call site's row is kept in
 * the cache, if that works.
 */
#ifndef PJ_AGENT_REPORT_LOOKUP_STATS_H
#define PJ_AGENT_REPORT_LOOKUP_STATS_H

#include "manifest/json.h"

#include <jvmti.h>

/* Starts counting and recording, the first time. After pj_lookups_start; one thread at a time. */
void pj_lookup_stats_start(jvmtiEnv *environment);

/* Adds the totals, and the most frequent of the look-ups that were repeated or failed. */
void pj_json_put_lookups(json_object *lookups);

#endif
