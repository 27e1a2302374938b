#include "cli/natives.h"

#include "cli/class_file.h"
#include "cli/class_list.h"
#include "cli/linking_report.h"
#include "support/descriptors.h"

#include <classfile_constants.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The file stays mapped until the process ends. */
static void read_library(pj_named_library *library) {
    int file = open(library->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0) {
        pj_fail("%s: cannot be read: %s", library->path, strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        pj_fail("%s: it is not a file", library->path);
    }
    size_t size = (size_t)status.st_size;
    const char *bytes = size == 0 ? "" : mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED) {
        pj_fail("%s: cannot be read: %s", library->path, strerror(errno));
    }
    close(file);
    const char *cause = pj_library_read(&library->content, bytes, size);
    if (cause != NULL) {
        pj_fail("%s: %s", library->path, cause);
    }
}

pj_linking pj_read_libraries(const pj_strings *paths) {
    pj_linking linking = {.library_count = paths->count};
    for (size_t i = 0; i < paths->count; i++) {
        linking.libraries = pj_grow(linking.libraries, i, sizeof *linking.libraries);
        linking.libraries[i] = (pj_named_library){.path = paths->items[i]};
        read_library(&linking.libraries[i]);
    }
    return linking;
}

/* From the class's file: it need not be loadable here, as one for Android is not. */
static void add_methods(pj_linking *linking, const char *class_name, const pj_text *bytes,
                        pj_findings *findings) {
    pj_class_file file;
    if (!pj_class_file_parse(&file, pj_string(bytes), bytes->length, &(pj_strings){0})) {
        pj_text message = {0};
        pj_text_add(&message, "the file of class ");
        pj_text_add_dotted(&message, class_name);
        pj_text_add(&message, " is damaged, so its native methods are unknown");
        pj_note(findings,
                (pj_problem){PJ_UNLOADABLE_CLASS, pj_string(&message), .class_name = class_name});
    } else if (strcmp(file.name, class_name) == 0) {
        for (const pj_file_member *member = file.members;
             member != NULL && member < file.members + file.count; member++) {
            if ((member->modifiers & JVM_ACC_NATIVE) != 0 &&
                pj_parameters_length(member->descriptor) > 0) {
                linking->methods =
                    pj_grow(linking->methods, linking->count, sizeof *linking->methods);
                linking->methods[linking->count++] = (pj_checked_native){
                    class_name, pj_copy(member->name), pj_copy(member->descriptor),
                    .is_static = (member->modifiers & JVM_ACC_STATIC) != 0};
            }
        }
    }
    pj_class_file_free(&file);
}

void pj_check_natives(pj_linking *linking, const pj_loader *loader, const pj_command_line *line,
                      const pj_shading *shading, pj_findings *findings) {
    pj_strings classes = pj_list_classes(line->class_path, true);
    pj_text bytes = {0};
    for (size_t i = 0; i < classes.count; i++) {
        pj_text_clear(&bytes);
        if (pj_read_class_file(loader, classes.items[i], &bytes)) {
            add_methods(linking, classes.items[i], &bytes, findings);
        }
    }
    pj_text_free(&bytes);
    findings->natives.are_checked = true;
    if (linking->count == 0) {
        pj_note_problem(findings, PJ_NOTHING_TO_CHECK, NULL, NULL,
                        "the class path has no native method");
    }
    pj_link_natives(linking, loader, shading, findings);
    pj_report_linking(linking, &line->excluded, findings);
}
