/* Class names as a shaded jar has them. */
#ifndef PJ_SUPPORT_SHADING_H
#define PJ_SUPPORT_SHADING_H

#include "support/text.h"

/* All with slashes. Start from {0}, which shades nothing. */
typedef struct {
    /* For each relocation, the old package and the new, each with its last slash and a zero. */
    pj_text relocations;
    /* For the classes of `package` that no relocation covers; without one, all but the JDK's. */
    pj_text prefix;
    pj_text package;
} pj_shading;

/*
 * Packages take dots or slashes, and may end in one. An empty `to` is the unnamed package. Returns
 * false if either is no package's name. Of two with one `from`, the first applies.
 */
bool pj_shading_relocate(pj_shading *shading, const char *from, const char *to);

bool pj_is_jdk_class(const char *name);

/* These return the shaded form, which may be in `scratch`; NULL if memory ran out. */
const char *pj_shade_class(const pj_shading *shading, const char *name, pj_text *scratch);
const char *pj_shade_descriptor(const pj_shading *shading, const char *descriptor,
                                pj_text *scratch);

void pj_shading_free(pj_shading *shading);

#endif
