#include "cli/relocations.h"

#include "support/utf8.h"

#include <string.h>

pj_shading pj_parse_relocations(const pj_strings *values) {
    pj_shading shading = {0};
    pj_text pair = {0};
    for (size_t i = 0; i < values->count; i++) {
        pj_text_clear(&pair);
        pj_text_add_modified_utf8(&pair, values->items[i], strlen(values->items[i]));
        char *to = strchr(pj_string(&pair), '=');
        if (to != NULL) {
            *to++ = '\0';
        }
        if (to == NULL || !pj_shading_relocate(&shading, pair.data, to)) {
            pj_fail("--relocate takes two packages, as in com.example=net.plugin, not \"%s\"",
                    values->items[i]);
        }
    }
    pj_text_free(&pair);
    pj_need_memory(!shading.relocations.failed);
    return shading;
}

const char *pj_shaded_copy(const char *(*shade)(const pj_shading *, const char *, pj_text *),
                           const pj_shading *shading, const char *name) {
    pj_text scratch = {0};
    const char *shaded = name == NULL ? NULL : shade(shading, name, &scratch);
    pj_need_memory(!scratch.failed);
    return shaded;
}

void pj_shade_manifest(pj_manifest *shaded, const pj_manifest *manifest,
                       const pj_shading *shading) {
    for (const pj_entry *entry = manifest->entries; entry != NULL; entry = entry->hh.next) {
        pj_entry *copy =
            pj_manifest_add_entry(shaded, pj_shaded_copy(pj_shade_class, shading, entry->name));
        pj_need_memory(copy != NULL);
        for (size_t i = 0; i < entry->count; i++) {
            pj_listed listed = entry->listed[i];
            listed.parameters = pj_shaded_copy(pj_shade_descriptor, shading, listed.parameters);
            if (listed.condition != NULL) {
                listed.condition = pj_manifest_add_condition(
                    shaded, pj_shaded_copy(pj_shade_class, shading, listed.condition->name));
                pj_need_memory(listed.condition != NULL);
            }
            pj_need_memory(pj_entry_add(copy, &listed));
        }
    }
    pj_manifest_sort(shaded);
}
