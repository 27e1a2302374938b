/* JSON, through json-c. A NULL json_object is JSON's null. */
#ifndef PJ_MANIFEST_JSON_H
#define PJ_MANIFEST_JSON_H

#include "support/text.h"

#include <json-c/json.h>

/*
 * Parses a file's content into a tree of at most `max_memory` bytes, which the caller releases.
 * On failure it appends "path:line:column: cause" to `error`.
 */
bool pj_json_parse(const char *path, const char *bytes, size_t length, size_t max_memory,
                   json_object **root, pj_text *error);

/*
 * How often memory has run out for JSON, on any thread. If that is the same before and after a
 * tree is built, the tree is whole; the calls between need no checks.
 */
unsigned pj_json_failures(void);

/* Gives `value` to an object, or with no key to an array. Returns it, or NULL if that failed. */
json_object *pj_json_put(json_object *parent, const char *key, json_object *value);

json_object *pj_json_string(const pj_text *text);

/* Appends the tree, indented, and a line's end. False if memory ran out. */
bool pj_text_add_json(pj_text *text, json_object *root);

/* json-c's allocators: see CMakeLists.txt. */
void *pj_json_malloc(size_t size);
void *pj_json_calloc(size_t count, size_t size);
void *pj_json_realloc(void *block, size_t size);
char *pj_json_strdup(const char *string);

#endif
