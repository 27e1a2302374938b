/* Turns the outcome of pj_link_natives into counts and problems. */
#ifndef PJ_CLI_LINKING_REPORT_H
#define PJ_CLI_LINKING_REPORT_H

#include "cli/linking.h"

/* `excluded` holds the values of --exclude. */
void pj_report_linking(const pj_linking *linking, const pj_strings *excluded,
                       pj_findings *findings);

#endif
