/* Registering native methods, so that a binding need export only JNI_OnLoad. */
#ifndef PREJNI_NATIVES_H
#define PREJNI_NATIVES_H

#include <prejni/internal/generated.h>
#include <prejni/table.h>

PREJNI_BEGIN_

/* Make each with one of the macros below. "prejni generate" writes them. */
typedef struct {
    /*
     * One literal, which "prejni check" finds in the library's file: PREJNI_NATIVE_MARK_; 'i' or
     * 's', for instance or static; '!' or '?', for required or optional; and the class, the name
     * and the descriptor, each ended by a zero.
     */
    const char *text;
    void (*function)(void);
} prejni_native;

#define PREJNI_NATIVE_MARK_ "\177prejni native 1:"
#define PREJNI_NATIVE_FLAG_0 "!"
#define PREJNI_NATIVE_FLAG_1U "?"
#define PREJNI_NATIVE_ROW_(kind, function, class_name, name, descriptor, flags, ...)               \
    {                                                                                              \
        PREJNI_NATIVE_MARK_ kind PREJNI_NATIVE_FLAG_##flags class_name "\0" name "\0" descriptor,  \
            (void (*)(void))(function)                                                             \
    }

/*
 * PREJNI_NATIVE(function, class, name, descriptor), and the same for a static method. The names are
 * string literals. PREJNI_OPTIONAL may follow, for a method or class that can be absent.
 */
#define PREJNI_NATIVE(...) PREJNI_NATIVE_ROW_("i", __VA_ARGS__, 0, 0)
#define PREJNI_STATIC_NATIVE(...) PREJNI_NATIVE_ROW_("s", __VA_ARGS__, 0, 0)

/*
 * Registers all of the methods or none, with the table's loader and shading, and initialises no
 * class. It fails as prejni_bind does. One thread at a time may call it for a table.
 * prejni_unbind unregisters the native methods of these classes.
 */
PREJNI_API prejni_status prejni_register_natives(JNIEnv *env, prejni_table *table,
                                                 const prejni_native *natives, size_t count);

/* Runs once the table is bound. To fail the load it returns false, best with an exception. */
typedef bool prejni_set_up(JavaVM *vm, JNIEnv *env, prejni_table *table);
/* Undoes a set-up that succeeded, while the table is still bound. */
typedef void prejni_tear_down(JavaVM *vm);

typedef struct {
    const prejni_member *members;
    size_t count;
    const prejni_native *natives;
    size_t native_count;
    prejni_set_up *set_up;
    prejni_tear_down *tear_down;
    prejni_table *table;
} prejni_library_;

PREJNI_API jint prejni_on_load_(JavaVM *vm, prejni_library_ *library,
                                const prejni_options *options);
PREJNI_API void prejni_on_unload_(JavaVM *vm, prejni_library_ *library);

PREJNI_END_

/*
 * Defines JNI_OnLoad and JNI_OnUnload for the generated header of that name. Write it once, at file
 * scope. Loading binds the table, calls `set_up` and then registers the native methods; a failure
 * undoes the earlier steps. Either function may be NULL.
 */
#define PREJNI_ON_LOAD(name, set_up, tear_down) PREJNI_ON_LOAD_WITH(name, NULL, set_up, tear_down)

/* `options` is a `const prejni_options *`. It is evaluated in JNI_OnLoad, and may use `vm`. */
#define PREJNI_ON_LOAD_WITH(name, options, set_up, tear_down)                                      \
    static const prejni_native prejni_natives_[] = {name##_natives{NULL, NULL}};                   \
    static prejni_library_ prejni_this_library_ = {                                                \
        name##_members, name##_count, prejni_natives_, PREJNI_COUNT(prejni_natives_) - 1, set_up,  \
        tear_down,      NULL};                                                                     \
    JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {                                \
        (void)reserved;                                                                            \
        return prejni_on_load_(vm, &prejni_this_library_, options);                                \
    }                                                                                              \
    JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {                              \
        (void)reserved;                                                                            \
        prejni_on_unload_(vm, &prejni_this_library_);                                              \
    }                                                                                              \
    struct prejni_takes_semicolon_

#endif
