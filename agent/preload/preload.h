/* Fills the cache as the manifests' classes are prepared; enforces `strict`. */
#ifndef PJ_AGENT_PRELOAD_PRELOAD_H
#define PJ_AGENT_PRELOAD_PRELOAD_H

#include "manifest/manifest.h"

#include <jvmti.h>

/* The manifest is sorted, and must never change again. One thread at a time. */
void pj_preload_add(const pj_manifest *manifest, bool strict);

/* Resolves the classes that are prepared already, and turns on the event for the rest. */
void pj_preload_catch_up(jvmtiEnv *jvmti, JNIEnv *env);

/* The ClassPrepare callback. */
void JNICALL pj_preload_on_prepare(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass klass);

#endif
