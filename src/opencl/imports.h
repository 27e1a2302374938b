/* Redirects what a loaded library calls, by rewriting its table of imported functions. */
#ifndef PJ_OPENCL_IMPORTS_H
#define PJ_OPENCL_IMPORTS_H

/* In each loaded library whose file name starts with `prefix`, `symbol` now means `replacement`. */
void pj_redirect_import(const char *prefix, const char *symbol, void *replacement);

#endif
