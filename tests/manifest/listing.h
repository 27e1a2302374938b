/* A manifest as lines that a test can compare. */
#ifndef PJ_TESTS_MANIFEST_LISTING_H
#define PJ_TESTS_MANIFEST_LISTING_H

#include "manifest/manifest.h"
#include "manifest/merge.h"

/* Sorts the manifest and appends a line for each thing that it lists. */
void add_listing(pj_text *text, pj_manifest *manifest);

/* As a recording does. */
static inline bool add_use(pj_merge *merge, const char *class_name, const char *name,
                           const char *descriptor) {
    return pj_merge_add_use(
        merge, &(pj_class_use){.class_name = class_name, .name = name, .descriptor = descriptor});
}

#endif
