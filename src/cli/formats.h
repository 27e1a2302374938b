/* What "prejni generate" writes. Both are ASCII, and depend on the classes and members alone. */
#ifndef PJ_CLI_FORMATS_H
#define PJ_CLI_FORMATS_H

#include "cli/inspect.h"

/* A header that defines `name`, `name`_members and `name`_count. */
void pj_text_add_c_table(pj_text *text, const pj_resolved *classes, const char *name);

/* Rules for ProGuard and R8. */
void pj_text_add_keep_rules(pj_text *text, const pj_resolved *classes);

#endif
