#include "core/system.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's names, behind C++'s thread_local */
extern void *__dso_handle __attribute__((visibility("hidden")));
int __cxa_thread_atexit_impl(void (*function)(void *), void *data, void *library);
/* NOLINTEND(bugprone-reserved-identifier) */

pj_function *pj_find_loaded(const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (handle == NULL) {
        return NULL;
    }
    void *symbol = dlsym(handle, name);
    dlclose(handle);
    pj_function *function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

/* A pthread key would call into a library that has been unloaded, and keys run out. */
bool pj_at_thread_end(void (*function)(void *), void *data) {
    return __cxa_thread_atexit_impl(function, data, &__dso_handle) == 0;
}

void pj_describe_thread(char *buffer, size_t size) {
    char name[17] = "";
    prctl(PR_GET_NAME, name);
    for (char *c = name; *c != '\0'; c++) {
        if (*c < ' ' || *c > '~') {
            *c = '?';
        }
    }
    snprintf(buffer, size, "%s-%ld", name, syscall(SYS_gettid));
}

void pj_name_thread(const char *name) {
    prctl(PR_SET_NAME, name);
}
