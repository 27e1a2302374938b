/* Matches a class path's native methods with what libraries export and register. */
#ifndef PJ_CLI_LINKING_H
#define PJ_CLI_LINKING_H

#include "cli/findings.h"
#include "cli/library.h"
#include "cli/relocations.h"

typedef struct {
    const char *path;
    pj_library content;
    /* Whether a method depends on it to register a table. */
    bool has_table;
    /* Whether such a method's class has an exported one too, which may do that. */
    bool has_registering_export;
} pj_named_library;

typedef enum {
    PJ_UNLINKED,
    PJ_EXPORTED,
    PJ_REGISTERED,
    /* Its name and descriptor are among the strings of a library, which may build a table. */
    PJ_UNVERIFIED,
    /* Likewise, but only its name. */
    PJ_ONLY_NAMED
} pj_link_state;

typedef struct {
    const char *class_name;
    const char *name;
    const char *descriptor;
    bool is_static;
    pj_link_state state;
    /* The function of its name, even if that is not exported; or NULL. */
    const pj_jni_symbol *symbol;
    /* The library that registers it; or NULL. */
    pj_named_library *registrar;
} pj_checked_native;

typedef struct {
    /* A prejni_native's names are shaded. */
    pj_native_row row;
    pj_named_library *library;
    bool is_used;
} pj_library_row;

/* All of it lives as long as the process. */
typedef struct {
    pj_named_library *libraries;
    size_t library_count;
    /* Sorted by class, name and descriptor. */
    pj_checked_native *methods;
    size_t count;
    /* Sorted by name and descriptor. */
    pj_library_row *rows;
    size_t row_count;
} pj_linking;

/* Takes the libraries and the methods. Sorts those, fills in the rest, and notes broken rows. */
void pj_link_natives(pj_linking *linking, const pj_loader *loader, const pj_shading *shading,
                     pj_findings *findings);

/* How many methods, from this one on, belong to its class. */
size_t pj_methods_of_class(const pj_linking *linking, size_t first);

#endif
