#include "search_path.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct link_map *library_at(const void *address) {
    Dl_info unused;
    void *library = NULL;
    return dladdr1(address, &unused, &library, RTLD_DL_LINKMAP) ? library : NULL;
}

/* The folders that dlopen searches for this library, in order. The caller frees them. */
static Dl_serinfo *folders_of(struct link_map *library) {
    Dl_serinfo size;
    if (library == NULL || dlinfo(library, RTLD_DI_SERINFOSIZE, &size) != 0) {
        return NULL;
    }
    Dl_serinfo *folders = malloc(size.dls_size + sizeof size);
    if (folders != NULL) {
        *folders = size;
        dlinfo(library, RTLD_DI_SERINFO, folders);
    }
    return folders;
}

static const char *folder(const Dl_serinfo *folders, unsigned index) {
    const Dl_serpath *paths = folders->dls_serpath;
    return paths[index].dls_name;
}

static bool join(char path[PATH_MAX], const char *start, const char *name) {
    return snprintf(path, PATH_MAX, "%s/%s", start, name) < PATH_MAX;
}

/*
 * Looks in the folders up to the caller's last own one. The rest are left to dlopen, which also
 * knows where among them ld.so.cache comes.
 */
static bool find_in_folders(struct link_map *caller, const char *name, char path[PATH_MAX]) {
    Dl_serinfo *theirs = folders_of(caller);
    Dl_serinfo *ours = folders_of(library_at(pj_dlopen_for));
    bool found = false;
    if (theirs != NULL && ours != NULL) {
        unsigned count = theirs->dls_cnt;
        for (unsigned i = ours->dls_cnt;
             i > 0 && count > 0 && strcmp(folder(theirs, count - 1), folder(ours, i - 1)) == 0;
             i--) {
            count--;
        }
        for (unsigned i = 0; i < count && !found; i++) {
            found = join(path, folder(theirs, i), name) && access(path, R_OK) == 0;
        }
    }
    free(theirs);
    free(ours);
    return found;
}

static const char *after(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0 ? text + strlen(start) : NULL;
}

static bool expand_origin(struct link_map *caller, const char *name, char path[PATH_MAX]) {
    const char *rest = after(name, "$ORIGIN/");
    rest = rest == NULL ? after(name, "${ORIGIN}/") : rest;
    char origin[PATH_MAX];
    return rest != NULL && dlinfo(caller, RTLD_DI_ORIGIN, origin) == 0 && join(path, origin, rest);
}

void *pj_dlopen_for(const void *caller, const char *name, int flags) {
    struct link_map *library = library_at(caller);
    char path[PATH_MAX];
    if (library == NULL) {
        return dlopen(name, flags);
    }
    if (strchr(name, '/') != NULL) {
        return dlopen(expand_origin(library, name, path) ? path : name, flags);
    }
    void *loaded = dlopen(name, flags | RTLD_NOLOAD);
    if (loaded != NULL) {
        return loaded;
    }
    return dlopen(find_in_folders(library, name, path) ? path : name, flags);
}
