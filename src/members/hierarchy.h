/* The fields, or the methods, that JNI can find through a class: its own and inherited ones. */
#ifndef PJ_MEMBERS_HIERARCHY_H
#define PJ_MEMBERS_HIERARCHY_H

#include "members/declared.h"
#include "members/supertypes.h"
#include "support/suggest.h"

/* Set the first five and zero the rest. It reads one class at a time, and only when asked. */
typedef struct {
    jvmtiEnv *jvmti;
    JNIEnv *env;
    /* Tried before JVMTI; may be NULL. */
    pj_field_reader *read_fields;
    /* It must be prepared. */
    jclass klass;
    pj_search_order order;

    /* Nearest first. Members of one class have the same reference as their holder. */
    pj_declared *members;
    size_t count;
    /* An interface has Object's methods without inheriting them. NULL until they have been read. */
    jclass implicit_object;
    /* Memory ran out or JVMTI failed, so members are missing. No exception is left. */
    bool failed;

    size_t capacity;
    pj_supertypes supertypes;
    const pj_supertype *reading;
    size_t classes_read;
    const pj_declared **sorted;
    size_t suggestions_made;
} pj_hierarchy;

/* Whether `members` has this index, once enough classes have been read. Reading moves `members`. */
bool pj_hierarchy_has(pj_hierarchy *hierarchy, size_t index);

/* What Get[Static]FieldID or Get[Static]MethodID would find, or NULL. It reads every class. */
const pj_declared *pj_hierarchy_find(pj_hierarchy *hierarchy, const char *name,
                                     const char *descriptor, bool is_static);

/* Offers every member as a candidate, the first PJ_MOST_SUGGESTIONS times that it is called. */
void pj_hierarchy_suggest(pj_hierarchy *hierarchy, pj_suggestion *search);

void pj_hierarchy_free(pj_hierarchy *hierarchy);

#endif
