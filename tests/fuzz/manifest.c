/* The manifest reader, and a recording that is merged into the input as a file. */
#include "fuzz.h"
#include "listing.h"
#include "manifest/merge.h"
#include "manifest/reader.h"

#include <stdio.h>

static void require_placed(const pj_text *error, const uint8_t *data, size_t size) {
    size_t lines = 1;
    for (size_t i = 0; i < size; i++) {
        lines += data[i] == '\n';
    }
    size_t line;
    size_t column;
    REQUIRE(is_one_line(error));
    if (strncmp(error->data, "m: ", 3) != 0) {
        REQUIRE(sscanf(error->data, "m:%zu:%zu: ", &line, &column) == 2);
        REQUIRE(line >= 1 && line <= lines && column >= 1 && column <= size + 1);
    }
}

/* The file must then hold what it held and what was recorded, and no more. */
static void require_union(pj_manifest *held, const uint8_t *data, size_t size) {
    static const char same[] =
        "[{\"name\": \"p.C[]\"}, {\"name\": \"A\", \"fields\": [{\"name\": \"f\"}],"
        "\"methods\": [{\"name\": \"m\", \"parameterTypes\": [\"int\", \"p.C[]\"]}]}]";
    pj_merge recorded = {0};
    pj_text expected = {0};
    pj_text actual = {0};
    REQUIRE(add_use(&recorded, "A", "f", "I") && add_use(&recorded, "A", "m", "(I[Lp/C;)V") &&
            add_use(&recorded, "[Lp/C;", "", ""));
    REQUIRE(pj_manifest_read_bytes(held, "same", same, sizeof same - 1, &expected));
    add_listing(&expected, held);
    enter_scratch_folder();
    put_file("m", data, size);
    require_round_trip(&recorded, PJ_SAVE_MERGING, &actual);
    REQUIRE_SAME(&expected, &actual);
    pj_text_free(&expected);
    pj_text_free(&actual);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pj_manifest manifest = {0};
    pj_text error = {0};
    bool read = pj_manifest_read_bytes(&manifest, "m", (const char *)data, size, &error);
    if (read) {
        REQUIRE(error.length == 0);
        require_union(&manifest, data, size);
    } else {
        require_placed(&error, data, size);
    }
    pj_text_free(&error);
    pj_manifest_free(&manifest);
    return 0;
}
