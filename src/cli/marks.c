#include "cli/marks.h"

#include "cli/fail.h"
#include "support/descriptors.h"

#include <stdlib.h>
#include <string.h>
#include <uthash.h>

struct pj_marks {
    UT_hash_handle hh;
    pj_mark mark;
    char key[];
};

/* Neither kind of name can hold a dot. */
static pj_marks *find(pj_marks *marks, pj_text *key, const char *class_name, const char *name,
                      const char *descriptor, size_t length) {
    pj_text_clear(key);
    pj_text_format(key, "%s.%s.%.*s", class_name, name, (int)length, descriptor);
    const char *string = pj_string(key);
    pj_marks *found;
    HASH_FIND(hh, marks, string, (unsigned)key->length, found);
    return found;
}

pj_mark *pj_marks_add(pj_marks **marks, const char *class_name, const char *name,
                      const char *descriptor) {
    pj_text key = {0};
    pj_marks *found = find(*marks, &key, class_name, name, descriptor, strlen(descriptor));
    if (found == NULL) {
        found = pj_new_array(sizeof *found + key.length, 1);
        memcpy(found->key, key.data, key.length);
        HASH_ADD(hh, *marks, key, (unsigned)key.length, found);
        pj_need_memory(found->hh.tbl != NULL);
    }
    pj_text_free(&key);
    return &found->mark;
}

pj_mark pj_marks_find(pj_marks *marks, const char *class_name, const char *name,
                      const char *descriptor) {
    const size_t lengths[] = {0, 0, pj_parameters_length(descriptor), strlen(descriptor)};
    pj_mark sum = {0};
    pj_text key = {0};
    for (size_t i = 0; marks != NULL && i < sizeof lengths / sizeof *lengths; i++) {
        const pj_marks *found =
            find(marks, &key, class_name, i == 0 ? "" : name, descriptor, lengths[i]);
        if (found != NULL) {
            const pj_mark *mark = &found->mark;
            sum.is_optional |= mark->is_optional;
            sum.after_close = sum.after_close != NULL ? sum.after_close : mark->after_close;
            sum.excluded_by = mark->excluded_by != NULL ? mark->excluded_by : sum.excluded_by;
        }
    }
    pj_text_free(&key);
    return sum;
}
