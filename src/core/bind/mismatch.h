/* The list of what a table asked for and its classes lack. */
#ifndef PJ_CORE_BIND_MISMATCH_H
#define PJ_CORE_BIND_MISMATCH_H

#include "support/agent_interface.h"
#include "support/text.h"

/* Start from {0}. */
typedef struct {
    pj_text lines;
    size_t count;
    /* A local reference to the first exception that explains a line, or NULL. */
    jthrowable cause;
} pj_mismatches;

/* Starts a line with the class's name, and returns the text to go on with. */
pj_text *pj_mismatch(pj_mismatches *list, const char *class_name);

/* Adds a line for a member that is not there, with the nearest one that is; or throws. */
bool pj_mismatch_member(JNIEnv *env, pj_mismatches *list, const char *class_name,
                        const pj_request *wanted);

/* Turns the pending exception of a class that did not load or link into a line, or leaves it. */
bool pj_mismatch_class(JNIEnv *env, pj_mismatches *list, const char *class_name, bool is_required);

/* Throws one UnsatisfiedLinkError with all the lines. False if another exception came first. */
bool pj_mismatches_throw(JNIEnv *env, const pj_mismatches *list);

#endif
