/* The command line. */
#ifndef PJ_CLI_OPTIONS_H
#define PJ_CLI_OPTIONS_H

#include "cli/fail.h"

typedef enum {
    PJ_CHECK = 1,
    PJ_GENERATE = 2,
    PJ_MERGE = 4,
    PJ_HELP = 8,
    PJ_VERSION = 16
} pj_command;

typedef enum {
    PJ_FORMAT_C,
    PJ_FORMAT_PROGUARD,
    PJ_FORMAT_MANIFEST
} pj_format;

/* What was not given is NULL or empty. Everything lives as long as the process. */
typedef struct {
    pj_command command;
    pj_strings manifests;
    pj_strings libraries;
    pj_strings tables;
    pj_strings relocations;
    pj_strings excluded;
    /* The other inputs of generate, as they were written. */
    pj_strings classes;
    pj_strings packages;
    pj_strings annotations;
    pj_strings optional;
    pj_strings peers;
    /* Every --class-path, joined. */
    const char *class_path;
    const char *java_home;
    const char *output;
    const char *name;
    pj_format format;
    bool java_names;
    bool strict;
    bool json;
} pj_command_line;

extern const char pj_usage[];

/* Fails on bad usage. */
void pj_parse_command_line(pj_command_line *line, int count, char **arguments);

#endif
