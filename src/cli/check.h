/* prejni check. */
#ifndef PJ_CLI_CHECK_H
#define PJ_CLI_CHECK_H

#include "cli/options.h"
#include "manifest/manifest.h"

/* `manifest` holds those that the command line names. Returns the exit status. */
int pj_check(const pj_command_line *line, pj_manifest *manifest, pj_text *output);

#endif
