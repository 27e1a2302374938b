/*
 * Java's names as C identifiers and literals. No two things share an identifier, none is a keyword
 * or a system header's macro, and each depends on its own class or member alone.
 */
#ifndef PJ_CLI_C_NAMES_H
#define PJ_CLI_C_NAMES_H

#include "cli/inspect.h"

bool pj_is_c_identifier(const char *name);

void pj_text_add_class_identifier(pj_text *text, const char *class_name);

/* `needs_type` adds the type or return type, for members that differ in nothing else. */
void pj_text_add_member_identifier(pj_text *text, const pj_found_member *member, bool needs_type);

/* In plain ASCII, with its quotes. */
void pj_text_add_c_string(pj_text *text, const char *string);

/* Reads one UTF-16 unit of valid modified UTF-8, and moves past it. */
unsigned pj_take_unit(const char **at);

#endif
