/* The shading that a table's options ask for, or that the Java stack shows. */
#ifndef PJ_CORE_BIND_SHADING_OPTIONS_H
#define PJ_CORE_BIND_SHADING_OPTIONS_H

#include "support/shading.h"

#include <prejni/table.h>

/* A failure leaves an exception pending. Free `shading` even then. */
prejni_status pj_read_shading_options(JNIEnv *env, const prejni_options *options,
                                      pj_shading *shading);

#endif
