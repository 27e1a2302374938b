#include "recording.h"

#include "members/declared.h"
#include "origin.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

typedef struct {
    UT_hash_handle hh;
    /* Its key: a class, a name and a descriptor, each with its zero. A class has only the first. */
    char names[];
} item;

static _Atomic(jvmtiEnv *) tool;

/* Guards the table. Never held across a call into the VM, or while a file is written. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static item *items;
static bool is_incomplete;

void pj_recording_start(jvmtiEnv *environment) {
    tool = environment;
}

bool pj_recording_has_started(void) {
    return tool != NULL;
}

static bool add_item(const pj_text *names) {
    item *added;
    HASH_FIND(hh, items, names->data, (unsigned)names->length, added);
    if (added != NULL) {
        return true;
    }
    added = calloc(1, sizeof *added + names->length);
    if (added == NULL) {
        return false;
    }
    memcpy(added->names, names->data, names->length);
    HASH_ADD_KEYPTR(hh, items, added->names, (unsigned)names->length, added);
    if (added->hh.tbl == NULL) {
        free(added);
        return false;
    }
    return true;
}

/*
 * A manifest lists what is on a class path. Only a hidden class's name has a dot, and the library
 * defines its own classes as it runs.
 */
static bool can_be_listed(const char *class_name) {
    static const char own[] = "org/prejni/internal/";
    return strchr(class_name, '.') == NULL && strncmp(class_name, own, sizeof own - 1) != 0;
}

void pj_record_gap(void) {
    pthread_mutex_lock(&lock);
    is_incomplete = true;
    pthread_mutex_unlock(&lock);
}

static void record(jclass klass, const char *name, const char *descriptor) {
    pj_text names = {0};
    if (!pj_text_add_name_of(&names, klass)) {
        pj_record_gap();
    } else if (can_be_listed(names.data)) {
        pj_text_append(&names, "", 1);
        pj_text_append(&names, name, strlen(name) + 1);
        pj_text_append(&names, descriptor, strlen(descriptor) + 1);
        pthread_mutex_lock(&lock);
        is_incomplete |= names.failed || !add_item(&names);
        pthread_mutex_unlock(&lock);
    }
    pj_text_free(&names);
}

void pj_record_lookup(const pj_lookup *lookup, void *answer) {
    if (lookup->function == PJ_FIND_CLASS) {
        record(answer, "", "");
        return;
    }
    jvmtiEnv *jvmti = tool;
    jclass holder;
    jvmtiError error =
        pj_is_method(lookup->descriptor)
            ? (*jvmti)->GetMethodDeclaringClass(jvmti, answer, &holder)
            : (*jvmti)->GetFieldDeclaringClass(jvmti, lookup->klass, answer, &holder);
    if (error == JVMTI_ERROR_NONE) {
        record(lookup->klass, "", "");
        record(holder, lookup->name, lookup->descriptor);
    } else {
        pj_record_gap();
    }
}

static void record_if_wanted(void *context, const pj_declared *method) {
    if (strcmp(method->name, "<init>") == 0 && strcmp(method->descriptor, context) == 0) {
        record(method->holder, method->name, method->descriptor);
    }
}

void pj_record_constructor(jclass klass, const char *descriptor) {
    if (!pj_each_declared_method(tool, klass, record_if_wanted, (void *)descriptor)) {
        pj_record_gap();
    }
}

static bool add_to(pj_merge *merge, const item *each) {
    pj_class_use use = {.class_name = each->names};
    use.name = use.class_name + strlen(use.class_name) + 1;
    use.descriptor = use.name + strlen(use.name) + 1;
    return pj_merge_add_use(merge, &use);
}

bool pj_recording_is_empty(void) {
    pthread_mutex_lock(&lock);
    bool is_empty = items == NULL && !is_incomplete;
    pthread_mutex_unlock(&lock);
    return is_empty;
}

void pj_recording_save(const char *path, pj_save_mode mode) {
    pj_merge merge = {0};
    bool is_built = true;
    pthread_mutex_lock(&lock);
    bool is_whole = !is_incomplete;
    for (const item *each = items; is_built && each != NULL; each = each->hh.next) {
        is_built = add_to(&merge, each);
    }
    pthread_mutex_unlock(&lock);
    pj_text error = {.failed = !is_built};
    if (!is_built || !pj_merge_save(&merge, path, mode, &error)) {
        fprintf(stderr, "prejni: the look-ups were not recorded: %s\n",
                error.failed ? "out of memory" : pj_text_string(&error));
    } else if (!is_whole) {
        fprintf(stderr, "prejni: %s may lack some look-ups: out of memory\n", path);
    }
    pj_text_free(&error);
    pj_merge_free(&merge);
}
