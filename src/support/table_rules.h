/* What a table's members must be like. prejni_bind and "prejni check" both judge by these. */
#ifndef PJ_SUPPORT_TABLE_RULES_H
#define PJ_SUPPORT_TABLE_RULES_H

#include "support/text.h"

#include <prejni/members.h>

/* Whether it has all that its macro would have given it. The functions below need that. */
bool pj_member_is_complete(const prejni_member *member);

/* How many members, from the first on, name the first one's class. */
size_t pj_class_run_length(const prejni_member *members, size_t count);

/* Whether the absence of their class is a mismatch. */
bool pj_any_required(const prejni_member *members, size_t count);

/* These three are not for PREJNI_KIND_CLASS. A primitive field's descriptor comes from its slot. */
const char *pj_member_descriptor(const prejni_member *member);
bool pj_member_is_static(const prejni_member *member);
/* The type in its handle, or 0 if the descriptor does not suit the slot. */
prejni_type pj_member_type(const prejni_member *member);

bool pj_has_dots(const char *class_name);

/* Whether a field with these modifiers, reached through this class, may be bound as a constant. */
bool pj_is_constant(const char *class_name, jint modifiers);

typedef enum {
    PJ_CLASS_HAS_DOTS,
    PJ_DESCRIPTOR_UNSUITED,
    PJ_FIELD_NOT_CONSTANT
} pj_broken_rule;

/* Appends the words that follow the name of the member's class. */
void pj_text_add_broken_rule(pj_text *text, pj_broken_rule rule, const prejni_member *member);

#endif
