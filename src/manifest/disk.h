/* Whole files, in and out. On failure these append "file: cause" to `error`. */
#ifndef PJ_MANIFEST_DISK_H
#define PJ_MANIFEST_DISK_H

#include "support/text.h"

/* Appends a file's or pipe's bytes. Refuses more than PJ_MANIFEST_MAX_BYTES. */
bool pj_file_read(const char *path, pj_text *content, pj_text *error);

/* Appends the file's new content, or explains in `error` and returns false. */
typedef bool pj_file_producer(void *context, pj_text *content, pj_text *error);

/*
 * Replaces a file in one step, creating its folders and keeping its mode and any link to it.
 * `produce` runs under a lock that every other caller for this file waits for, in any process, so
 * it may read the old content. A device or a pipe is simply written to.
 */
bool pj_file_replace(const char *path, pj_file_producer *produce, void *context, pj_text *error);

#endif
