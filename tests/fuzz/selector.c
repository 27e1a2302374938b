/* The command line's classes and members. What is accepted gives names and descriptors for JNI. */
#include "cli/selector.h"
#include "fuzz.h"
#include "support/descriptors.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pj_selector selector;
    if (pj_selector_parse(&selector, (const char *)data, size)) {
        REQUIRE(*selector.class_name != '\0' && strchr(selector.class_name, '.') == NULL);
        for (size_t i = 0; i < selector.count; i++) {
            const pj_selected_member *member = &selector.members[i];
            REQUIRE(*member->name != '\0' && strpbrk(member->name, ".;[/") == NULL);
            REQUIRE(member->parameters == NULL ||
                    pj_parameters_length(member->parameters) == strlen(member->parameters));
        }
    }
    pj_selector_free(&selector);
    return 0;
}
