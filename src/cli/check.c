#include "cli/check.h"

#include "classpath/scan.h"
#include "cli/inspect.h"
#include "cli/natives.h"
#include "cli/tables.h"
#include "cli/throwable.h"

#include <string.h>

static void on_unreadable(void *findings, const char *message) {
    pj_note_problem(findings, PJ_UNREADABLE_MANIFEST, NULL, NULL, message);
}

/* A recording also lists the exceptions that native code only tests for, so this only warns. */
static void check_listed_throwables(const pj_loader *loader, const pj_manifest *manifest,
                                    const pj_resolved *resolved, pj_findings *findings) {
    for (size_t i = 0; i < resolved->count; i++) {
        const pj_resolved_class *klass = &resolved->items[i];
        const pj_entry *entry = pj_manifest_entry(manifest, klass->name, strlen(klass->name));
        bool lists_constructor = false;
        for (size_t j = 0; j < entry->count; j++) {
            lists_constructor |= strcmp(entry->listed[j].name, "<init>") == 0;
        }
        if (!lists_constructor) {
            pj_check_throwable(loader, entry->listed[0].source->path, klass->name, false, findings);
        }
    }
}

int pj_check(const pj_command_line *line, pj_manifest *manifest, pj_text *output) {
    static pj_findings findings;
    static pj_manifest shaded;
    pj_shading shading = pj_parse_relocations(&line->relocations);
    pj_linking linking = pj_read_libraries(&line->libraries);
    findings.is_strict = line->strict;
    bool are_named = line->manifests.count > 0;
    if (!are_named) {
        /* Other people's jars list classes of other platforms and versions. */
        findings.is_lenient = true;
        pj_manifest_scan(manifest, NULL, line->class_path, NULL, on_unreadable, &findings);
        pj_manifest_sort(manifest);
    }
    bool is_unreadable = findings.errors > 0;
    for (const pj_source *source = manifest->sources; source != NULL; source = source->next) {
        pj_note_source(&findings, source->path);
    }
    if (manifest->sources == NULL && line->tables.count == 0 && line->libraries.count == 0 &&
        findings.count == 0) {
        pj_note_problem(&findings, PJ_NOTHING_TO_CHECK, NULL, NULL,
                        "the class path has no manifest under META-INF/native-image; name one");
    }
    /* Those in the class path stay as they are, as they do for the agent and for GraalVM. */
    if (are_named && line->relocations.count > 0) {
        pj_shade_manifest(&shaded, manifest, &shading);
        manifest = &shaded;
    }

    pj_loader loader = pj_loader_open(line->java_home, line->class_path);
    pj_resolved resolved = pj_inspect(&loader, manifest, false, &findings);
    findings.is_lenient = false;
    if (are_named) {
        check_listed_throwables(&loader, manifest, &resolved, &findings);
    }
    for (size_t i = 0; i < line->tables.count; i++) {
        pj_check_tables(&loader, line->tables.items[i], &shading, &findings);
    }
    if (line->libraries.count > 0) {
        pj_check_natives(&linking, &loader, line, &shading, &findings);
    }

    if (line->json) {
        pj_text_add_findings_json(output, &findings);
    } else {
        pj_text_add_problems(output, &findings);
        pj_text_add_summary(output, &findings);
    }
    return is_unreadable ? PJ_EXIT_TROUBLE : findings.errors > 0 ? PJ_EXIT_MISSING : PJ_EXIT_FINE;
}
