/* Reads a jar, or a jar inside one, entry by entry. One thread uses an archive at a time. */
#ifndef PJ_CLASSPATH_ARCHIVE_H
#define PJ_CLASSPATH_ARCHIVE_H

#include "support/text.h"

#include <stdint.h>

typedef struct pj_archive pj_archive;

/* Both return NULL and set `*cause` to a static string if there is no readable jar. */
pj_archive *pj_archive_open(const char *path, const char **cause);
/* Opens the current entry. Close the result before `outer`. */
pj_archive *pj_archive_open_nested(pj_archive *outer, const char **cause);
void pj_archive_close(pj_archive *archive);

/*
 * False if no entry's name holds any of the NULL-ended `parts`. This is a search through the
 * directory's bytes, many times faster than a walk, and it may say true wrongly.
 */
bool pj_archive_may_name(pj_archive *archive, const char *const *parts);

/* Moves to the first or next entry and returns its name, valid until the next move; or NULL. */
const char *pj_archive_next(pj_archive *archive);

/* Whether pj_archive_next stopped at a fault, not at the end. */
bool pj_archive_is_damaged(const pj_archive *archive);

/* The current entry's size after unzipping. Reading never gives more. */
uint64_t pj_archive_size(const pj_archive *archive);

/* Takes one piece of an entry. Returns false to stop. */
typedef bool pj_archive_sink(void *context, const char *bytes, size_t length);

/* Unzips the current entry. Returns false if it is damaged, but true if the sink stopped. */
bool pj_archive_unzip(pj_archive *archive, pj_archive_sink *sink, void *context);

/* Appends the whole current entry. Returns NULL, or why not as a static string. */
const char *pj_archive_read(pj_archive *archive, pj_text *content);

/* The length of a fat jar's folder of classes, such as "BOOT-INF/classes/", that starts `name`. */
size_t pj_fat_jar_classes(const char *name);

/* Whether `name` is one of a fat jar's libraries. */
bool pj_is_fat_jar_library(const char *name);

#endif
