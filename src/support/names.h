/* Between a manifest's names, in UTF-8 with dots, and JNI's, in modified UTF-8 with slashes. */
#ifndef PJ_SUPPORT_NAMES_H
#define PJ_SUPPORT_NAMES_H

#include "support/text.h"

/* Appends a field's or method's name. Returns false if a class file could not hold it. */
bool pj_text_add_member_name(pj_text *text, const char *name, size_t length);

/* Appends "int", "p.C", "p.C[]" or "[Lp.C;" as a descriptor. Returns false if it is no type. */
bool pj_text_add_type_descriptor(pj_text *text, const char *type, size_t length);

/* Likewise, but as FindClass takes it: "p/C" or "[Lp/C;". A primitive keeps its name. */
bool pj_text_add_class_name(pj_text *text, const char *type, size_t length);

/* The way back. Appends the type that starts at `descriptor`; returns its end, or NULL if none. */
const char *pj_text_add_source_type(pj_text *text, const char *descriptor);

/* Appends "p/C" as "p.C", and "[Lp/C;" as "p.C[]". */
void pj_text_add_source_class(pj_text *text, const char *class_name);

#endif
