/* Loads the library of constructor_hook_library.c, which travels inside this one. */
#include "constructor_hook.h"

#include <dlfcn.h>
#include <limits.h>
#include <linux/memfd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

__asm__(".pushsection .rodata\n"
        "pj_hook_library_start: .incbin \"" PJ_HOOK_LIBRARY "\"\n"
        "pj_hook_library_end:\n"
        ".popsection");
extern const char pj_hook_library_start[] __attribute__((visibility("hidden")));
extern const char pj_hook_library_end[] __attribute__((visibility("hidden")));

static const char swap_name[] = "prejni_swap_constructor_hook";
static pj_constructor_hook *(*swap)(pj_constructor_hook *);

static void load(void) {
    /* A debugger opens the same path, and /proc/self would be its own. */
    char process[PATH_MAX];
    char path[PATH_MAX + sizeof "/fd/-2147483648"];
    ssize_t size = (ssize_t)((size_t)pj_hook_library_end - (size_t)pj_hook_library_start);
    int file = (int)syscall(SYS_memfd_create, "prejni-constructor-hook", MFD_CLOEXEC);
    if (file < 0) {
        return;
    }
    /* On success the file stays open: dlopen would take the next of that number for this one. */
    if (write(file, pj_hook_library_start, (size_t)size) != size ||
        realpath("/proc/self", process) == NULL ||
        snprintf(path, sizeof path, "%s/fd/%d", process, file) < 0 ||
        dlopen(path, RTLD_NOW | RTLD_GLOBAL) == NULL) {
        close(file);
    }
}

void pj_constructor_hook_init(void) {
    if (dlsym(RTLD_DEFAULT, swap_name) == NULL) {
        load();
    }
    swap = dlsym(RTLD_DEFAULT, swap_name);
}

pj_constructor_hook *pj_set_constructor_hook(pj_constructor_hook *hook) {
    return swap == NULL ? NULL : swap(hook);
}
