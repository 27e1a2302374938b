/*
 * The classes and members that native code has used with success, for a manifest. Thread-safe.
 * An exception may be pending in any call, and stays so.
 */
#ifndef PJ_AGENT_REPORT_RECORDING_H
#define PJ_AGENT_REPORT_RECORDING_H

#include "cache/lookup.h"
#include "manifest/merge.h"
#include "members/declared.h"

#include <jvmti.h>

/* Until this is called, nothing is recorded. */
void pj_recording_start(jvmtiEnv *environment);
bool pj_recording_has_started(void);

/* After that, records the other JNI functions that need an entry too. It slows them down. */
void pj_recording_replace_functions(void);

/* Records a member under its declaring class, and the class that was asked for or about. */
void pj_record_lookup(JNIEnv *env, const pj_lookup *lookup, void *answer);

/* The same for a member whose `holder` is known. It needs no ID. */
void pj_record_declared(JNIEnv *env, jclass asked, const pj_declared *member);

/* Notes that something may have gone unrecorded, so that saving says so. */
void pj_record_gap(void);

bool pj_recording_is_empty(void);

/* Writes all that has been recorded so far. A failure is told on standard error. */
void pj_recording_save(const char *path, pj_save_mode mode);

#endif
