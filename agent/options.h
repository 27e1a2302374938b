/* What follows the "=" of -agentpath. */
#ifndef PJ_AGENT_OPTIONS_H
#define PJ_AGENT_OPTIONS_H

#include "manifest/manifest.h"

#include <stdio.h>

/* Start from {0}, which is the defaults. */
typedef struct {
    /* All that manifest= names. */
    pj_manifest manifest;
    bool direct_off;
    bool strict;
    bool help;
    bool report;
    /* Owned. NULL for standard error. */
    char *report_path;
} pj_options;

/*
 * Adds to `options` what `text`, which may be NULL, says, and reads the manifests. On failure it
 * appends one line without its end to `error`.
 */
bool pj_options_parse(pj_options *options, const char *text, pj_text *error);

void pj_options_print_help(FILE *out);

#endif
