/* Java's names as C identifiers and literals. */
#ifndef PJ_CLI_C_NAMES_H
#define PJ_CLI_C_NAMES_H

#include "cli/inspect.h"

bool pj_is_c_identifier(const char *name);

/*
 * The long names. No two things share one, none is a keyword or a system header's macro, and each
 * depends on its own class or member alone.
 */
void pj_text_add_class_identifier(pj_text *text, const char *class_name);

/* `needs_type` adds the type or return type, for members that differ in nothing else. */
void pj_text_add_member_identifier(pj_text *text, const pj_found_member *member, bool needs_type);

/* The parts of short names, which may clash. "_" stays, and "$" becomes one. */
void pj_text_append_plain_name(pj_text *text, const char *name, size_t length);

/* "Map_Entry". False for an array, and for a name that might be a keyword. */
bool pj_text_add_short_class(pj_text *text, const char *class_name);

/* "_int_StringArray", or "_void". */
void pj_text_add_plain_parameters(pj_text *text, const char *descriptor);

/* The "Java_" name that the JVM looks for. `descriptor` is NULL unless the method is overloaded. */
void pj_text_add_jni_function(pj_text *text, const char *class_name, const char *name,
                              const char *descriptor);

/* What follows a row's first argument: those of the strings that are not NULL, and any flag. */
void pj_text_add_row_end(pj_text *text, const char *const strings[3], bool is_optional);

/* Reads one UTF-16 unit of valid modified UTF-8, and moves past it. */
unsigned pj_take_unit(const char **at);

/* Where a class's name starts after its package; `name` need not end at `length`. */
const char *pj_simple_name(const char *name, size_t length);

#endif
