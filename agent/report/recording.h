/*
 * The classes and members that were looked up with success, as GraalVM's agent records them.
 * Thread-safe. It uses only JVMTI, so an exception may be pending, and may make local references.
 */
#ifndef PJ_LOOKUP_RECORDING_H
#define PJ_LOOKUP_RECORDING_H

#include "cache/lookup.h"
#include "manifest/merge.h"

#include <jvmti.h>

/* Until this is called, nothing is recorded. */
void pj_recording_start(jvmtiEnv *environment);
bool pj_recording_has_started(void);

/* Records a member under its declaring class, and the class that was asked for or about. */
void pj_record_lookup(const pj_lookup *lookup, void *answer);

/* Records the constructor if the class has it. */
void pj_record_constructor(jclass klass, const char *descriptor);

bool pj_recording_is_empty(void);

/* Writes all that has been recorded so far. A failure is told on standard error. */
void pj_recording_save(const char *path, pj_save_mode mode);

/* Notes that a look-up may have gone unrecorded, so that saving says so. */
void pj_record_gap(void);

#endif
