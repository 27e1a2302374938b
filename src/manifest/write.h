/* Builds a manifest from JNI's names, and writes one as reachability-metadata.json. */
#ifndef PJ_MANIFEST_WRITE_H
#define PJ_MANIFEST_WRITE_H

#include "manifest/manifest.h"

/*
 * These take names as JNI does: "p/C" or "[Lp/C;", and a method's whole descriptor. A member adds
 * its class too. Repeats take memory until pj_manifest_settle. They return false only when memory
 * runs out: a name that a manifest can't spell, such as a hidden class's, is left out.
 */
bool pj_manifest_add_class(pj_manifest *manifest, const char *class_name);
bool pj_manifest_add_field(pj_manifest *manifest, const char *class_name, const char *name);
bool pj_manifest_add_method(pj_manifest *manifest, const char *class_name, const char *name,
                            const char *descriptor);

/* Appends a settled manifest as sorted JSON. Returns false if memory ran out. */
bool pj_manifest_write(const pj_manifest *manifest, pj_text *json);

typedef enum {
    PJ_SAVE_REPLACING,
    /* Keeps all that the file holds, and leaves a damaged file as it is. */
    PJ_SAVE_MERGING
} pj_save_mode;

/*
 * Writes the file atomically, under a lock, creating its folders. On failure it appends one line
 * without its end to `error`. Settle the manifest first, as for pj_manifest_write.
 */
bool pj_manifest_save(const pj_manifest *manifest, const char *path, pj_save_mode mode,
                      pj_text *error);

#endif
