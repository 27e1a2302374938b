/* A selection in the making, which selection.c fills from arguments and class files. */
#ifndef PJ_CLI_SELECTING_H
#define PJ_CLI_SELECTING_H

#include "cli/selection.h"

/* The parameters of the constructor that prejni_throw needs. */
#define PJ_TAKES_MESSAGE "(Ljava/lang/String;)"

typedef struct {
    const pj_loader *loader;
    const pj_command_line *line;
    pj_manifest *manifest;
    /* What messages give as the origin of the listings that follow. */
    const pj_source *source;
    pj_strings annotations;
    pj_selection result;
    /* For each --exclude, whether it has kept anything out. */
    bool *has_excluded;
    /* For each of `annotations`, whether a class file mentions it. */
    bool *is_mentioned;
    size_t classes_taken;
} pj_selecting;

void pj_selecting_source(pj_selecting *s, const char *origin);

/* These add to the manifest. */
void pj_selecting_list(pj_selecting *s, const char *class_name, pj_listed_kind kind,
                       const char *name, const char *parameters);
void pj_selecting_list_member(pj_selecting *s, const char *class_name, const char *name,
                              const char *descriptor);

/* It lists the exception too. That may be NULL, and must live as long as the process. */
void pj_selecting_mark_peer(pj_selecting *s, pj_mark *mark, const char *exception);

/* An option's value as JNI spells it, or fails. It lives as long as the process. */
const char *pj_class_named(const char *option, const char *name);

/* Whether the class is in the package or below it. Both are spelled as in JNI. */
bool pj_is_in_package(const char *class_name, const char *package);

#endif
