/* A class and its supertypes, in the order in which JNI looks for a member. */
#ifndef PJ_MEMBERS_SUPERTYPES_H
#define PJ_MEMBERS_SUPERTYPES_H

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
    /* JVMS 5.4.3.2: a class, then its interfaces, then its superclass. */
    PJ_FIELD_ORDER,
    /*
     * JVMS 5.4.3.3 and 5.4.3.4: the superclasses, or for an interface Object; then the interfaces,
     * each before those that it extends.
     */
    PJ_METHOD_ORDER
} pj_search_order;

typedef struct {
    /* A global reference. */
    jclass klass;
    bool is_interface;
    /* An interface's identity hash. */
    jint hash;
} pj_supertype;

/* Each once, without the class itself. Start from {0}. */
typedef struct {
    pj_supertype *items;
    size_t count;
} pj_supertypes;

/*
 * The class must be prepared. Returns false if memory ran out or JVMTI failed; free the list even
 * then. Leaves no exception.
 */
bool pj_supertypes_list(jvmtiEnv *jvmti, JNIEnv *env, jclass klass, pj_search_order order,
                        pj_supertypes *list);
void pj_supertypes_free(JNIEnv *env, pj_supertypes *list);

/* Whether JNI finds this method of a supertype through a subtype. */
bool pj_is_inherited_from(const pj_supertype *holder, const char *name, jint modifiers);

#endif
