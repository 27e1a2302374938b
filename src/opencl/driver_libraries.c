/*
 * A driver's libraries are the ICD loader, whatever one of them opens, and whatever one of them
 * depends on. Before such a library runs any code, its calls that set signal handlers are
 * redirected to signals.c, and its calls of dlopen to this file.
 */
#include "driver_libraries.h"

#include "constructor_hook.h"
#include "imports.h"
#include "search_path.h"
#include "signals.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>

static void *driver_dlopen(const char *name, int flags);

static const pj_redirection functions[] = {
    {"dlopen", driver_dlopen},
    {"sigaction", pj_driver_sigaction},
    {"__sigaction", pj_driver_sigaction},
    {"signal", pj_driver_signal},
    {"bsd_signal", pj_driver_signal},
    {"ssignal", pj_driver_signal},
    {"sysv_signal", pj_driver_signal},
    /* What signal() becomes in strict ISO C. */
    {"__sysv_signal", pj_driver_signal},
    {"sigaltstack", pj_driver_sigaltstack},
};
static pj_redirections redirections = {functions, sizeof functions / sizeof *functions, NULL};

static void redirect(const void *address) {
    pj_redirect_imports(address, &redirections);
}

static void *driver_dlopen(const char *name, int flags) {
    if (name == NULL || *name == '\0') {
        /* The program itself. */
        return dlopen(name, flags);
    }
    pj_constructor_hook *outer = pj_set_constructor_hook(redirect);
    void *library = pj_dlopen_for(__builtin_return_address(0), name, flags);
    pj_set_constructor_hook(outer);
    /* The hook is not called for a library that was loaded already. */
    struct link_map *map = NULL;
    if (library != NULL && dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0) {
        redirect(map->l_ld);
    }
    return library;
}

typedef struct {
    int to_skip;
    char path[PATH_MAX];
} path_query;

static int copy_path(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    path_query *query = data;
    return query->to_skip-- == 0 &&
           snprintf(query->path, sizeof query->path, "%s", info->dlpi_name) >= 0;
}

/*
 * Other code may have had the loader open its drivers, each of which exports this function.
 * Calling dlopen from inside dl_iterate_phdr could deadlock, hence one pass for each library.
 */
static void redirect_loaded_drivers(void) {
    path_query query = {.to_skip = 1};
    for (int next = 2; dl_iterate_phdr(copy_path, &query); query.to_skip = next++) {
        void *library = dlopen(query.path, RTLD_LAZY | RTLD_NOLOAD);
        if (library != NULL) {
            redirect(dlsym(library, "clGetExtensionFunctionAddress"));
            dlclose(library);
        }
    }
}

void *pj_open_icd_loader(JavaVM *vm) {
    Dl_info jvm;
    redirections.exempt = (void *)(*vm)->GetEnv;
    pj_signals_init(
        dladdr(redirections.exempt, &jvm) ? dlopen(jvm.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL);
    pj_constructor_hook_init();
    redirect_loaded_drivers();
    return driver_dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL);
}
