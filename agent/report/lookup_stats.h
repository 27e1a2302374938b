/*
 * Counts look-ups by what they ask and where they come from, and hands each new one to the
 * recording. Naming a look-up is slow, so its tally is kept in the cache's table, where that works.
 */
#ifndef PJ_LOOKUP_CENSUS_H
#define PJ_LOOKUP_CENSUS_H

#include "cache/lookup.h"
#include "support/text.h"

#include <jvmti.h>

typedef struct pj_tally pj_tally;

/* Called once, before the rest but for the ranking. `has_table` if pj_cache_start succeeded. */
void pj_census_start(jvmtiEnv *environment, const jniNativeInterface *functions, bool has_table);

/* The tally, which lasts for good, of a look-up just made by the code at `from`. */
pj_tally *pj_census_tally(JNIEnv *env, const pj_lookup *lookup, void *answer, const void *from);

/* Returns true when it is time to measure the look-up again, and only if it was served. */
bool pj_tally_count(pj_tally *tally, bool succeeded, bool was_served);
void pj_tally_time(pj_tally *tally, unsigned vm_nanoseconds, unsigned cache_nanoseconds);

/* Records a ThrowNew, whose exception is pending. */
void pj_census_throw(JNIEnv *env, jclass klass, bool has_message, const void *from);

/* Appends the totals, and a table of the most frequent look-ups. */
void pj_text_add_ranking(pj_text *text);

#endif
