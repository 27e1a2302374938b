/* What "prejni generate" writes. Each depends on the classes and members alone. */
#ifndef PJ_CLI_FORMATS_H
#define PJ_CLI_FORMATS_H

#include "cli/binding.h"

/* The header, in ASCII. */
void pj_text_add_c_header(pj_text *text, const pj_binding *binding);

/* Its parts. The table defines `name`, `name`_members and `name`_count. */
void pj_text_add_c_table(pj_text *text, const pj_binding *binding);
void pj_text_add_c_callers(pj_text *text, const pj_binding *binding);
void pj_text_add_c_natives(pj_text *text, const pj_binding *binding);

/* FNV-1a. */
uint64_t pj_hash_text(const pj_text *text);

/* Rules for ProGuard and R8, in ASCII. */
void pj_text_add_keep_rules(pj_text *text, const pj_resolved *classes);

#endif
