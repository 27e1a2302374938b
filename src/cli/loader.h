/* Loads and links the classes of a class path, and never initialises one. */
#ifndef PJ_CLI_LOADER_H
#define PJ_CLI_LOADER_H

#include "cli/jvm.h"

typedef struct {
    pj_jvm jvm;
    jobject object;
} pj_loader;

typedef enum {
    PJ_CLASS_PREPARED,
    PJ_CLASS_ABSENT,
    /* It is there, but a class that it needs is not. */
    PJ_CLASS_INCOMPLETE,
    PJ_CLASS_BROKEN
} pj_class_state;

/* Starts the JVM too. `java_home` may be NULL. */
pj_loader pj_loader_open(const char *java_home, const char *class_path);

/*
 * `name` is as FindClass takes it. Gives a local reference to a prepared class; for one that is
 * incomplete or broken, it appends the reason to `cause`, unless that is NULL.
 */
pj_class_state pj_load_class(const pj_loader *loader, const char *name, jclass *klass,
                             pj_text *cause);

/* False too for a class that cannot be loaded. */
bool pj_is_throwable(const pj_loader *loader, const char *name);

#endif
