/* Adding only appends entries. Writing sorts them, and joins those that name the same thing. */
#include "manifest/merge.h"

#include "manifest/disk.h"
#include "manifest/json.h"
#include "manifest/reader.h"
#include "support/names.h"
#include "support/utf8.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* The keys that say what an entry or a member is about, in the order of sorting. */
static const char *const IDENTITY[] = {"type",          "name",           "condition",
                                       "jniAccessible", "parameterTypes", NULL};
/* The keys that are written first, and last. */
static const char *const FIRST[] = {"condition", "type", "name", "jniAccessible", NULL};
static const char *const LAST[] = {"fields", "methods", "jni", "reflection", NULL};

static json_object *get(const json_object *object, const char *key) {
    return json_object_object_get(object, key);
}

static bool has(const json_object *object, const char *key) {
    return json_object_object_get_ex(object, key, NULL);
}

/* 0 for what is no array. */
static size_t length_of(const json_object *array) {
    return json_object_is_type(array, json_type_array) ? json_object_array_length(array) : 0;
}

static json_object *at(const json_object *array, size_t index) {
    return json_object_array_get_idx(array, index);
}

static bool is_among(const char *key, const char *const *keys) {
    while (*keys != NULL && strcmp(key, *keys) != 0) {
        keys++;
    }
    return *keys != NULL;
}

static void rename_key(json_object *object, const char *from, const char *to) {
    if (has(object, from) && !has(object, to)) {
        pj_json_put(object, to, json_object_get(get(object, from)));
        json_object_object_del(object, from);
    }
}

static bool refuse(const char *path, const char *cause, pj_text *error) {
    pj_text_add_printable(error, path);
    pj_text_format(error, ": %s", cause);
    return false;
}

/* Appends an array's elements, or any other value itself; if there is `seen`, only new ones. */
static void append(json_object *array, json_object *values, json_object *seen) {
    bool is_array = json_object_is_type(values, json_type_array);
    for (size_t i = 0; i < (is_array ? length_of(values) : 1); i++) {
        json_object *value = is_array ? at(values, i) : values;
        const char *key = seen == NULL ? NULL : json_object_to_json_string(value);
        if (key == NULL || !has(seen, key)) {
            pj_json_put(array, NULL, json_object_get(value));
        }
        if (key != NULL) {
            pj_json_put(seen, key, NULL);
        }
    }
}

/* Gives `target` all that `source` has. Flags add up; values that differ become one array. */
static void join(json_object *target, json_object *source) {
    json_object_object_foreach(source, key, value) {
        json_object *old = get(target, key);
        json_type type = json_object_get_type(value);
        bool is_same_type = json_object_is_type(old, type);
        if (old == NULL ||
            (is_same_type && type == json_type_boolean && json_object_get_boolean(value))) {
            pj_json_put(target, key, json_object_get(value));
        } else if (is_same_type && type == json_type_object) {
            join(old, value);
        } else if (is_same_type && type == json_type_array && is_among(key, LAST)) {
            append(old, value, NULL);
        } else if (value != NULL && !(is_same_type && type == json_type_boolean) &&
                   !json_object_equal(old, value)) {
            json_object *both = json_object_new_array();
            json_object *seen = json_object_new_object();
            append(both, old, seen);
            append(both, value, seen);
            json_object_put(seen);
            pj_json_put(target, key, both);
        }
    }
}

static int compare_values(json_object *a, json_object *b) {
    int order = (int)json_object_get_type(a) - (int)json_object_get_type(b);
    if (order != 0 || a == NULL) {
        return order;
    }
    if (json_object_is_type(a, json_type_array)) {
        for (size_t i = 0; order == 0 && i < length_of(a) && i < length_of(b); i++) {
            order = compare_values(at(a, i), at(b, i));
        }
        return order != 0 ? order : (int)length_of(a) - (int)length_of(b);
    }
    /* What is no string is compared by its JSON, for which memory can run out. */
    const char *left = json_object_get_string(a);
    const char *right = json_object_get_string(b);
    order = left == NULL || right == NULL ? 1 : strcmp(left, right);
    /* A string may go on after a zero byte. */
    int length = json_object_get_string_len(a);
    order = order != 0 ? order : length - json_object_get_string_len(b);
    return order != 0 ? order : memcmp(left, right, (size_t)length);
}

