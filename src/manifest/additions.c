/* Entries from JNI's names. */
#include "manifest/json.h"
#include "manifest/merge.h"
#include "support/descriptors.h"
#include "support/names.h"
#include "support/utf8.h"

#include <string.h>

/*
 * The JSON string for `spelled`, which this frees; NULL unless `read` turns that into `name` again.
 * A name that the reader refuses must never reach a file, or every later merge would fail.
 */
static json_object *checked(pj_text *spelled, bool (*read)(pj_text *, const char *, size_t),
                            const char *name, size_t length) {
    pj_text again = {0};
    bool is_same = !spelled->failed && read(&again, pj_text_string(spelled), spelled->length) &&
                   !again.failed && again.length == length && memcmp(again.data, name, length) == 0;
    spelled->failed |= again.failed;
    json_object *string = is_same || spelled->failed ? pj_json_string(spelled) : NULL;
    pj_text_free(spelled);
    pj_text_free(&again);
    return string;
}

/* Left without them, a method stands for every overload, which includes the right one. */
static void add_parameters(json_object *method, const char *descriptor) {
    json_object *types = pj_json_put(method, "parameterTypes", json_object_new_array());
    for (const char *type = descriptor + 1, *end; types != NULL && *type != ')'; type = end) {
        pj_text spelled = {0};
        end = pj_text_add_source_type(&spelled, type);
        json_object *string = checked(&spelled, pj_text_add_type_descriptor, type,
                                      end == NULL ? 0 : (size_t)(end - type));
        if (string == NULL || end == NULL) {
            json_object_object_del(method, "parameterTypes");
            return;
        }
        pj_json_put(types, NULL, string);
    }
}

static void add_member(json_object *entry, const char *name, const char *descriptor) {
    pj_text spelled = {0};
    pj_text_add_utf8(&spelled, name, strlen(name));
    json_object *string = checked(&spelled, pj_text_add_member_name, name, strlen(name));
    if (string != NULL) {
        json_object *members = pj_json_put(entry, pj_is_method(descriptor) ? "methods" : "fields",
                                           json_object_new_array());
        json_object *member = pj_json_put(members, NULL, json_object_new_object());
        pj_json_put(member, "name", string);
        if (pj_is_method(descriptor)) {
            add_parameters(member, descriptor);
        }
    }
}

bool pj_merge_add_use(pj_merge *merge, const pj_class_use *use) {
    unsigned failures = pj_json_failures();
    pj_text spelled = {0};
    pj_text_add_source_class(&spelled, use->class_name);
    json_object *type =
        checked(&spelled, pj_text_add_class_name, use->class_name, strlen(use->class_name));
    if (type != NULL) {
        json_object *entry = pj_merge_new_entry(merge);
        if (use->is_defined_at_run_time) {
            pj_json_put(pj_json_put(entry, "condition", json_object_new_object()), "typeReached",
                        json_object_get(type));
        }
        pj_json_put(entry, "type", type);
        pj_json_put(entry, "jniAccessible", json_object_new_boolean(true));
        if (use->is_allocated) {
            pj_json_put(entry, "unsafeAllocated", json_object_new_boolean(true));
        }
        add_member(entry, use->name, use->descriptor);
    }
    return pj_json_failures() == failures;
}
