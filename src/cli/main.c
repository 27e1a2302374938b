/* prejni check, generate and merge. */
#include "classpath/scan.h"
#include "cli/generate.h"
#include "cli/inspect.h"
#include "cli/options.h"
#include "cli/tables.h"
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

static void on_unreadable(void *findings, const char *message) {
    pj_note_problem(findings, PJ_UNREADABLE_MANIFEST, NULL, NULL, message);
}

static int check(const pj_command_line *line, pj_manifest *manifest, pj_text *output) {
    static pj_findings findings;
    read_named(manifest, &line->manifests);
    if (line->manifests.count == 0) {
        /* Other people's jars list classes of other platforms and versions. */
        findings.is_lenient = !line->strict;
        pj_manifest_scan(manifest, NULL, line->class_path, NULL, on_unreadable, &findings);
        pj_manifest_sort(manifest);
    }
    bool is_unreadable = findings.errors > 0;
    for (const pj_source *source = manifest->sources; source != NULL; source = source->next) {
        pj_note_source(&findings, source->path);
    }
    if (manifest->sources == NULL && line->tables.count == 0 && findings.count == 0) {
        pj_note_problem(&findings, PJ_NOTHING_TO_CHECK, NULL, NULL,
                        "the class path has no manifest under META-INF/native-image; name one");
    }

    pj_loader loader = pj_loader_open(line->java_home, line->class_path);
    pj_inspect(&loader, manifest, false, &findings);
    findings.is_lenient = false;
    for (size_t i = 0; i < line->tables.count; i++) {
        pj_check_tables(&loader, line->tables.items[i], &findings);
    }

    if (line->json) {
        pj_text_add_findings_json(output, &findings);
    } else {
        pj_text_add_problems(output, &findings);
        pj_text_add_summary(output, &findings);
    }
    return is_unreadable ? PJ_EXIT_TROUBLE : findings.errors > 0 ? PJ_EXIT_MISSING : PJ_EXIT_FINE;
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
        return check(line, manifest, output);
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
