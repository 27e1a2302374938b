/*
 * Single additions to a manifest. A name that the reader would refuse must never reach a file, or
 * every later merge would fail; so each name is spelled out and read back first.
 */
#include "manifest/write.h"
#include "support/names.h"
#include "support/utf8.h"

#include <string.h>

typedef struct {
    pj_text spelled;
    pj_text read_back;
} trial;

static bool survives(trial *test, bool (*read)(pj_text *, const char *, size_t), const char *name,
                     size_t length) {
    pj_text_clear(&test->read_back);
    bool same = !test->spelled.failed &&
                read(&test->read_back, pj_text_string(&test->spelled), test->spelled.length) &&
                !test->read_back.failed && test->read_back.length == length &&
                memcmp(pj_text_string(&test->read_back), name, length) == 0;
    pj_text_clear(&test->spelled);
    return same;
}

/* The length of the descriptor's "(...)", or 0 if a manifest can't spell it. */
static size_t measure_parameters(trial *test, const char *descriptor) {
    if (*descriptor != '(') {
        return 0;
    }
    const char *type = descriptor + 1;
    for (const char *end; *type != ')'; type = end) {
        end = pj_text_add_source_type(&test->spelled, type);
        if (end == NULL ||
            !survives(test, pj_text_add_type_descriptor, type, (size_t)(end - type))) {
            return 0;
        }
    }
    return (size_t)(type + 1 - descriptor);
}

static bool list(pj_manifest *manifest, const char *class_name, pj_listed listed) {
    /* Everything listed has a source; additions share one without a path. */
    const pj_source *last = manifest->last_source;
    listed.source =
        last != NULL && last->path[0] == '\0' ? last : pj_manifest_add_source(manifest, "");
    pj_entry *entry = listed.source == NULL ? NULL : pj_manifest_add_entry(manifest, class_name);
    if (entry == NULL) {
        return false;
    }
    if (entry->count == 0 && listed.kind != PJ_LISTED_CLASS &&
        !pj_entry_add(entry,
                      &(pj_listed){.kind = PJ_LISTED_CLASS, .name = "", .source = listed.source})) {
        return false;
    }
    return pj_entry_add(entry, &listed);
}

static bool add(pj_manifest *manifest, const char *class_name, pj_listed_kind kind,
                const char *name, const char *descriptor) {
    trial test = {0};
    pj_text parameters = {0};
    pj_text_add_source_class(&test.spelled, class_name);
    bool spellable = survives(&test, pj_text_add_class_name, class_name, strlen(class_name));
    if (spellable && kind != PJ_LISTED_CLASS) {
        pj_text_add_utf8(&test.spelled, name, strlen(name));
        spellable = survives(&test, pj_text_add_member_name, name, strlen(name));
    }
    if (descriptor != NULL) {
        pj_text_append(&parameters, descriptor, measure_parameters(&test, descriptor));
    }
    /* Without its parameters a method stands for every overload, which includes the right one. */
    pj_listed listed = {
        .kind = kind, .name = name, .parameters = parameters.length == 0 ? NULL : parameters.data};
    bool fine = !test.spelled.failed && !test.read_back.failed && !parameters.failed &&
                (!spellable || list(manifest, class_name, listed));
    pj_text_free(&test.spelled);
    pj_text_free(&test.read_back);
    pj_text_free(&parameters);
    return fine;
}

bool pj_manifest_add_class(pj_manifest *manifest, const char *class_name) {
    return add(manifest, class_name, PJ_LISTED_CLASS, "", NULL);
}

bool pj_manifest_add_field(pj_manifest *manifest, const char *class_name, const char *name) {
    return add(manifest, class_name, PJ_LISTED_FIELD, name, NULL);
}

bool pj_manifest_add_method(pj_manifest *manifest, const char *class_name, const char *name,
                            const char *descriptor) {
    return add(manifest, class_name, PJ_LISTED_METHOD, name, descriptor);
}
