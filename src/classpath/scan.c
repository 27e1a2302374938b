#include "classpath/scan.h"

#include "classpath/class_path.h"
#include "manifest/reader.h"
#include "support/utf8.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#define METADATA_FOLDER "META-INF/native-image/"

/* A jar or folder to search. */
typedef struct {
    UT_hash_handle hh;
    /* The device and the inode: Class-Path may lead round in a circle, by any spelling. */
    uint64_t identity[2];
    bool is_folder;
    bool is_module;
    char path[];
} path_element;

typedef struct {
    pj_manifest *manifest;
    pj_scan_warner *on_warning;
    void *context;
    /* In the order of finding, so the table is also the queue. */
    path_element *elements;
    bool adding_modules;
    bool out_of_memory;
} scanner;

static void pass_on_warning(scanner *scan, pj_text *warning) {
    if (warning->failed) {
        scan->out_of_memory = true;
    } else {
        scan->on_warning(scan->context, pj_text_string(warning));
    }
    pj_text_free(warning);
}

static void warn(scanner *scan, const char *name, const char *cause) {
    pj_text warning = {0};
    pj_text_add_printable(&warning, name);
    pj_text_format(&warning, ": %s", cause);
    pass_on_warning(scan, &warning);
}

static void add_element(void *context, const char *path) {
    scanner *scan = context;
    struct stat status;
    if (stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode))) {
        return;
    }
    size_t size = strlen(path) + 1;
    path_element *added = calloc(1, sizeof *added + size);
    if (added == NULL) {
        scan->out_of_memory = true;
        return;
    }
    added->identity[0] = status.st_dev;
    added->identity[1] = status.st_ino;
    added->is_folder = S_ISDIR(status.st_mode);
    added->is_module = scan->adding_modules;
    memcpy(added->path, path, size);
    path_element *known;
    HASH_FIND(hh, scan->elements, added->identity, sizeof added->identity, known);
    if (known == NULL) {
        HASH_ADD(hh, scan->elements, identity, sizeof added->identity, added);
        scan->out_of_memory |= added->hh.tbl == NULL;
    }
    if (added->hh.tbl == NULL) {
        free(added);
    }
}

