/* dlopen searches the folders that its caller names, so a wrapper must search them itself. */
#ifndef PJ_OPENCL_SEARCH_PATH_H
#define PJ_OPENCL_SEARCH_PATH_H

/* Does what dlopen would if the code at `caller` called it. */
void *pj_dlopen_for(const void *caller, const char *name, int flags);

#endif
