/* --relocate: the names that tables and manifests have in a shaded jar. */
#ifndef PJ_CLI_RELOCATIONS_H
#define PJ_CLI_RELOCATIONS_H

#include "cli/fail.h"
#include "manifest/manifest.h"
#include "support/shading.h"

/* Each is FROM=TO. Fails on any other. */
pj_shading pj_parse_relocations(const pj_strings *values);

/* Gives what pj_shade_class or pj_shade_descriptor does, but lasting. NULL stays NULL. */
const char *pj_shaded_copy(const char *(*shade)(const pj_shading *, const char *, pj_text *),
                           const pj_shading *shading, const char *name);

/* Fills `shaded`, and sorts it. It has no sources of its own: they stay those of `manifest`. */
void pj_shade_manifest(pj_manifest *shaded, const pj_manifest *manifest, const pj_shading *shading);

#endif
