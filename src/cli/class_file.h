/* Reads a class file's members and annotations, which reflection cannot show without running code.
 */
#ifndef PJ_CLI_CLASS_FILE_H
#define PJ_CLI_CLASS_FILE_H

#include "cli/fail.h"

/* What the marking annotations of a class or member say, by the elements of UsedByNative. */
typedef struct {
    bool is_marked;
    bool is_optional;
    bool is_peer;
    /* A descriptor, or NULL. */
    const char *after_close;
} pj_annotated;

typedef struct {
    const char *name;
    const char *descriptor;
    /* JVM_ACC_ bits. */
    unsigned modifiers;
    pj_annotated annotated;
} pj_file_member;

/* The strings are in modified UTF-8 and belong to it. No JVM has yet judged whether they are legal.
 */
typedef struct {
    const char *name;
    pj_annotated annotated;
    /* The fields, and then the methods. */
    pj_file_member *members;
    size_t count;
    char *strings;
} pj_class_file;

/*
 * `annotations` are the descriptors of those that mark. Returns false if the file is damaged; free
 * it either way.
 */
bool pj_class_file_parse(pj_class_file *file, const char *bytes, size_t length,
                         const pj_strings *annotations);
void pj_class_file_free(pj_class_file *file);

#endif
