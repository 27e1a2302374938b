/* Checks tables by the rules of prejni_bind. */
#ifndef PJ_CLI_TABLES_H
#define PJ_CLI_TABLES_H

#include "cli/findings.h"
#include "cli/relocations.h"

/* Loads the library, without its JNI_OnLoad, and checks each PREJNI_CHECKABLE table in it. */
void pj_check_tables(const pj_loader *loader, const char *library, const pj_shading *shading,
                     pj_findings *findings);

#endif
