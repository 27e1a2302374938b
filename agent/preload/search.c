#include "search.h"

#include "classpath/scan.h"

#include <locale.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    /* From JVMTI's allocator, or NULL for a path that the JVM does not use. */
    char *class_path;
    char *module_path;
    /* From malloc, or NULL for the working folder. */
    char *base;
    pj_manifest found;
    /* Held back, since the search may be abandoned. */
    pj_text warnings;
} manifest_search;

/* The thread owns `early` until it is joined. */
static manifest_search early;
static pthread_t searcher;
/* Not NULL while there is a thread to join. */
static jvmtiEnv *allocator;

static void warn(void *warnings, const char *message) {
    pj_text_format(warnings, "prejni: warning: %s\n", message);
}

static char *property(jvmtiEnv *jvmti, const char *name, pj_text *warnings) {
    char *value = NULL;
    if ((*jvmti)->GetSystemProperty(jvmti, name, &value) == JVMTI_ERROR_OUT_OF_MEMORY) {
        warn(warnings, "out of memory while looking for manifests");
    }
    return value;
}

static manifest_search of_current_paths(jvmtiEnv *jvmti) {
    manifest_search made = {.base = getcwd(NULL, 0)};
    made.class_path = property(jvmti, "java.class.path", &made.warnings);
    made.module_path = property(jvmti, "jdk.module.path", &made.warnings);
    char *main_module = property(jvmti, "jdk.module.main", &made.warnings);
    /* With a main module, an empty class path is none, and not the working folder. */
    if (main_module != NULL && made.class_path != NULL && made.class_path[0] == '\0') {
        (*jvmti)->Deallocate(jvmti, (unsigned char *)made.class_path);
        made.class_path = NULL;
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)main_module);
    return made;
}

static void release(jvmtiEnv *jvmti, manifest_search *done) {
    (*jvmti)->Deallocate(jvmti, (unsigned char *)done->class_path);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)done->module_path);
    free(done->base);
    pj_manifest_free(&done->found);
    pj_text_free(&done->warnings);
}

/* Makes no call into the JVM. */
static void run(manifest_search *self) {
    pj_manifest_scan(&self->found, self->base, self->class_path, self->module_path, warn,
                     &self->warnings);
    pj_manifest_sort(&self->found);
    if (self->found.entries != NULL) {
        /* Parsing takes several times the memory that is kept. */
        malloc_trim(0);
    }
}

/* The JVM changes the global locale meanwhile, so this thread has its own. */
static void *run_early(void *unused) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    uselocale(plain);
    run(&early);
    uselocale(LC_GLOBAL_LOCALE);
    freelocale(plain);
    return unused;
}

void pj_search_begin(jvmtiEnv *jvmti) {
    if (allocator != NULL) {
        return;
    }
    early = of_current_paths(jvmti);
    /* The JVM is about to leave the working folder for a moment, to make its hsperfdata file. */
    if (early.base != NULL && pthread_create(&searcher, NULL, run_early, NULL) == 0) {
        allocator = jvmti;
    } else {
        release(jvmti, &early);
    }
}

void pj_search_abandon(void) {
    if (allocator != NULL) {
        pthread_join(searcher, NULL);
        release(allocator, &early);
        allocator = NULL;
    }
}

static bool is_same(const char *a, const char *b) {
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

void pj_search_finish(jvmtiEnv *jvmti, pj_manifest *found) {
    manifest_search now = of_current_paths(jvmti);
    /* An agent that was loaded after this one may have changed the paths, or the folder. */
    if (allocator != NULL && is_same(now.base, early.base) &&
        is_same(now.class_path, early.class_path) && is_same(now.module_path, early.module_path)) {
        pthread_join(searcher, NULL);
        allocator = NULL;
        release(jvmti, &now);
        now = early;
    } else {
        pj_search_abandon();
        run(&now);
    }
    fputs(now.warnings.failed ? "prejni: warning: out of memory while looking for manifests\n"
                              : pj_text_string(&now.warnings),
          stderr);
    *found = now.found;
    now.found = (pj_manifest){0};
    release(jvmti, &now);
}
