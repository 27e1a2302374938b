/* Names and descriptors as messages show them. */
#ifndef PJ_SUPPORT_SPELLING_H
#define PJ_SUPPORT_SPELLING_H

#include "support/text.h"

/* The number of one-byte edits between two names. Bytes past the 255th are not compared. */
size_t pj_edit_distance(const char *a, const char *b);

/* The end of the type that starts at `descriptor`, or NULL if none does. "V" counts as a type. */
const char *pj_skip_type(const char *descriptor);

/*
 * Appends a descriptor as Java spells it: "[J" as "long[]", "(ILa/B;)V" as "void (int, a.B)".
 * A malformed one is appended as it is.
 */
void pj_text_add_descriptor(pj_text *text, const char *descriptor);

#endif