static bool has_manifest_name(const char *path) {
    const char *name = strrchr(path, '/');
    return name != NULL && (strcmp(name, "/jni-config.json") == 0 ||
                            strcmp(name, "/reachability-metadata.json") == 0);
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* Links to files are followed. Links to folders are not, so each folder is visited once. */
static void scan_tree(scanner *scan, char *root) {
    FTS *tree =
        fts_open((char *[]){root, NULL}, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    if (tree == NULL) {
        scan->out_of_memory = true;
        return;
    }
    for (const FTSENT *item; (item = fts_read(tree)) != NULL;) {
        struct stat status;
        if (item->fts_info == FTS_DNR || item->fts_info == FTS_ERR || item->fts_info == FTS_NS) {
            warn(scan, item->fts_path, strerror(item->fts_errno));
        } else if (has_manifest_name(item->fts_path) && stat(item->fts_path, &status) == 0 &&
                   S_ISREG(status.st_mode)) {
            pj_text error = {0};
            if (!pj_manifest_read_path(scan->manifest, item->fts_path, &error)) {
                pass_on_warning(scan, &error);
            }
        }
    }
    /* At the true end, fts_read sets errno to 0. */
    if (errno != 0) {
        warn(scan, root, strerror(errno));
    }
    fts_close(tree);
}

static void scan_folder(scanner *scan, const char *path) {
    pj_text root = {0};
    pj_text_format(&root, "%s%s" METADATA_FOLDER, path, path[strlen(path) - 1] == '/' ? "" : "/");
    struct stat status;
    if (root.failed) {
        scan->out_of_memory = true;
    } else if (stat(root.data, &status) == 0) {
        scan_tree(scan, root.data);
    }
    pj_text_free(&root);
}

static void scan_jar(scanner *scan, pj_archive *jar, const char *path,
                     const path_element *outermost);

static void read_manifest_entry(scanner *scan, pj_archive *jar, const char *name) {
    pj_text content = {0};
    pj_text error = {0};
    const char *cause = pj_archive_read(jar, &content);
    if (cause != NULL) {
        warn(scan, name, cause);
    } else if (!pj_manifest_read_bytes(scan->manifest, name, pj_text_string(&content),
                                       content.length, &error)) {
        pass_on_warning(scan, &error);
    }
    pj_text_free(&content);
}

static void scan_nested_jar(scanner *scan, pj_archive *outer, const char *name) {
    const char *cause;
    pj_archive *jar = pj_archive_open_nested(outer, &cause);
    if (jar == NULL) {
        warn(scan, name, cause);
        return;
    }
    scan_jar(scan, jar, name, NULL);
    pj_archive_close(jar);
}

static bool is_manifest_entry(const char *entry) {
    return strncmp(entry + pj_fat_jar_classes(entry), METADATA_FOLDER, strlen(METADATA_FOLDER)) ==
               0 &&
           has_manifest_name(entry);
}

/* `outermost` is NULL for a nested jar, whose own nested jars and Class-Path nothing loads. */
static void scan_jar(scanner *scan, pj_archive *jar, const char *path,
                     const path_element *outermost) {
    /* Most jars have nothing, and then the walk ends at MANIFEST.MF, which is usually first. */
    bool wants_all = pj_archive_may_name(jar, (const char *[]){METADATA_FOLDER, "-INF/lib", NULL});
    /* A jar without one is not walked at all. The JDK takes any case; these are the ones in use. */
    const char *const spellings[] = {"/MANIFEST.", "/Manifest.", "/manifest.", NULL};
    bool wants_links = outermost != NULL && !outermost->is_module &&
                       (wants_all || pj_archive_may_name(jar, spellings));
    pj_text name = {0};
    for (const char *entry; (wants_all || wants_links) && (entry = pj_archive_next(jar)) != NULL;) {
        bool is_manifest = is_manifest_entry(entry);
        if (is_manifest || (outermost != NULL && pj_is_fat_jar_library(entry))) {
            pj_text_clear(&name);
            pj_text_format(&name, "%s!/%s", path, entry);
            if (!name.failed) {
                (is_manifest ? read_manifest_entry : scan_nested_jar)(scan, jar, name.data);
            }
        } else if (wants_links && strcasecmp(entry, "META-INF/MANIFEST.MF") == 0) {
            wants_links = false;
            scan->out_of_memory |= !pj_each_class_path_link(jar, path, add_element, scan);
        }
    }
    if (pj_archive_is_damaged(jar)) {
        warn(scan, path, "its list of entries is damaged");
    }
    scan->out_of_memory |= name.failed;
    pj_text_free(&name);
}

static void scan_file(scanner *scan, const path_element *file) {
    const char *cause;
    pj_archive *jar = pj_archive_open(file->path, &cause);
    if (jar != NULL) {
        scan_jar(scan, jar, file->path, file);
        pj_archive_close(jar);
    } else if (pj_has_jar_suffix(file->path)) {
        /* Build tools also put POMs and native libraries on class paths. */
        warn(scan, file->path, cause);
    }
}

void pj_manifest_scan(pj_manifest *manifest, const char *base, const char *class_path,
                      const char *module_path, pj_scan_warner *on_warning, void *context) {
    scanner scan = {.manifest = manifest, .on_warning = on_warning, .context = context};
    if (class_path != NULL) {
        scan.out_of_memory |= !pj_each_class_path_element(base, class_path, add_element, &scan);
    }
    if (module_path != NULL) {
        scan.adding_modules = true;
        scan.out_of_memory |= !pj_each_module(base, module_path, add_element, &scan);
        scan.adding_modules = false;
    }
    for (const path_element *next = scan.elements; next != NULL; next = next->hh.next) {
        if (next->is_folder) {
            scan_folder(&scan, next->path);
        } else {
            scan_file(&scan, next);
        }
    }
    path_element *done = scan.elements;
    HASH_CLEAR(hh, scan.elements);
    for (path_element *next; done != NULL; done = next) {
        next = done->hh.next;
        free(done);
    }
    if (scan.out_of_memory) {
        on_warning(context, "out of memory while looking for manifests");
    }
}
