/* --library: reports the native methods that no library implements. */
#ifndef PJ_CLI_NATIVES_H
#define PJ_CLI_NATIVES_H

#include "cli/linking.h"
#include "cli/options.h"

/* Fails on a file that is no library. It comes before the JVM's start, to do that at once. */
pj_linking pj_read_libraries(const pj_strings *paths);

void pj_check_natives(pj_linking *linking, const pj_loader *loader, const pj_command_line *line,
                      const pj_shading *shading, pj_findings *findings);

#endif
