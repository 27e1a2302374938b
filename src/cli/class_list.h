/* The class files of a class path. Names are spelled as in JNI. */
#ifndef PJ_CLI_CLASS_LIST_H
#define PJ_CLI_CLASS_LIST_H

#include "cli/fail.h"
#include "cli/loader.h"

/*
 * The names that the files in its folders and jars suggest, sorted and each once. A fat jar's
 * libraries, and those that a jar's Class-Path names, count only `with_libraries`.
 */
pj_strings pj_list_classes(const char *class_path, bool with_libraries);

/* Appends the file that the loader would define the class from. False if it has none. */
bool pj_read_class_file(const pj_loader *loader, const char *name, pj_text *bytes);

#endif
