/* The jars and folders that a class path or a module path names, as the java command finds them. */
#ifndef PJ_CLASSPATH_CLASS_PATH_H
#define PJ_CLASSPATH_CLASS_PATH_H

#include "classpath/archive.h"

/* `path` is borrowed for the call, and need not exist. */
typedef void pj_path_visitor(void *context, const char *path);

/*
 * Visits each element in order. An empty one is "."; one whose last name is a star stands for the
 * jars of its folder, sorted. Relative ones are put under `base`, unless it is NULL. These three
 * return false if memory ran out.
 */
bool pj_each_class_path_element(const char *base, const char *class_path, pj_path_visitor *visit,
                                void *context);

/* Visits each module's jar or folder. */
bool pj_each_module(const char *base, const char *module_path, pj_path_visitor *visit,
                    void *context);

/* Visits what Class-Path names in the jar's current entry, which is its META-INF/MANIFEST.MF. */
bool pj_each_class_path_link(pj_archive *jar, const char *jar_path, pj_path_visitor *visit,
                             void *context);

bool pj_has_jar_suffix(const char *path);

#endif
