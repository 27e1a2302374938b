/* The constructor that prejni_throw and ThrowNew call, and that shrinkers take for unused. */
#ifndef PJ_CLI_THROWABLE_H
#define PJ_CLI_THROWABLE_H

#include "cli/findings.h"

/* Notes a class that is a concrete Throwable and has no constructor from a String. */
void pj_check_throwable(const pj_loader *loader, const char *source, const char *class_name,
                        bool is_error, pj_findings *findings);

#endif
