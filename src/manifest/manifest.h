/*
 * The JNI entries of any number of manifests, merged by class. All names are spelled as JNI spells
 * them: modified UTF-8, with slashes. Many threads may read a manifest that none changes.
 */
#ifndef PJ_MANIFEST_MANIFEST_H
#define PJ_MANIFEST_MANIFEST_H

#include "support/text.h"

#include <stdatomic.h>
#include <uthash.h>

typedef enum {
    /* The class itself: every entry lists this, with or without members. */
    PJ_LISTED_CLASS,
    PJ_LISTED_ALL_DECLARED_FIELDS,
    PJ_LISTED_ALL_DECLARED_METHODS,
    PJ_LISTED_ALL_DECLARED_CONSTRUCTORS,
    PJ_LISTED_ALL_PUBLIC_FIELDS,
    PJ_LISTED_ALL_PUBLIC_METHODS,
    PJ_LISTED_ALL_PUBLIC_CONSTRUCTORS,
    PJ_LISTED_FIELD,
    PJ_LISTED_METHOD
} pj_listed_kind;

/* A file that was read. */
typedef struct pj_source {
    struct pj_source *next;
    /* Whether pj_entry_mark_used was called for a class that it lists. */
    atomic_bool is_used;
    char path[];
} pj_source;

/* A class that entries depend on. */
typedef struct {
    UT_hash_handle hh;
    /* Counts from 0, so that a user can keep its own state in an array. */
    size_t index;
    char name[];
} pj_condition;

/* One thing that a manifest asks of a class. */
typedef struct {
    pj_listed_kind kind;
    /* Empty unless this is a field or a method. */
    const char *name;
    /* The start of a method's descriptor, such as "(I[J)"; NULL for every overload. */
    const char *parameters;
    /* NULL if it always applies. */
    const pj_condition *condition;
    const pj_source *source;
} pj_listed;

typedef struct {
    UT_hash_handle hh;
    pj_listed *listed;
    size_t count;
    size_t capacity;
    /* The files that list the class, also those whose listings are dropped as repeats. */
    pj_source **sources;
    size_t source_count;
    char name[];
} pj_entry;

/* Start from {0}. The entries and conditions are uthash tables, keyed by name. */
typedef struct {
    pj_entry *entries;
    pj_condition *conditions;
    /* In the order of reading. */
    pj_source *sources;
    pj_source *last_source;
} pj_manifest;

/* These return NULL or false only when memory runs out. They copy the strings. */
const pj_source *pj_manifest_add_source(pj_manifest *manifest, const char *path);
const pj_condition *pj_manifest_add_condition(pj_manifest *manifest, const char *class_name);
pj_entry *pj_manifest_add_entry(pj_manifest *manifest, const char *class_name);
bool pj_entry_add(pj_entry *entry, const pj_listed *listed);

/*
 * Sorts the entries by name, sorts what each lists by kind, name and parameters, and drops repeats.
 * Call it after the last addition and before pj_entry_find.
 */
void pj_manifest_sort(pj_manifest *manifest);

/* `class_name` has `length` bytes and needs no terminator. NULL if there is none. */
const pj_entry *pj_manifest_entry(const pj_manifest *manifest, const char *class_name,
                                  size_t length);
const pj_condition *pj_manifest_condition(const pj_manifest *manifest, const char *class_name,
                                          size_t length);

/*
 * Returns how many of `entry->listed` have this kind, name and `length` bytes of parameters; they
 * start at `*first`. A length of 0 finds those that give none.
 */
size_t pj_entry_find(const pj_entry *entry, pj_listed_kind kind, const char *name,
                     const char *parameters, size_t length, size_t *first);

/* Sets `is_used` in the files that list the class. Any thread may, at any time. */
void pj_entry_mark_used(const pj_entry *entry);

void pj_manifest_free(pj_manifest *manifest);

#endif
