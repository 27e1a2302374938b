/*
 * The manifest library under every failed allocation: its own, json-c's, minizip's and the C
 * library's. FaultsTest makes the inputs. An attempt gives the whole result or says why not.
 */
#include "classpath/scan.h"
#include "faults.h"
#include "listing.h"
#include "manifest/disk.h"
#include "manifest/merge.h"
#include "manifest/reader.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Appends its result. It appends to `error` if, and only if, that may be wrong. */
typedef void attempt(const char *input, pj_text *result, pj_text *error);

static void conclude(pj_manifest *manifest, bool is_fine, pj_text *result, pj_text *error) {
    if (is_fine) {
        add_listing(result, manifest);
    }
    if (result->failed) {
        pj_text_add(error, "out of memory");
    }
    pj_manifest_free(manifest);
}

static void read_path(const char *path, pj_text *result, pj_text *error) {
    pj_manifest manifest = {0};
    conclude(&manifest, pj_manifest_read_path(&manifest, path, error), result, error);
}

static void refuse(const char *path, pj_text *result, pj_text *error) {
    pj_manifest manifest = {0};
    bool is_read = pj_manifest_read_path(&manifest, path, result);
    if (!is_read && (result->failed || strstr(result->data, "memory") != NULL)) {
        pj_text_add(error, "out of memory");
    }
    pj_manifest_free(&manifest);
}

static void on_warning(void *error, const char *message) {
    pj_text_add(error, message);
}

static void scan(const char *paths, pj_text *result, pj_text *error) {
    pj_manifest manifest = {0};
    pj_manifest_scan(&manifest, NULL, paths, "modules", on_warning, error);
    conclude(&manifest, true, result, error);
}

static bool copy_of(void *path, pj_text *content, pj_text *error) {
    return pj_file_read(path, content, error);
}

/* Merges into a copy of the file, through a link. Whatever fails, that stays whole. */
static void save(const char *path, pj_text *result, pj_text *error) {
    pj_merge merge = {0};
    bool is_added = add_use(&merge, "[Lp/Added;", "", "") && add_use(&merge, "p/A", "added", "I") &&
                    add_use(&merge, "p/Added", "m", "(I[Lp/A;)V");
    if (!is_added) {
        pj_text_add(error, "out of memory");
    } else if (pj_file_replace("saved-link.json", copy_of, (void *)path, error) &&
               pj_merge_save(&merge, "saved-link.json", PJ_SAVE_MERGING, error)) {
        pj_file_read("saved.json", result, error);
    }
    pj_merge_free(&merge);
}

/* With itself, so that every entry is joined with another. */
static void merge_twice(const char *path, pj_text *result, pj_text *error) {
    pj_merge merge = {0};
    bool is_read = true;
    for (int i = 0; is_read && i < 2; i++) {
        is_read = pj_merge_add_path(&merge, path, error);
    }
    if (is_read) {
        pj_merge_write(&merge, "merged", result, error);
    }
    pj_merge_free(&merge);
}

static size_t lost_by_minizip;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
int __real_inflateInit2_(void *stream, int bits, const char *version, int size);

/* minizip loses its read buffer if this fails. */
int __wrap_inflateInit2_(void *stream, int bits, const char *version, int size) {
    int status = __real_inflateInit2_(stream, bits, version, size);
    lost_by_minizip += status != 0;
    return status;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static int count_open_files(void) {
    int count = 0;
    DIR *files = opendir("/proc/self/fd");
    while (readdir(files) != NULL) {
        count++;
    }
    closedir(files);
    return count;
}

/* Returns whether the fault was met. */
static bool try_with_fault(attempt *run, const char *input, const char *expected, long nth,
                           bool lasting) {
    size_t blocks = faults_held(FAULTS_BLOCK);
    lost_by_minizip = 0;
    int files = count_open_files();
    pj_text result = {0};
    pj_text error = {0};
    faults_arm(nth, lasting);
    run(input, &result, &error);
    faults_disarm();
    if (error.length != 0 && !error.failed &&
        (faults_fired() == NULL || strstr(error.data, "memory") == NULL)) {
        faults_complain("%s: blamed on something else: %s", input, error.data);
    } else if (error.length == 0 && !error.failed &&
               strcmp(pj_text_string(&result), expected) != 0) {
        faults_complain("%s: a wrong result, and no error", input);
    }
    pj_text_free(&result);
    pj_text_free(&error);
    if (faults_held(FAULTS_BLOCK) > blocks + lost_by_minizip || count_open_files() != files) {
        faults_complain("%s: leaked a block or a file", input);
    }
    return faults_fired() != NULL;
}

static void sweep(const char *name, attempt *run, const char *input, const char *part) {
    pj_text expected = {0};
    pj_text error = {0};
    run(input, &expected, &error);
    if (error.length != 0 || strstr(pj_text_string(&expected), part) == NULL) {
        faults_complain("%s: %s%s", name, pj_text_string(&error), pj_text_string(&expected));
        return;
    }
    long injected = 0;
    for (int lasting = 0; lasting < 2; lasting++) {
        for (long nth = 1; try_with_fault(run, input, pj_text_string(&expected), nth, lasting);
             nth++) {
            injected++;
        }
    }
    if (injected == 0) {
        faults_complain("%s met no fault", name);
    }
    printf("%s: %ld faults\n", name, injected);
    pj_text_free(&expected);
}

/* Runs in the folder of inputs. The argument is a class path. */
int main(int count, char **arguments) {
    if (count != 2) {
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IONBF, 0);
    sweep("read", read_path, "named", "twice(I)");
    sweep("refuse", refuse, "bad.json", "[1].fields, of p.B: must be an array");
    sweep("scan", scan, arguments[1], "p/Nested");
    sweep("merge", merge_twice, "named", "typeReached");
    sweep("save", save, "named/jni-config.json", "p.Added[]");
    return EXIT_SUCCESS;
}
