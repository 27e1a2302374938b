/* What "prejni generate" takes from the classes, by their names, packages and annotations. */
#ifndef PJ_CLI_SELECTION_H
#define PJ_CLI_SELECTION_H

#include "cli/loader.h"
#include "cli/marks.h"
#include "cli/options.h"
#include "manifest/manifest.h"

/* A native method that the binding implements. Names are spelled as in JNI. */
typedef struct {
    const char *class_name;
    const char *name;
    const char *descriptor;
    bool is_static;
    /* Whether its class has another native method of this name, selected or not. */
    bool is_overloaded;
} pj_native_method;

/* It lives as long as the process. */
typedef struct {
    pj_marks *marks;
    /* Sorted, and each once. */
    pj_native_method *natives;
    size_t native_count;
} pj_selection;

/*
 * Lists the classes and members in `manifest`, without sorting it: a class that is absent too, for
 * pj_inspect to report. Native methods are listed for every format but C. Fails on bad input.
 */
pj_selection pj_select(const pj_loader *loader, const pj_command_line *line, pj_manifest *manifest);

#endif
