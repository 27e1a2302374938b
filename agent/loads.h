/* Each time that the agent was loaded into the JVM, with the options of that time. */
#ifndef PJ_AGENT_LOADS_H
#define PJ_AGENT_LOADS_H

#include "options.h"

#include <jvmti.h>

/* Never changed or freed once it has been applied. */
typedef struct pj_load {
    pj_options options;
    /* What the scan found. Only the first load scans. */
    pj_manifest found;
    /* Whether a JVM that started earlier had reserved the file. */
    bool report_is_taken;
    bool recording_is_taken;
    const struct pj_load *earlier;
} pj_load;

/* Puts the options into effect, on top of those of earlier loads. Live phase only. */
void pj_load_apply(jvmtiEnv *jvmti, JNIEnv *env, pj_load *load);

/* NULL until one has been applied. */
const pj_load *pj_latest_load(void);

#endif
