/* Who made a look-up, in words. Uses only JVMTI, so an exception may be pending. */
#ifndef PJ_AGENT_REPORT_ORIGIN_H
#define PJ_AGENT_REPORT_ORIGIN_H

#include "support/text.h"

#include <jvmti.h>

/* Called once, before the rest. */
void pj_origin_start(jvmtiEnv *environment);

/*
 * Appends "a.B.method in libname.so" for the current thread and the code at `from`. Returns false
 * if that is the agent or the JDK's core, whose look-ups are no business of the application's.
 * Makes local references.
 */
bool pj_text_add_origin(pj_text *text, const void *from);

#endif
