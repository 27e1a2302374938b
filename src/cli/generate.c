#include "cli/generate.h"

#include "cli/formats.h"
#include "manifest/merge.h"

#include <stdio.h>

/* GraalVM wants an inherited member under the class that declares it. */
static void add_manifest(pj_text *output, const pj_resolved *classes, const char *path) {
    pj_merge all = {0};
    for (size_t c = 0; c < classes->count; c++) {
        const pj_resolved_class *klass = &classes->items[c];
        pj_need_memory(pj_merge_add_use(&all, &(pj_class_use){klass->name, "", .descriptor = ""}));
        for (size_t i = 0; i < klass->members.count; i++) {
            const pj_found_member *member = &klass->members.items[i];
            pj_need_memory(
                pj_merge_add_use(&all, &(pj_class_use){member->holder, member->name,
                                                       .descriptor = member->descriptor}));
        }
    }
    pj_text error = {0};
    if (!pj_merge_write(&all, path == NULL ? "standard output" : path, output, &error)) {
        pj_fail("%s", pj_string(&error));
    }
    pj_merge_free(&all);
}

int pj_generate(const pj_command_line *line, pj_manifest *manifest, pj_text *output) {
    static pj_findings findings;
    pj_loader loader = pj_loader_open(line->java_home, line->class_path);
    pj_selection selection = pj_select(&loader, line, manifest);
    pj_manifest_sort(manifest);
    /* A manifest gives no return type, so native code may be asking for the bridge. */
    pj_resolved resolved =
        pj_inspect(&loader, manifest, line->format == PJ_FORMAT_PROGUARD, &findings);
    if (findings.errors > 0) {
        pj_text problems = {0};
        pj_text_add_problems(&problems, &findings);
        fputs(pj_string(&problems), stderr);
        pj_text_free(&problems);
        return PJ_EXIT_MISSING;
    }
    if (line->format == PJ_FORMAT_PROGUARD) {
        pj_text_add_keep_rules(output, &resolved);
    } else if (line->format == PJ_FORMAT_MANIFEST) {
        add_manifest(output, &resolved, line->output);
    } else {
        pj_binding binding = pj_binding_make(&loader, line, &resolved, &selection);
        pj_text_add_c_header(output, &binding);
    }
    return PJ_EXIT_FINE;
}