static int compare_identities(const void *left, const void *right) {
    int order = 0;
    for (const char *const *key = IDENTITY; order == 0 && *key != NULL; key++) {
        order = compare_values(get(*(json_object *const *)left, *key),
                               get(*(json_object *const *)right, *key));
    }
    return order;
}

static json_object *sorted_array(json_object *array);

/* A copy of the top-level object, an entry or a member, with its keys and lists in order. */
static json_object *sorted_object(json_object *object) {
    if (!json_object_is_type(object, json_type_object)) {
        return json_object_get(object);
    }
    json_object *copy = json_object_new_object();
    for (const char *const *key = FIRST; *key != NULL; key++) {
        if (has(object, *key)) {
            pj_json_put(copy, *key, NULL);
        }
    }
    json_object_object_foreach(object, other, value) {
        if (!is_among(other, LAST)) {
            pj_json_put(copy, other, json_object_get(value));
        }
    }
    for (const char *const *key = LAST; *key != NULL; key++) {
        if (has(object, *key)) {
            pj_json_put(copy, *key, sorted_array(get(object, *key)));
        }
    }
    return copy;
}

/* A copy of a list of entries or members that has each once. */
static json_object *sorted_array(json_object *array) {
    if (length_of(array) == 0) {
        return json_object_get(array);
    }
    json_object_array_sort(array, compare_identities);
    json_object *copy = json_object_new_array();
    for (size_t i = 0; i < length_of(array);) {
        json_object *first = at(array, i++);
        for (; i < length_of(array) && (has(first, "type") || has(first, "name")); i++) {
            json_object *next = at(array, i);
            if (!json_object_is_type(next, json_type_object) ||
                compare_identities(&first, &next) != 0) {
                break;
            }
            join(first, next);
        }
        pj_json_put(copy, NULL, sorted_object(first));
    }
    return copy;
}

/* "[I" becomes "int[]". The reader has accepted the name. */
static json_object *respelled(json_object *name, bool is_parameter) {
    pj_text jni = {0};
    pj_text spelled = {0};
    (is_parameter ? pj_text_add_type_descriptor : pj_text_add_class_name)(
        &jni, json_object_get_string(name), (size_t)json_object_get_string_len(name));
    if (jni.failed) {
        spelled.failed = true;
    } else if (is_parameter) {
        pj_text_add_source_type(&spelled, jni.data);
    } else {
        pj_text_add_source_class(&spelled, jni.data);
    }
    json_object *string = pj_json_string(&spelled);
    pj_text_free(&jni);
    pj_text_free(&spelled);
    return string;
}

/* Gives a JNI entry the one spelling that makes repeats equal. */
static void respell_entry(json_object *entry) {
    rename_key(entry, "name", "type");
    if (!json_object_is_type(get(entry, "type"), json_type_string)) {
        return;
    }
    pj_json_put(entry, "type", respelled(get(entry, "type"), false));
    json_object *methods = get(entry, "methods");
    for (size_t i = 0; i < length_of(methods); i++) {
        json_object *types = get(at(methods, i), "parameterTypes");
        if (types != NULL) {
            json_object *spelled = json_object_new_array();
            for (size_t j = 0; j < length_of(types); j++) {
                pj_json_put(spelled, NULL, respelled(at(types, j), true));
            }
            pj_json_put(at(methods, i), "parameterTypes", spelled);
        }
    }
}

static bool is_for_jni(const json_object *reflection_entry) {
    return json_object_get_boolean(get(reflection_entry, "jniAccessible"));
}

static json_object *reflection_of(pj_merge *merge) {
    if (merge->root == NULL) {
        merge->root = json_object_new_object();
    }
    return has(merge->root, "reflection")
               ? get(merge->root, "reflection")
               : pj_json_put(merge->root, "reflection", json_object_new_array());
}

json_object *pj_merge_new_entry(pj_merge *merge) {
    return pj_json_put(reflection_of(merge), NULL, json_object_new_object());
}

