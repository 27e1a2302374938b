/* Redirects what loaded libraries call, by rewriting their tables of imported functions. */
#ifndef PJ_OPENCL_IMPORTS_H
#define PJ_OPENCL_IMPORTS_H

#include <stddef.h>

typedef struct {
    const char *symbol;
    void *replacement;
} pj_redirection;

typedef struct {
    const pj_redirection *redirections;
    size_t count;
    /* An address in a library that is left as it is. */
    const void *exempt;
} pj_redirections;

/*
 * Applies them to the library that holds `address`, which must be relocated, and to all that it
 * depends on. Any thread may call it, also from a constructor.
 */
void pj_redirect_imports(const void *address, const pj_redirections *wanted);

#endif
