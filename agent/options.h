/* What follows the "=" of -agentpath. */
#ifndef PJ_AGENT_OPTIONS_H
#define PJ_AGENT_OPTIONS_H

#include "manifest/manifest.h"
#include "manifest/merge.h"

#include <stdio.h>

/* Start from {0}, which is the defaults. */
typedef struct {
    /* All that manifest= names. */
    pj_manifest manifest;
    bool scan_off;
    bool cache_off;
    bool direct_off;
    bool strict;
    bool help;
    /* Whether a variable such as JAVA_TOOL_OPTIONS gave them, so that other JVMs get them too. */
    bool is_from_environment;
    bool report;
    /* Owned. NULL for standard error. */
    char *report_path;
    /* Owned. The file that look-ups are recorded in, or NULL. */
    char *record_path;
    pj_save_mode record_mode;
} pj_options;

/* Whether look-ups have to be counted or recorded. */
static inline bool pj_options_observe(const pj_options *options) {
    return options->report || options->record_path != NULL;
}

/*
 * Adds to `options` what `text`, which may be NULL, says, and reads the manifests. On failure it
 * appends one line without its end to `error`.
 */
bool pj_options_parse(pj_options *options, const char *text, pj_text *error);

void pj_options_free(pj_options *options);

void pj_options_print_help(FILE *out);

#endif
