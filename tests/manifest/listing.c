#include "listing.h"

void add_listing(pj_text *text, pj_manifest *manifest) {
    static const char *const kinds[] = {
        [PJ_LISTED_CLASS] = "",
        [PJ_LISTED_ALL_DECLARED_FIELDS] = " declared fields",
        [PJ_LISTED_ALL_DECLARED_METHODS] = " declared methods",
        [PJ_LISTED_ALL_DECLARED_CONSTRUCTORS] = " declared constructors",
        [PJ_LISTED_ALL_PUBLIC_FIELDS] = " public fields",
        [PJ_LISTED_ALL_PUBLIC_METHODS] = " public methods",
        [PJ_LISTED_ALL_PUBLIC_CONSTRUCTORS] = " public constructors",
        [PJ_LISTED_FIELD] = " field ",
        [PJ_LISTED_METHOD] = " method ",
    };
    pj_manifest_sort(manifest);
    for (const pj_entry *entry = manifest->entries; entry != NULL; entry = entry->hh.next) {
        for (size_t i = 0; i < entry->count; i++) {
            const pj_listed *listed = &entry->listed[i];
            pj_text_format(text, "%s%s%s%s", entry->name, kinds[listed->kind], listed->name,
                           listed->parameters == NULL ? "" : listed->parameters);
            if (listed->condition != NULL) {
                pj_text_format(text, " if %s", listed->condition->name);
            }
            pj_text_add(text, "\n");
        }
    }
}
