/* prejni check, generate and merge. */
#include "cli/check.h"
#include "cli/generate.h"
#include "cli/options.h"
#include "manifest/disk.h"
#include "manifest/merge.h"
#include "manifest/reader.h"

#include <errno.h>
#include <prejni/version.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void read_named(pj_manifest *manifest, const pj_strings *paths) {
    pj_text error = {0};
    for (size_t i = 0; i < paths->count; i++) {
        if (!pj_manifest_read_path(manifest, paths->items[i], &error)) {
            pj_fail("%s", pj_string(&error));
        }
    }
    pj_manifest_sort(manifest);
}

static void merge(const pj_command_line *line, pj_text *output) {
    const char *path = line->output == NULL ? "standard output" : line->output;
    pj_merge all = {0};
    pj_text error = {0};
    bool fine = true;
    for (size_t i = 0; fine && i < line->manifests.count; i++) {
        fine = pj_merge_add_path(&all, line->manifests.items[i], &error);
    }
    if (!fine || !pj_merge_write(&all, path, output, &error)) {
        pj_fail("%s", pj_string(&error));
    }
    if (pj_merge_has_type_reachable(&all) && !pj_is_jni_config(path)) {
        pj_warn("warning: GraalVM takes \"typeReachable\" only in a jni-config.json; for "
                "native-image, give the output that name");
    }
    pj_merge_free(&all);
}

static int run(const pj_command_line *line, pj_manifest *manifest, pj_text *output) {
    switch (line->command) {
    case PJ_CHECK:
        read_named(manifest, &line->manifests);
        return pj_check(line, manifest, output);
    case PJ_GENERATE:
        read_named(manifest, &line->manifests);
        return pj_generate(line, manifest, output);
    case PJ_MERGE:
        merge(line, output);
        break;
    case PJ_HELP:
        pj_text_add(output, pj_usage);
        break;
    case PJ_VERSION:
        pj_text_add(output, "prejni " PREJNI_VERSION "\n");
        break;
    }
    return PJ_EXIT_FINE;
}

static bool copy_output(void *output, pj_text *content, pj_text *error) {
    (void)error;
    pj_text_add(content, pj_string(output));
    return true;
}

int main(int count, char **arguments) {
    pj_command_line line;
    pj_parse_command_line(&line, count, arguments);
    pj_manifest manifest = {0};
    pj_text output = {0};
    pj_text error = {0};
    int status = run(&line, &manifest, &output);
    if (line.output == NULL) {
        if (fputs(pj_string(&output), stdout) == EOF || fflush(stdout) == EOF) {
            pj_fail("standard output cannot be written: %s", strerror(errno));
        }
    } else if (status == PJ_EXIT_FINE &&
               !pj_file_replace(line.output, copy_output, &output, &error)) {
        pj_fail("%s", pj_string(&error));
    }
    /* Returning would run libjvm's destructors under its running threads. */
    _exit(status);
}
