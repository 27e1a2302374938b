/* Every member that JNI could find through a class: its own and those that it inherits. */
#ifndef PJ_CLI_HIERARCHY_H
#define PJ_CLI_HIERARCHY_H

#include "cli/jvm.h"

#include <classfile_constants.h>

/* Owns its strings, which are spelled as in JNI. */
typedef struct {
    /* The declaring class. */
    char *holder;
    char *name;
    char *descriptor;
    jint modifiers;
    /* The lower, the sooner a look-up gets to it. */
    size_t rank;
} pj_member;

/* Start from {0}. */
typedef struct {
    pj_member *items;
    size_t count;
} pj_members;

void pj_members_add(pj_members *members, const pj_jvm *jvm, jclass holder, const char *name,
                    const char *descriptor, jint modifiers);
void pj_member_free(pj_member *member);
void pj_members_free(pj_members *members);

/* Sorts by name, then descriptor, then rank. */
void pj_members_sort(pj_members *members);

static inline bool pj_is_static_member(const pj_member *member) {
    return (member->modifiers & JVM_ACC_STATIC) != 0;
}

/* Whether the library binds this field, reached through `class_name`, as a constant. */
bool pj_member_is_constant(const pj_member *member, const char *class_name);

/* Sorted. The class must be prepared. */
pj_members pj_hierarchy_of(const pj_jvm *jvm, jclass klass);

/* What Get[Static]FieldID or Get[Static]MethodID would find, or NULL. */
const pj_member *pj_hierarchy_find(const pj_members *hierarchy, const char *name,
                                   const char *descriptor, bool is_static);

/*
 * The field, method or constructor most like the wanted one, or NULL. `descriptor` may be partial
 * or NULL. A process makes a limited number of comparisons; after that this finds nothing.
 */
const pj_member *pj_hierarchy_nearest(const pj_members *hierarchy, bool is_method, const char *name,
                                      const char *descriptor);

#endif
