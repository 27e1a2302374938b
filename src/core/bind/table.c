#include <prejni/table.h>

#include "core/access/java.h"
#include "core/access/rows.h"
#include "core/bind/natives.h"
#include "core/bind/resolve.h"
#include "core/bind/shading_options.h"
#include "support/table_rules.h"

#include <prejni/version.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* A larger size is taken for one that was never set. */
    LARGEST_OPTIONS = 1024
};

struct prejni_table {
    /* First, for prejni_ready. */
    int is_bound;
    JavaVM *vm;
    const prejni_member *members;
    size_t count;
    jweak loader;
    pj_shading shading;
    uint64_t *handles;
    pj_registration *registrations;
};

/* Guards the slots. Never held across a JNI call, where a class loader could run. */
static pthread_mutex_t publishing = PTHREAD_MUTEX_INITIALIZER;

static JNIEnv *env_of(JavaVM *vm) {
    void *env = NULL;
    return vm != NULL && (*vm)->GetEnv(vm, &env, JNI_VERSION_1_6) == JNI_OK ? env : NULL;
}

/*
 * Copies the members that both sides know. Those that only a newer caller knows must be unset, so
 * a new member leaves no padding at the end. False with an exception pending.
 */
static bool read_options(JNIEnv *env, const prejni_options *given, prejni_options *options) {
    const size_t first_size = offsetof(prejni_options, shaded_package) + sizeof(const char *);
    if (given->size < first_size || given->size > LARGEST_OPTIONS) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "prejni_options must start from PREJNI_OPTIONS_INIT");
        return false;
    }
    memcpy(options, given, given->size < sizeof *options ? given->size : sizeof *options);
    for (size_t i = sizeof *options; i < given->size; i++) {
        if (((const char *)given)[i] != 0) {
            pj_throw(env, PJ_ILLEGAL_ARGUMENT,
                     "prejni_options sets a member that prejni " PREJNI_VERSION " does not have");
            return false;
        }
    }
    return true;
}

static bool check_arguments(JNIEnv *env, const prejni_member *members, size_t count,
                            const prejni_options *options) {
    if (count > PJ_MOST_ROWS) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "prejni binds at most %d members, not %zu", PJ_MOST_ROWS,
                 count);
    } else if (options->loader != NULL && !pj_is_a(env, options->loader, "java/lang/ClassLoader")) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "the loader in prejni_options is not a ClassLoader");
    } else {
        for (size_t i = 0; i < count; i++) {
            if (members == NULL || !pj_member_is_complete(&members[i])) {
                pj_throw(env, PJ_ILLEGAL_ARGUMENT,
                         "member %zu of a prejni table is incomplete; check the count", i);
                return false;
            }
        }
        return true;
    }
    return false;
}

/* Gives a local reference, or NULL if the table has no loader. False with an exception pending. */
static bool get_table_loader(JNIEnv *env, const prejni_table *table, jobject *loader) {
    *loader = table->loader == NULL ? NULL : pj_new_local(env, table->loader);
    if (table->loader != NULL && *loader == NULL) {
        pj_throw(env, PJ_ILLEGAL_STATE, "the loader of a prejni table has been collected");
        return false;
    }
    return true;
}

/* Threads that race here each resolve the table, and the first to finish fills the slots. */
static prejni_status resolve_table(JNIEnv *env, prejni_table *table) {
    jobject loader;
    if (!get_table_loader(env, table, &loader)) {
        return PREJNI_EXCEPTION;
    }
    uint64_t *handles = NULL;
    prejni_status status =
        pj_resolve(env, table->members, table->count, loader, &table->shading, &handles);
    (*env)->DeleteLocalRef(env, loader);
    if (status != PREJNI_OK) {
        return status;
    }

    pthread_mutex_lock(&publishing);
    bool is_first = table->handles == NULL;
    if (is_first) {
        for (size_t i = 0; i < table->count; i++) {
            *(uint64_t *)table->members[i].slot = prejni_type_(handles[i]) == 0 ? 0 : handles[i];
        }
        table->handles = handles;
        /* Release: whoever prejni_ready lets through sees the slots and their rows. */
        __atomic_store_n(&table->is_bound, 1, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&publishing);
    if (!is_first) {
        pj_unresolve(env, handles, table->count);
    }
    return PREJNI_OK;
}

prejni_status prejni_bind(JavaVM *vm, const prejni_member *members, size_t count,
                          prejni_table **table) {
    return prejni_bind_with(vm, members, count, NULL, table);
}

prejni_status prejni_bind_with(JavaVM *vm, const prejni_member *members, size_t count,
                               const prejni_options *options, prejni_table **table) {
    *table = NULL;
    JNIEnv *env = env_of(vm);
    if (env == NULL) {
        return PREJNI_NO_VM;
    }
    if ((*env)->ExceptionCheck(env)) {
        return PREJNI_EXCEPTION;
    }
    prejni_options known = PREJNI_OPTIONS_INIT;
    if ((options != NULL && !read_options(env, options, &known)) ||
        !check_arguments(env, members, count, &known)) {
        return PREJNI_BAD_ARGUMENT;
    }
    prejni_table *made = malloc(sizeof *made);
    if (made == NULL) {
        pj_throw_no_memory(env);
        return PREJNI_NO_MEMORY;
    }
    *made = (prejni_table){.vm = vm, .members = members, .count = count};

    prejni_status status = pj_read_shading_options(env, &known, &made->shading);
    if (status == PREJNI_OK && known.loader != NULL &&
        (made->loader = pj_new_global(env, known.loader, true)) == NULL) {
        pj_throw_no_memory(env);
        status = PREJNI_NO_MEMORY;
    }
    if (status == PREJNI_OK && !known.at_first_use) {
        status = resolve_table(env, made);
    }
    if (status == PREJNI_OK) {
        *table = made;
    } else {
        prejni_unbind(made);
    }
    return status;
}

bool prejni_resolve_(JNIEnv *env, prejni_table *table) {
    if (table == NULL) {
        pj_throw(env, PJ_ILLEGAL_STATE, "prejni_ready got no table: prejni_bind has not returned");
        return false;
    }
    return !(*env)->ExceptionCheck(env) && resolve_table(env, table) == PREJNI_OK;
}

prejni_status prejni_register_natives(JNIEnv *env, prejni_table *table,
                                      const prejni_native *natives, size_t count) {
    if ((*env)->ExceptionCheck(env)) {
        return PREJNI_EXCEPTION;
    }
    if (table == NULL) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "prejni_register_natives got no table; bind one first");
        return PREJNI_BAD_ARGUMENT;
    }
    jobject loader;
    if (!get_table_loader(env, table, &loader)) {
        return PREJNI_EXCEPTION;
    }
    prejni_status status =
        pj_register_natives(env, natives, count, loader, &table->shading, &table->registrations);
    (*env)->DeleteLocalRef(env, loader);
    return status;
}

void prejni_unbind(prejni_table *table) {
    if (table == NULL) {
        return;
    }
    JNIEnv *env = env_of(table->vm);
    pj_unregister_natives(env, table->registrations);
    if (table->handles != NULL) {
        pthread_mutex_lock(&publishing);
        for (size_t i = 0; i < table->count; i++) {
            /* A later table may have taken the slot over. */
            uint64_t *slot = table->members[i].slot;
            *slot = *slot == table->handles[i] ? 0 : *slot;
        }
        pthread_mutex_unlock(&publishing);
        pj_unresolve(env, table->handles, table->count);
    }
    if (env != NULL) {
        pj_delete_global(env, table->loader, true);
    }
    pj_shading_free(&table->shading);
    free(table);
}
