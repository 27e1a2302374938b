/* Gives each thing in one name space the shortest of its names that nothing else there wants. */
#ifndef PJ_CLI_SHORT_NAMES_H
#define PJ_CLI_SHORT_NAMES_H

#include <stddef.h>

enum {
    PJ_SHORT_CHOICES = 2
};

typedef struct {
    /* The shortest first; each may be NULL. */
    const char *choices[PJ_SHORT_CHOICES];
    /* No other thing has the same. */
    const char *longest;
    const char *chosen;
} pj_c_name;

/* Start from {0}. */
typedef struct {
    pj_c_name **names;
    size_t count;
} pj_name_space;

void pj_name_space_add(pj_name_space *space, pj_c_name *name);

/* Sets every `chosen`, and empties the space. The order of the names makes no difference. */
void pj_name_space_choose(pj_name_space *space);

#endif
