/* Class files. All that is read lies within the file, and only a mark sets a flag. */
#include "cli/class_file.h"
#include "fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *marks[] = {"Lorg/prejni/annotations/UsedByNative;"};
    pj_class_file file;
    if (pj_class_file_parse(&file, (const char *)data, size, &(pj_strings){marks, 1})) {
        REQUIRE(strlen(file.name) < size);
        for (size_t i = 0; i < file.count; i++) {
            const pj_file_member *member = &file.members[i];
            const pj_annotated *annotated = &member->annotated;
            REQUIRE(strlen(member->name) < size && strlen(member->descriptor) < size);
            REQUIRE(annotated->is_marked || (!annotated->is_peer && !annotated->is_optional));
            REQUIRE(annotated->after_close == NULL || strlen(annotated->after_close) < size);
        }
    }
    pj_class_file_free(&file);
    return 0;
}
