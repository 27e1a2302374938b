/* What annotations and options say of classes and members, beyond that they are used. */
#ifndef PJ_CLI_MARKS_H
#define PJ_CLI_MARKS_H

#include <stdbool.h>

typedef struct {
    bool is_optional;
    /* For a peer, the exception's class; else NULL. */
    const char *after_close;
    /* The argument that excludes it, or NULL. */
    const char *excluded_by;
} pj_mark;

/* Start from NULL. It lives as long as the process. */
typedef struct pj_marks pj_marks;

/*
 * The mark to fill in. With an empty name it is the class's, and covers the members. `descriptor`
 * may end after its ")", or be empty, and then covers all that fit.
 */
pj_mark *pj_marks_add(pj_marks **marks, const char *class_name, const char *name,
                      const char *descriptor);

/* The sum of those that cover a member, or with an empty name the class. */
pj_mark pj_marks_find(pj_marks *marks, const char *class_name, const char *name,
                      const char *descriptor);

#endif
