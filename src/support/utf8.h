/* UTF-8, and the JVM's modified form, which differs in U+0000 and in characters past U+FFFF. */
#ifndef PJ_SUPPORT_UTF8_H
#define PJ_SUPPORT_UTF8_H

#include "support/text.h"

/*
 * Refuses overlong forms, lone surrogates and numbers past U+10FFFF. A pair of surrogates passes:
 * it can mean only one thing.
 */
bool pj_is_utf8(const char *bytes, size_t length);

void pj_text_add_modified_utf8(pj_text *text, const char *utf8, size_t length);

/* The result may hold a zero byte. Half a surrogate pair becomes U+FFFD. */
void pj_text_add_utf8(pj_text *text, const char *modified_utf8, size_t length);

/* These append either form as UTF-8 that stays on one line: controls become \xNN. */
void pj_text_append_printable(pj_text *text, const char *string, size_t length);
void pj_text_add_printable(pj_text *text, const char *string);

#endif
