/*
 * Reads jni-config.json and reachability-metadata.json, told apart by their content.
 *
 * On failure these append one line without its end to `error`: the file, the place and the cause.
 * The manifest then keeps what was read before the fault.
 */
#ifndef PJ_MANIFEST_READER_H
#define PJ_MANIFEST_READER_H

#include "manifest/manifest.h"

enum {
    PJ_MANIFEST_MAX_BYTES = 64 << 20
};

struct json_object;

/* Reads a file of any name, or every file under a folder that has one of the two names. */
bool pj_manifest_read_path(pj_manifest *manifest, const char *path, pj_text *error);

/* Reads a file's content, of at most PJ_MANIFEST_MAX_BYTES; `path` names it in messages. */
bool pj_manifest_read_bytes(pj_manifest *manifest, const char *path, const char *bytes,
                            size_t length, pj_text *error);

/* Likewise, and returns the file's JSON for the caller to release; NULL on failure. */
struct json_object *pj_manifest_read_json(pj_manifest *manifest, const char *path,
                                          const char *bytes, size_t length, pj_text *error);

typedef bool pj_manifest_visitor(void *context, const char *path, const char *bytes, size_t length,
                                 pj_text *error);

/* Visits what pj_manifest_read_path would read, until a visit returns false. */
bool pj_each_manifest_file(const char *path, pj_manifest_visitor *visit, void *context,
                           pj_text *error);

#endif
