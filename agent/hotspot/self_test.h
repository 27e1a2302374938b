#ifndef PJ_AGENT_HOTSPOT_SELF_TEST_H
#define PJ_AGENT_HOTSPOT_SELF_TEST_H

#include <jvmti.h>
#include <stdbool.h>

/*
 * Checks offsets, references and tags against JNI, on objects of its own. Collection events must
 * be on. Call it in a local frame; it may leave an exception pending.
 */
bool pj_self_test(JNIEnv *env, jvmtiEnv *jvmti);

#endif
