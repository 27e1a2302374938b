/* @argfile, in the syntax of the java command. */
#ifndef PJ_CLI_ARGFILE_H
#define PJ_CLI_ARGFILE_H

#include "cli/fail.h"

/* Adds the argument or, for "@FILE", those in the file. "@@x" is "@x". */
void pj_add_argument(pj_strings *arguments, const char *argument);

#endif
