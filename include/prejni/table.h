/* Binding a table of members. */
#ifndef PREJNI_TABLE_H
#define PREJNI_TABLE_H

#include <prejni/members.h>

PREJNI_BEGIN_

typedef struct prejni_table prejni_table;

/* A package, with those below it, that a shaded jar has under another name. Dots or slashes. */
typedef struct {
    const char *from;
    const char *to;
} prejni_relocation;

/* Start from PREJNI_OPTIONS_INIT. What its members point to may go once the call returns. */
typedef struct {
    /* sizeof(prejni_options) as the caller knows it. Members past that count as zero. */
    size_t size;
    /* Resolve nothing now, but in the first prejni_ready. */
    bool at_first_use;
    /* Finds the classes; held weakly. NULL means FindClass, where the table is resolved. */
    jobject loader;
    /* For shaded jars: put before class names, in descriptors too, as in "org/app/shaded/". */
    const char *package_prefix;
    /*
     * The package that was shaded, as in "com/example/". NULL means all but the JDK's, or with a
     * loading_class that class's package.
     */
    const char *shaded_package;
    /* The longest `from` that holds a class applies, in place of package_prefix. */
    const prejni_relocation *relocations;
    size_t relocation_count;
    /*
     * The class that loads the library, by its name before shading. Its name on the Java stack
     * shows where shaded_package went. Not together with package_prefix.
     */
    const char *loading_class;
} prejni_options;

#define PREJNI_OPTIONS_INIT                                                                        \
    { sizeof(prejni_options), false, NULL, NULL, NULL, NULL, 0, NULL }

/*
 * Fills every member's slot, or none. It loads and links the classes and initialises none: the
 * first use of a handle does that. `members` must outlive the table. On failure *table is NULL and,
 * unless the status is PREJNI_NO_VM, an exception is pending: for PREJNI_MISMATCH, one
 * UnsatisfiedLinkError that lists every mismatch.
 */
PREJNI_API prejni_status prejni_bind(JavaVM *vm, const prejni_member *members, size_t count,
                                     prejni_table **table);

PREJNI_API prejni_status prejni_bind_with(JavaVM *vm, const prejni_member *members, size_t count,
                                          const prejni_options *options, prejni_table **table);

/* Empties the slots and frees the table, which may be NULL. No thread may be using its handles. */
PREJNI_API void prejni_unbind(prejni_table *table);

/*
 * A local reference to the loader of a class that FindClass can see, which is not initialised.
 * NULL for the boot loader, or with an exception pending.
 */
PREJNI_API jobject prejni_loader_of(JNIEnv *env, const char *class_name);

PREJNI_API bool prejni_resolve_(JNIEnv *env, prejni_table *table);

/*
 * Call it before using the handles of a table that binds at first use; any thread may. Returns
 * false with an exception pending if the table does not bind; the next call tries again.
 */
PREJNI_INLINE_ bool prejni_ready(JNIEnv *env, prejni_table *table) {
    /* A table starts with its "bound" flag. Acquire pairs with the store that follows the slots. */
    return PREJNI_LIKELY_(table != NULL && __atomic_load_n((const int *)table, __ATOMIC_ACQUIRE)) ||
           prejni_resolve_(env, table);
}

PREJNI_END_

#endif
