/* What a selection takes from class files: marked members, whole classes and native methods. */
#ifndef PJ_CLI_SELECTED_FILES_H
#define PJ_CLI_SELECTED_FILES_H

#include "cli/selecting.h"

/* How much of a class file is taken. Its marks always count, for whatever else is listed. */
typedef enum {
    PJ_ONLY_THE_CLASS,
    /* The marked members, and the native methods if anything is marked. */
    PJ_IF_MARKED,
    PJ_MARKED_AND_NATIVE,
    PJ_EVERY_MEMBER
} pj_extent;

/* Does nothing for a class that has no file. */
void pj_take_class_file(pj_selecting *s, const char *name, pj_extent how_much);

/* Goes through the packages, or else the whole class path. Fails if it finds nothing. */
void pj_search_classes(pj_selecting *s);

/* Call it after the last file. */
void pj_settle_natives(pj_selecting *s);

#endif
