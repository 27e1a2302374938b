#include "core/bind/shading_options.h"

#include "core/access/java.h"

#include <string.h>

static void add_with_slashes(pj_text *text, const char *name) {
    if (name != NULL) {
        pj_text_append_replacing(text, name, strlen(name), '.', '/');
    }
}

/* Where the last part of a class's name starts; or of a package's, if it ends in a slash. */
static size_t last_part_of(const pj_text *name) {
    size_t start = name->length == 0 ? 0 : name->length - 1;
    while (start > 0 && name->data[start - 1] != '/') {
        start--;
    }
    return start;
}

/* Takes the last part off both names, if it is the same. */
static bool drop_shared_part(pj_text *a, pj_text *b) {
    size_t a_start = last_part_of(a);
    size_t b_start = last_part_of(b);
    if (b->length == 0 || strcmp(a->data + a_start, b->data + b_start) != 0) {
        return false;
    }
    a->data[a->length = a_start] = '\0';
    b->data[b->length = b_start] = '\0';
    return true;
}

/* A local reference, or NULL, which may come with an exception pending. */
static jobjectArray own_stack_trace(JNIEnv *env) {
    jobject thread =
        pj_call_static(env, "java/lang/Thread", "currentThread", "()Ljava/lang/Thread;");
    jobjectArray stack =
        pj_call(env, thread, "getStackTrace", "()[Ljava/lang/StackTraceElement;").l;
    if (stack != NULL && (*env)->GetArrayLength(env, stack) == 0) {
        /* -XX:-StackTraceInThrowable empties that one, but not a dump of all platform threads. */
        (*env)->DeleteLocalRef(env, stack);
        jobject all =
            pj_call_static(env, "java/lang/Thread", "getAllStackTraces", "()Ljava/util/Map;");
        stack = pj_call(env, all, "get", "(Ljava/lang/Object;)Ljava/lang/Object;", thread).l;
        (*env)->DeleteLocalRef(env, all);
    }
    (*env)->DeleteLocalRef(env, thread);
    return stack;
}

/*
 * Looks for the nearest caller with the simple name of `written`. If there is one, it cuts that
 * name to its package, and gives the caller's. False may come with an exception pending.
 */
static bool find_calling_package(JNIEnv *env, pj_text *written, pj_text *package) {
    jobjectArray stack = own_stack_trace(env);
    jsize depth = stack == NULL ? 0 : (*env)->GetArrayLength(env, stack);
    pj_text dotted = {0};
    bool is_found = false;
    for (jsize i = 0; i < depth && !is_found && !(*env)->ExceptionCheck(env); i++) {
        jobject frame = (*env)->GetObjectArrayElement(env, stack, i);
        pj_text_clear(&dotted);
        pj_text_clear(package);
        pj_add_string_result(env, &dotted, frame, "getClassName");
        (*env)->DeleteLocalRef(env, frame);
        add_with_slashes(package, pj_text_string(&dotted));
        if (package->failed) {
            pj_throw_no_memory(env);
        }
        is_found = package->length != 0 && !pj_is_jdk_class(package->data) &&
                   drop_shared_part(written, package);
    }
    pj_text_free(&dotted);
    (*env)->DeleteLocalRef(env, stack);
    return is_found;
}

/* `from` is the loading class as it is written. */
static prejni_status learn_relocation(JNIEnv *env, pj_text *from, pj_shading *shading) {
    const char *root = pj_text_string(&shading->package);
    size_t root_length = *root == '\0' ? last_part_of(from) : strlen(root);
    root_length += *root != '\0' && root[root_length - 1] != '/';
    if (root_length == 0 || root_length >= from->length || from->data[root_length - 1] != '/' ||
        strncmp(from->data, root, strlen(root)) != 0) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "the loading_class in prejni_options is not in %s",
                 *root == '\0' ? "a package" : "its shaded_package");
        return PREJNI_BAD_ARGUMENT;
    }
    pj_text to = {0};
    bool is_found = find_calling_package(env, from, &to);
    /* Up to the root, a package has moved along with the one below it if that kept its name. */
    while (is_found && from->length > root_length && drop_shared_part(from, &to)) {
    }
    is_found = is_found && pj_shading_relocate(shading, from->data, to.data);
    pj_text_free(&to);
    if (!is_found) {
        /* The names as they are written could be those of another copy of the jar. */
        pj_throw(env, "java/lang/UnsatisfiedLinkError",
                 "prejni cannot bind a table: its loading_class %s is not in this thread's stack "
                 "trace, in any package; load the library through that class",
                 from->data);
    }
    return is_found ? PREJNI_OK : PREJNI_EXCEPTION;
}

static bool has_run_out_of_memory(const pj_shading *shading) {
    return shading->relocations.failed || shading->prefix.failed || shading->package.failed;
}

prejni_status pj_read_shading_options(JNIEnv *env, const prejni_options *options,
                                      pj_shading *shading) {
    if (options->loading_class != NULL && options->package_prefix != NULL) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT,
                 "prejni_options takes a loading_class or a package_prefix, not both");
        return PREJNI_BAD_ARGUMENT;
    }
    for (size_t i = 0; i < options->relocation_count; i++) {
        const prejni_relocation *next =
            options->relocations == NULL ? NULL : &options->relocations[i];
        if (next == NULL || next->from == NULL || next->to == NULL ||
            !pj_shading_relocate(shading, next->from, next->to)) {
            pj_throw(env, PJ_ILLEGAL_ARGUMENT,
                     "relocation %zu in prejni_options is not a pair of packages, such as "
                     "{\"com.example\", \"net.plugin\"}",
                     i);
            return PREJNI_BAD_ARGUMENT;
        }
    }
    pj_text loading_class = {0};
    add_with_slashes(&loading_class, options->loading_class);
    add_with_slashes(&shading->prefix, options->package_prefix);
    add_with_slashes(&shading->package, options->shaded_package);
    prejni_status status = PREJNI_OK;
    if (options->loading_class != NULL && !loading_class.failed &&
        !has_run_out_of_memory(shading)) {
        status = learn_relocation(env, &loading_class, shading);
    }
    if (loading_class.failed || has_run_out_of_memory(shading)) {
        pj_throw_no_memory(env);
        status = PREJNI_NO_MEMORY;
    }
    pj_text_free(&loading_class);
    return status;
}
