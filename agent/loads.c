#include "loads.h"

#include "functions/direct.h"
#include "functions/lookups.h"
#include "hotspot/hotspot.h"
#include "outputs.h"
#include "preload/preload.h"
#include "preload/search.h"
#include "report/lookup_stats.h"
#include "report/profile.h"
#include "report/recording.h"
#include "report/report.h"

#include <pthread.h>
#include <stdatomic.h>

static _Atomic(const pj_load *) latest;

void pj_load_apply(jvmtiEnv *jvmti, JNIEnv *env, pj_load *load) {
    /* Held across calls into the VM, but only by threads that load the agent. */
    static pthread_mutex_t applying = PTHREAD_MUTEX_INITIALIZER;

    const pj_options *options = &load->options;
    pthread_mutex_lock(&applying);
    load->earlier = latest;
    if (load->earlier == NULL && !options->scan_off) {
        pj_search_finish(jvmti, &load->found);
    } else {
        pj_search_abandon();
    }
    pj_outputs_reserve(load);
    pj_report_add_manifests(jvmti, &options->manifest, &load->found);
    latest = load;
    /* The cache comes first, since the manifests fill it. */
    pj_lookups_start(jvmti, env, !options->cache_off);
    pj_direct_install(jvmti, env);
    if (pj_options_observe(options)) {
        pj_lookup_stats_start(jvmti);
    }
    if (options->report) {
        pj_profile_start(jvmti, env);
    }
    if (options->record_path != NULL) {
        pj_recording_replace_functions();
    }
    pj_preload_add(&options->manifest, options->strict);
    pj_preload_add(&load->found, false);
    if (options->manifest.entries != NULL || load->found.entries != NULL) {
        pj_preload_catch_up(jvmti, env);
    }
    if (pj_options_observe(options)) {
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_DATA_DUMP_REQUEST,
                                           NULL);
    }
    pthread_mutex_unlock(&applying);
}

const pj_load *pj_latest_load(void) {
    return latest;
}
