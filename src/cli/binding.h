/* All that "prejni generate" writes about: the resolved members with their marks and C names. */
#ifndef PJ_CLI_BINDING_H
#define PJ_CLI_BINDING_H

#include "cli/inspect.h"
#include "cli/selection.h"
#include "cli/short_names.h"

typedef struct {
    const pj_found_member *found;
    pj_mark mark;
    /* Its name in the class's struct. The long one always works. */
    pj_c_name slot;
    /* The typed function of a method or constructor. */
    pj_c_name function;
} pj_bound_member;

typedef struct {
    const char *name;
    bool is_optional;
    /* Its name in the table's struct. The long one always works. */
    pj_c_name identifier;
    pj_bound_member *members;
    size_t count;
} pj_bound_class;

typedef struct {
    const pj_native_method *method;
    bool is_optional;
    pj_c_name function;
} pj_bound_native;

/* It lives as long as the process. */
typedef struct {
    const pj_loader *loader;
    /* The table's, which starts the header's other names. */
    const char *name;
    /* Whether native methods keep JNI's names for their functions. */
    bool has_java_names;
    pj_bound_class *classes;
    size_t count;
    pj_bound_native *natives;
    size_t native_count;
} pj_binding;

/* Fails if a mark does not suit its member. */
pj_binding pj_binding_make(const pj_loader *loader, const pj_command_line *line,
                           const pj_resolved *classes, const pj_selection *selection);

#endif
