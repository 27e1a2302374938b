/* Class names as a shaded jar has them. */
#ifndef PJ_CORE_BIND_SHADING_H
#define PJ_CORE_BIND_SHADING_H

#include "support/text.h"

/* Both with slashes. Without a prefix nothing is shaded; without a package, all but the JDK. */
typedef struct {
    pj_text prefix;
    pj_text package;
} pj_shading;

/* These return the shaded form, which may be in `scratch`; NULL if memory ran out. */
const char *pj_shade_class(const pj_shading *shading, const char *name, pj_text *scratch);
const char *pj_shade_descriptor(const pj_shading *shading, const char *descriptor,
                                pj_text *scratch);

#endif
