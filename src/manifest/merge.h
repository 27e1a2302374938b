/* The union of manifests as JSON, with all that they hold, whether or not it concerns JNI. */
#ifndef PJ_MANIFEST_MERGE_H
#define PJ_MANIFEST_MERGE_H

#include "support/text.h"

/* Start from {0}. After a failure it is only good for pj_merge_free. */
typedef struct {
    struct json_object *root;
} pj_merge;

/* Adds what pj_manifest_read_path would read, and fails as that does. */
bool pj_merge_add_path(pj_merge *merge, const char *path, pj_text *error);

/* A use of a class through JNI, in JNI's names. */
typedef struct {
    /* "p/C" or "[Lp/C;". */
    const char *class_name;
    /* Empty for the class alone. Only a method needs its descriptor. */
    const char *name;
    const char *descriptor;
    /* By AllocObject. */
    bool is_allocated;
    /* No class path need have it, so its entry gets the class itself as a condition. */
    bool is_defined_at_run_time;
} pj_class_use;

/* Returns false only if memory ran out: a name that a manifest can't spell is left out. */
bool pj_merge_add_use(pj_merge *merge, const pj_class_use *use);

/*
 * Appends the sorted JSON of the file `path`: an array if that is a jni-config.json, and otherwise
 * the object of reachability-metadata.json. Fails rather than leave anything out.
 */
bool pj_merge_write(pj_merge *merge, const char *path, pj_text *json, pj_text *error);

/* Whether a JNI entry has a condition that GraalVM takes only in a jni-config.json. */
bool pj_merge_has_type_reachable(const pj_merge *merge);
bool pj_is_jni_config(const char *path);

typedef enum {
    PJ_SAVE_REPLACING,
    /* Keeps all that the file holds, and leaves a damaged file as it is. */
    PJ_SAVE_MERGING
} pj_save_mode;

/* Writes the file as pj_file_replace does. On failure it appends one line to `error`. */
bool pj_merge_save(pj_merge *merge, const char *path, pj_save_mode mode, pj_text *error);

void pj_merge_free(pj_merge *merge);

/* Appends an empty entry to "reflection", and returns it; NULL if memory ran out. */
struct json_object *pj_merge_new_entry(pj_merge *merge);

#endif
