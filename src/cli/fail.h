/* The command's ways out. It is a short process, so a fault ends it on the spot. */
#ifndef PJ_CLI_FAIL_H
#define PJ_CLI_FAIL_H

#include "support/text.h"

enum {
    PJ_EXIT_FINE = 0,
    PJ_EXIT_MISSING = 1,
    PJ_EXIT_TROUBLE = 2
};

/* Both print one line to standard error; pj_fail then exits with PJ_EXIT_TROUBLE. */
void pj_warn(const char *format, ...) __attribute__((format(printf, 1, 2)));
_Noreturn void pj_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* These fail if memory ran out. */
void pj_need_memory(bool had_enough);
const char *pj_string(const pj_text *text) __attribute__((returns_nonnull));
char *pj_copy(const char *string) __attribute__((returns_nonnull));

/* Zeroed, and not NULL even if it is empty. */
void *pj_new_array(size_t count, size_t element_size) __attribute__((returns_nonnull));

/* Makes room for one more in an array of `count` that only this function has allocated. */
void *pj_grow(void *array, size_t count, size_t element_size) __attribute__((returns_nonnull));

/* Strings that live as long as the process. Start from {0}. */
typedef struct {
    const char **items;
    size_t count;
} pj_strings;

void pj_strings_add(pj_strings *strings, const char *string);

#endif
