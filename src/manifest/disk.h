/* Whole files, in and out. On failure these append "file: cause" to `error`. */
#ifndef PJ_MANIFEST_DISK_H
#define PJ_MANIFEST_DISK_H

#include "support/text.h"

#include <stdio.h>

/* Appends a file's or pipe's bytes. Refuses more than PJ_MANIFEST_MAX_BYTES. */
bool pj_file_read(const char *path, pj_text *content, pj_text *error);

/* Creates the folders before each slash. One that can't be made shows when a file is opened. */
void pj_make_folders(char *path);

/*
 * Whether the path names a device, a pipe, or a file through an open descriptor, as /dev/stdout and
 * /proc/1/fd/1 do; or the file that standard output or error goes to. Those are only added to.
 */
bool pj_file_is_stream(const char *path);

/* Opens a stream at its end, and any other file empty. NULL with errno set on failure. */
FILE *pj_file_open_output(const char *path);

/* Appends the file's new content, or explains in `error` and returns false. */
typedef bool pj_file_producer(void *context, pj_text *content, pj_text *error);

/*
 * Replaces a file in one step, creating its folders and keeping its mode and any link to it.
 * `produce` runs under a lock that every other caller for this file waits for, in any process, so
 * it may read the old content. A stream is simply written to.
 */
bool pj_file_replace(const char *path, pj_file_producer *produce, void *context, pj_text *error);

#endif
