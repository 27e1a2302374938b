/* Resolves a manifest against a class path, with the agent's resolver. */
#ifndef PJ_CLI_INSPECT_H
#define PJ_CLI_INSPECT_H

#include "cli/findings.h"
#include "manifest/manifest.h"
#include "members/declared.h"

/* Its strings are spelled as in JNI, and live as long as the process. */
typedef struct {
    /* The declaring class. */
    char *holder;
    char *name;
    char *descriptor;
    jint modifiers;
    /* The lower, the sooner a look-up gets to it. */
    size_t rank;
} pj_found_member;

typedef struct {
    pj_found_member *items;
    size_t count;
} pj_found_members;

typedef struct {
    /* Borrowed from the manifest. */
    const char *name;
    /* Sorted, without repeats and without what a nearer member hides. */
    pj_found_members members;
} pj_resolved_class;

typedef struct {
    pj_resolved_class *items;
    size_t count;
} pj_resolved;

/*
 * Returns what is there, sorted by class, and notes what is not. The manifest is sorted. A bridge
 * method gives way to its target, unless `with_bridges`.
 */
pj_resolved pj_inspect(const pj_loader *loader, const pj_manifest *manifest, bool with_bridges,
                       pj_findings *findings);

/* Whether the two differ at most in their type or return type, as bytecode allows. */
bool pj_differ_only_in_type(const pj_found_member *a, const pj_found_member *b);

#endif
