/* The profile's counts and times, added up by function, by native method and by library. */
#ifndef PJ_AGENT_REPORT_PROFILE_SUMMARY_H
#define PJ_AGENT_REPORT_PROFILE_SUMMARY_H

#include "manifest/json.h"

#include <jni.h>

/* Adds "cpuNanos", "total", "uncountedCalls", "functions", "methods" and "libraries". */
void pj_json_put_profile(json_object *report, JNIEnv *env);

#endif
