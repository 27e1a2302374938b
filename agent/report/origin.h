/* Who called JNI, in words. Nothing here uses JNI, so an exception may be pending. */
#ifndef PJ_AGENT_REPORT_ORIGIN_H
#define PJ_AGENT_REPORT_ORIGIN_H

#include "hotspot/caller.h"
#include "support/text.h"

#include <jvmti.h>

/* Called once, before the rest. */
void pj_origin_start(jvmtiEnv *environment);

bool pj_is_agent_code(const void *address);

/*
 * These two are for the current thread's caller, and do not enter the VM. The first appends
 * "a.B.method". The second appends the file of the code at `from`, with "*" for what is random in
 * its name.
 */
void pj_text_add_caller(pj_text *text, pj_caller caller);
void pj_text_add_library(pj_text *text, const void *from, pj_caller caller);

/*
 * Appends "a.B.method in libname.so" for the current thread and the code at `from`. Returns false
 * if that is the agent or the JDK's core, whose look-ups are no business of the application's.
 * Makes local references.
 */
bool pj_text_add_origin(pj_text *text, const void *from);

#endif
