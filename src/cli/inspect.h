/* Resolves a manifest against a class path, with the agent's resolver. */
#ifndef PJ_CLI_INSPECT_H
#define PJ_CLI_INSPECT_H

#include "cli/findings.h"
#include "manifest/manifest.h"

typedef struct {
    /* Borrowed from the manifest. */
    const char *name;
    /* Sorted, without repeats and without what a nearer member hides. */
    pj_members members;
} pj_resolved_class;

typedef struct {
    pj_resolved_class *items;
    size_t count;
} pj_resolved;

/* Returns what is there, sorted by class, and notes what is not. The manifest is settled. */
pj_resolved pj_inspect(const pj_loader *loader, const pj_manifest *manifest, pj_findings *findings);
void pj_resolved_free(pj_resolved *resolved);

/* Whether the two differ at most in their type or return type, as bytecode allows. */
bool pj_are_twins(const pj_member *a, const pj_member *b);

#endif
