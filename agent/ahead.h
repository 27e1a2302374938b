/* Fills the registry from the manifests as their classes are prepared, and enforces `strict`. */
#ifndef PJ_AGENT_AHEAD_H
#define PJ_AGENT_AHEAD_H

#include "manifest/manifest.h"

#include <jvmti.h>

/*
 * Resolves the classes that are prepared already, and turns on the event for the rest. Called once,
 * in the live phase. The manifest is settled, and must never change again.
 */
void pj_ahead_start(jvmtiEnv *jvmti, JNIEnv *env, const pj_manifest *settled, bool be_strict);

/* The ClassPrepare callback. */
void JNICALL pj_ahead_on_prepare(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jclass klass);

#endif
