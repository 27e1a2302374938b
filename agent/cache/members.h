/*
 * Members that a class declares, with their modifiers and offsets. They are the entries that serve
 * JNI's look-ups too. Thread-safe. What can't be kept, for want of memory, is resolved again.
 */
#ifndef PJ_AGENT_CACHE_MEMBERS_H
#define PJ_AGENT_CACHE_MEMBERS_H

#include "classes.h"
#include "members/declared.h"

/*
 * The member that the class itself declares and that JNI's look-up would find, if it was added;
 * otherwise NULL. The class need not be initialised. It stays valid while the class is loaded.
 */
const pj_member *pj_members_find(JNIEnv *env, jclass klass, const char *name,
                                 const char *descriptor, bool is_static);

/* Its class is prepared. A member keeps its first source. No exception may be pending. */
void pj_members_add(jvmtiEnv *jvmti, JNIEnv *env, const pj_declared *declared, uint32_t offset,
                    pj_member_source source);

/* Keeps a line for the report, about a member that a manifest lists and the class lacks. */
void pj_members_add_missing(JNIEnv *env, jclass klass, const char *line);

/* Works out its offset, if it can have one. */
pj_member pj_member_of(const pj_declared *declared);

/* Why a member goes through JNI even where access is direct, or NULL if it need not. */
const char *pj_member_why_not_direct(const pj_member *member, const char *descriptor);

#endif