/* The section "jni" stays one: in "reflection" its members would be open to reflection too. */
static bool add_file(void *context, const char *path, const char *bytes, size_t length,
                     pj_text *error) {
    pj_merge *merge = context;
    pj_manifest model = {0};
    json_object *file = pj_manifest_read_json(&model, path, bytes, length, error);
    pj_manifest_free(&model);
    if (file == NULL) {
        return false;
    }
    unsigned failures = pj_json_failures();
    json_object *reflection = reflection_of(merge);
    for (size_t i = 0; i < length_of(file); i++) {
        respell_entry(at(file, i));
        pj_json_put(at(file, i), "jniAccessible", json_object_new_boolean(true));
        pj_json_put(reflection, NULL, json_object_get(at(file, i)));
    }
    for (size_t i = 0; i < length_of(get(file, "jni")); i++) {
        respell_entry(at(get(file, "jni"), i));
    }
    for (size_t i = 0; i < length_of(get(file, "reflection")); i++) {
        if (is_for_jni(at(get(file, "reflection"), i))) {
            respell_entry(at(get(file, "reflection"), i));
        }
    }
    if (json_object_is_type(file, json_type_object)) {
        join(merge->root, file);
    }
    json_object_put(file);
    return pj_json_failures() == failures || refuse(path, "out of memory", error);
}

bool pj_merge_add_path(pj_merge *merge, const char *path, pj_text *error) {
    return pj_each_manifest_file(path, add_file, merge, error);
}

static bool has_condition(const json_object *entries, const char *kind) {
    bool found = false;
    for (size_t i = 0; i < length_of(entries); i++) {
        found |= has(get(at(entries, i), "condition"), kind);
    }
    return found;
}

bool pj_merge_has_type_reachable(const pj_merge *merge) {
    return has_condition(get(merge->root, "reflection"), "typeReachable");
}

bool pj_is_jni_config(const char *path) {
    return strcmp(basename(path), "jni-config.json") == 0;
}

/* Turns the root into a jni-config.json. Returns the key of what that can't hold, or NULL. */
static const char *convert_to_jni_config(pj_merge *merge) {
    json_object *entries = get(merge->root, "reflection");
    json_object_object_foreach(merge->root, key, value) {
        bool is_empty = json_object_is_type(value, json_type_array) && length_of(value) == 0;
        if (value != entries && !is_empty && strcmp(key, "jni") != 0) {
            return key;
        }
    }
    for (size_t i = 0; i < length_of(entries); i++) {
        if (!is_for_jni(at(entries, i))) {
            return "reflection";
        }
    }
    if (has(merge->root, "jni")) {
        append(entries, get(merge->root, "jni"), NULL);
    }
    if (has_condition(entries, "typeReached")) {
        return "typeReached";
    }
    for (size_t i = 0; i < length_of(entries); i++) {
        json_object_object_del(at(entries, i), "jniAccessible");
        if (json_object_is_type(get(at(entries, i), "type"), json_type_string)) {
            rename_key(at(entries, i), "type", "name");
        }
    }
    return NULL;
}

bool pj_merge_write(pj_merge *merge, const char *path, pj_text *json, pj_text *error) {
    unsigned failures = pj_json_failures();
    json_object *entries = reflection_of(merge);
    bool is_array = entries != NULL && pj_is_jni_config(path);
    const char *misfit = is_array ? convert_to_jni_config(merge) : NULL;
    if (misfit != NULL) {
        refuse(path, "not written: this format has no place for \"", error);
        pj_text_add_printable(error, misfit);
        pj_text_add(error, "\"; write a reachability-metadata.json");
        return false;
    }
    json_object *sorted = is_array ? sorted_array(entries) : sorted_object(merge->root);
    bool is_whole = pj_json_failures() == failures && pj_text_add_json(json, sorted);
    json_object_put(sorted);
    return (is_whole || refuse(path, "not written: out of memory", error)) &&
           (json->length <= PJ_MANIFEST_MAX_BYTES ||
            refuse(path, "not written: it would be larger than the limit of 64 MiB", error));
}

typedef struct {
    pj_merge *merge;
    const char *path;
    pj_save_mode mode;
} save_request;

static bool produce(void *context, pj_text *json, pj_text *error) {
    const save_request *save = context;
    struct stat status;
    bool is_new = save->mode == PJ_SAVE_REPLACING ||
                  (stat(save->path, &status) == 0 ? status.st_size == 0 : errno == ENOENT);
    return (is_new || pj_merge_add_path(save->merge, save->path, error)) &&
           pj_merge_write(save->merge, save->path, json, error);
}

bool pj_merge_save(pj_merge *merge, const char *path, pj_save_mode mode, pj_text *error) {
    return pj_file_replace(path, produce, &(save_request){merge, path, mode}, error);
}

void pj_merge_free(pj_merge *merge) {
    json_object_put(merge->root);
    merge->root = NULL;
}
