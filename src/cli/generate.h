/* prejni generate. */
#ifndef PJ_CLI_GENERATE_H
#define PJ_CLI_GENERATE_H

#include "cli/options.h"
#include "manifest/manifest.h"

/* `manifest` has what the named files list. Returns the exit status. */
int pj_generate(const pj_command_line *line, pj_manifest *manifest, pj_text *output);

#endif
