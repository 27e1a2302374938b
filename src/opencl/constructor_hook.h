/* Runs code after dlopen has relocated a library, and before that library's constructors. */
#ifndef PJ_OPENCL_CONSTRUCTOR_HOOK_H
#define PJ_OPENCL_CONSTRUCTOR_HOOK_H

/* Gets an address in the library. The dynamic linker's lock is held. */
typedef void pj_constructor_hook(const void *address);

/* Call it once, first. Where the system forbids what it does, hooks are never called. */
void pj_constructor_hook_init(void);

/* Sets the hook for what this thread loads, or with NULL none. Returns the previous one. */
pj_constructor_hook *pj_set_constructor_hook(pj_constructor_hook *hook);

#endif
