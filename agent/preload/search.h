/* Searches the class path and module path for manifests. For one thread at a time. */
#ifndef PJ_AGENT_PRELOAD_SEARCH_H
#define PJ_AGENT_PRELOAD_SEARCH_H

#include "manifest/manifest.h"

#include <jvmti.h>

/* Lets the search run on a thread of its own while the JVM starts. Optional; repeats do nothing. */
void pj_search_begin(jvmtiEnv *jvmti);

/* Gives what the paths hold now, and prints the warnings. Called at most once. */
void pj_search_finish(jvmtiEnv *jvmti, pj_manifest *found);

/* Instead of pj_search_finish: forgets a search that has begun. */
void pj_search_abandon(void);

#endif
