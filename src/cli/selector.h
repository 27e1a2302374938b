/* The command line's way to name a class and some of its members: p.C:total,add(int,p.D[]),new. */
#ifndef PJ_CLI_SELECTOR_H
#define PJ_CLI_SELECTOR_H

#include "support/text.h"

/* Names are spelled as in JNI. */
typedef struct {
    char *name;
    /* The start of a method's descriptor, such as "(I[J)"; NULL for every member of that name. */
    char *parameters;
} pj_selected_member;

typedef struct {
    char *class_name;
    /* Whether a colon follows the class, even if no member follows that. */
    bool has_list;
    pj_selected_member *members;
    size_t count;
} pj_selector;

/* Reads `length` bytes. Returns false if they are malformed; free it either way. */
bool pj_selector_parse(pj_selector *selector, const char *text, size_t length);
void pj_selector_free(pj_selector *selector);

#endif
