/* "Did you mean": the member that is most like a missing one, and the words that report both. */
#ifndef PJ_SUPPORT_SUGGEST_H
#define PJ_SUPPORT_SUGGEST_H

#include "support/text.h"

enum {
    /* A search reads every member, so only this many misses in one class get one. */
    PJ_MOST_SUGGESTIONS = 32
};

/* Set the first four, which describe the missing member, and zero the rest. Free `nearest`. */
typedef struct {
    const char *name;
    /* It may end after its ")", or be NULL. */
    const char *descriptor;
    bool is_method;
    bool is_static;
    /* The best candidate so far, as in "static long created"; empty if there is none. */
    pj_text nearest;
    size_t score;
} pj_suggestion;

/* The number of one-byte edits between two names. Bytes past the 255th are not compared. */
size_t pj_edit_distance(const char *a, const char *b);

/* False if no member of this name could be the nearest; for callers that pay for a descriptor. */
bool pj_suggestion_may_take(const pj_suggestion *search, const char *name);

/* Of equally near candidates the first stays, so offer a class's members before its supertypes'. */
void pj_suggestion_offer(pj_suggestion *search, const char *name, const char *descriptor,
                         bool is_static);

/* Appends the missing member, in the form of `nearest`. */
void pj_text_add_wanted(pj_text *text, const pj_suggestion *search);

/* Follows a class's name: ` has no field "long adress"; it has "long address"`. */
void pj_text_add_missing(pj_text *text, const pj_suggestion *search);

#endif
