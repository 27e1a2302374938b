/* Manifests in files and folders. */
#include "manifest/disk.h"
#include "manifest/reader.h"
#include "support/utf8.h"

#include <errno.h>
#include <fts.h>
#include <string.h>
#include <sys/stat.h>

#define JNI_CONFIG "jni-config.json"
#define REACHABILITY_METADATA "reachability-metadata.json"

static bool cannot_read(const char *path, int cause, pj_text *error) {
    pj_text_add_printable(error, path);
    pj_text_format(error, ": cannot be read: %s", strerror(cause));
    return false;
}

static bool read_file(const char *path, pj_manifest_visitor *visit, void *context, pj_text *error) {
    pj_text content = {0};
    bool read = pj_file_read(path, &content, error) &&
                visit(context, path, pj_text_string(&content), content.length, error);
    pj_text_free(&content);
    return read;
}

static int by_name(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

static bool is_manifest(const FTSENT *item) {
    return (item->fts_info == FTS_F || item->fts_info == FTS_SL) &&
           (strcmp(item->fts_name, JNI_CONFIG) == 0 ||
            strcmp(item->fts_name, REACHABILITY_METADATA) == 0);
}

/* Links to files are followed. Links to folders are not, so each folder is visited once. */
static bool read_folder(const char *path, pj_manifest_visitor *visit, void *context,
                        pj_text *error) {
    char *roots[] = {(char *)path, NULL};
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
    if (tree == NULL) {
        return cannot_read(path, errno, error);
    }
    bool found = false;
    bool read = true;
    for (const FTSENT *item; read && (item = fts_read(tree)) != NULL;) {
        if (item->fts_info == FTS_DNR || item->fts_info == FTS_ERR || item->fts_info == FTS_NS) {
            read = cannot_read(item->fts_path, item->fts_errno, error);
        } else if (is_manifest(item)) {
            found = true;
            read = read_file(item->fts_path, visit, context, error);
        }
    }
    /* At the true end, fts_read sets errno to 0. */
    read = read && (errno == 0 || cannot_read(path, errno, error));
    fts_close(tree);
    if (read && !found) {
        pj_text_add_printable(error, path);
        pj_text_add(error, ": this folder holds no " JNI_CONFIG " or " REACHABILITY_METADATA
                           "; give a file of another name by its own path");
    }
    return read && found;
}

bool pj_each_manifest_file(const char *path, pj_manifest_visitor *visit, void *context,
                           pj_text *error) {
    struct stat status;
    bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    return (is_folder ? read_folder : read_file)(path, visit, context, error);
}

static bool read_into(void *manifest, const char *path, const char *bytes, size_t length,
                      pj_text *error) {
    return pj_manifest_read_bytes(manifest, path, bytes, length, error);
}

bool pj_manifest_read_path(pj_manifest *manifest, const char *path, pj_text *error) {
    return pj_each_manifest_file(path, read_into, manifest, error);
}
