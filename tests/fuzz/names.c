/* Type names and descriptors. The input is three lines: a class, a member and a descriptor. */
#include "support/names.h"
#include "fuzz.h"
#include "listing.h"
#include "manifest/merge.h"
#include "support/descriptors.h"
#include "support/shading.h"
#include "support/suggest.h"
#include "support/utf8.h"

#include <stdlib.h>

/* No input line holds it. */
#define PREFIX "\n"

/* A type that is accepted gives one whole descriptor, which survives being spelled out. */
static void check_type(const char *type) {
    pj_text descriptor = {0};
    pj_text spelled = {0};
    pj_text again = {0};
    if (pj_text_add_type_descriptor(&descriptor, type, strlen(type))) {
        REQUIRE(pj_text_add_source_type(&spelled, descriptor.data) ==
                descriptor.data + descriptor.length);
        REQUIRE(pj_text_add_type_descriptor(&again, spelled.data, spelled.length));
        REQUIRE_SAME(&descriptor, &again);
    }
    pj_text_free(&descriptor);
    pj_text_free(&spelled);
    pj_text_free(&again);
}

static void check_printing(const char *string) {
    pj_text text = {0};
    pj_text_add_printable(&text, string);
    REQUIRE(*string == '\0' || is_one_line(&text));
    pj_text_clear(&text);
    pj_text_add_declaration(&text, "name", string);
    REQUIRE(is_one_line(&text));
    const char *end = pj_skip_type(string);
    REQUIRE(end == NULL || (end > string && end <= string + strlen(string)));
    pj_text_free(&text);
}

/* Shading adds the prefix and changes nothing else. */
static void check_shading(const char *(*shade)(const pj_shading *, const char *, pj_text *),
                          const char *string) {
    pj_shading shading = {0};
    pj_text scratch = {0};
    pj_text_add(&shading.prefix, PREFIX);
    for (const char *shaded = shade(&shading, string, &scratch);; shaded++, string++) {
        shaded += *shaded == *PREFIX;
        REQUIRE(*shaded == *string);
        if (*string == '\0') {
            break;
        }
    }
    pj_text_free(&shading.prefix);
    pj_text_free(&scratch);
}

/* Whatever JNI is asked for, the recording can be read again. */
static void check_recording(const char *class_name, const char *name, const char *descriptor) {
    pj_merge merge = {0};
    pj_text listing = {0};
    enter_scratch_folder();
    REQUIRE(add_use(&merge, class_name, "", ""));
    REQUIRE(add_use(&merge, class_name, name, "I"));
    REQUIRE(add_use(&merge, class_name, name, descriptor));
    require_round_trip(&merge, PJ_SAVE_REPLACING, &listing);
    pj_text_free(&listing);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* Each in a block of its own, so that a read past its end is seen. */
    char *lines[3];
    for (size_t i = 0, start = 0; i < 3; i++) {
        const uint8_t *end = memchr(data + start, '\n', size - start);
        size_t length = end == NULL ? size - start : (size_t)(end - data) - start;
        lines[i] = strndup((const char *)data + start, length);
        REQUIRE(lines[i] != NULL);
        start += length + (end != NULL);
        check_type(lines[i]);
        check_printing(lines[i]);
    }
    check_shading(pj_shade_class, lines[0]);
    check_shading(pj_shade_descriptor, lines[2]);
    check_recording(lines[0], lines[1], lines[2]);
    REQUIRE(pj_edit_distance(lines[0], lines[1]) == pj_edit_distance(lines[1], lines[0]));
    for (size_t i = 0; i < 3; i++) {
        free(lines[i]);
    }
    return 0;
}
