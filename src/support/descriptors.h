/* Reading JNI's descriptors, and printing them as Java source would. */
#ifndef PJ_SUPPORT_DESCRIPTORS_H
#define PJ_SUPPORT_DESCRIPTORS_H

#include "support/text.h"

static inline bool pj_is_method(const char *descriptor) {
    return descriptor[0] == '(';
}

/* The end of the type that starts at `descriptor`, or NULL if none does. "V" counts as a type. */
const char *pj_skip_type(const char *descriptor);

/* The length of a method's "(...)"; 0 for a field, or if it is malformed. */
size_t pj_parameters_length(const char *descriptor);

/* Where a field's type or a method's return type starts; NULL if the descriptor is malformed. */
const char *pj_last_type(const char *descriptor);

/* The prejni_type of the type that starts here, judged by its first letter; 0 if there is none. */
unsigned pj_type_at(const char *type);

/* The descriptor of a primitive prejni_type. */
const char *pj_primitive_descriptor(unsigned type);

/* 'I' for "int", 'V' for "void" and so on; 0 for any other name. */
char pj_primitive_letter(const char *name, size_t length);

/* Appends a member's name, or one part of a class's, escaped as the output needs it. */
typedef void pj_name_writer(pj_text *text, const char *name, size_t length);

/* Appends "a/b/C" as "a.b.C". */
void pj_text_write_class(pj_text *text, const char *name, size_t length, pj_name_writer *write);

/* Appends the type that starts here, "[J" as "long[]". Returns its end, or NULL if none starts. */
const char *pj_text_write_type(pj_text *text, const char *type, pj_name_writer *write);

/*
 * Appends "long address", "void onDone(int)" or "<init>(a.B)". What the descriptor lacks is left
 * out: it may be empty, or end after its ")".
 */
void pj_text_write_declaration(pj_text *text, const char *name, const char *descriptor,
                               pj_name_writer *write);

/* The same for messages, as printable UTF-8. */
void pj_text_add_dotted(pj_text *text, const char *class_name);
void pj_text_add_declaration(pj_text *text, const char *name, const char *descriptor);

#endif
