/*
 * Writing is always a merge into a JSON tree, which is empty or an existing file's. The tree only
 * gains, so whatever the reader passes over is kept.
 */
#include "manifest/write.h"

#include "manifest/disk.h"
#include "manifest/document.h"
#include "manifest/reader.h"
#include "support/names.h"
#include "support/utf8.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static const char *const WILDCARD_KEYS[] = {
    [PJ_LISTED_ALL_DECLARED_FIELDS] = "allDeclaredFields",
    [PJ_LISTED_ALL_DECLARED_METHODS] = "allDeclaredMethods",
    [PJ_LISTED_ALL_DECLARED_CONSTRUCTORS] = "allDeclaredConstructors",
    [PJ_LISTED_ALL_PUBLIC_FIELDS] = "allPublicFields",
    [PJ_LISTED_ALL_PUBLIC_METHODS] = "allPublicMethods",
    [PJ_LISTED_ALL_PUBLIC_CONSTRUCTORS] = "allPublicConstructors",
};

typedef struct {
    json_object *reflection;
    /* The JNI entries of `reflection`, by "class;condition" in JNI's spelling. */
    json_object *index;
    pj_text scratch;
    /* Memory ran out. The functions below then pass NULL along and do nothing. */
    bool failed;
} writer;

static json_object *get(const json_object *object, const char *key) {
    return json_object_object_get(object, key);
}

/* Gives `value` to an object, or with no key to an array, and returns it. */
static json_object *put(writer *out, json_object *parent, const char *key, json_object *value) {
    if (parent == NULL || value == NULL ||
        (key == NULL ? json_object_array_add(parent, value)
                     : json_object_object_add(parent, key, value)) != 0) {
        json_object_put(value);
        out->failed = true;
        return NULL;
    }
    return value;
}

/* Likewise with the scratch text, which it empties. */
static void put_scratch(writer *out, json_object *parent, const char *key) {
    const char *string = pj_text_string(&out->scratch);
    put(out, parent, key,
        string == NULL ? NULL : json_object_new_string_len(string, (int)out->scratch.length));
    pj_text_clear(&out->scratch);
}

static json_object *array_at(writer *out, json_object *object, const char *key) {
    json_object *array = get(object, key);
    return array != NULL ? array : put(out, object, key, json_object_new_array());
}

static json_object *condition_of(const json_object *entry) {
    json_object *reached = get(get(entry, "condition"), "typeReached");
    return reached != NULL ? reached : get(get(entry, "condition"), "typeReachable");
}

static void add_jni_spelling(pj_text *text, json_object *name) {
    if (name != NULL) {
        pj_text_add_class_name(text, json_object_get_string(name),
                               (size_t)json_object_get_string_len(name));
    }
}

static void add_to_index(writer *out, json_object *entry) {
    add_jni_spelling(&out->scratch, get(entry, "type"));
    pj_text_add(&out->scratch, ";");
    add_jni_spelling(&out->scratch, condition_of(entry));
    if (!out->scratch.failed) {
        put(out, out->index, out->scratch.data, json_object_get(entry));
    }
    pj_text_clear(&out->scratch);
}

/* An entry that is not for JNI is never reused: that would open its other members to JNI. */
static json_object *entry_for(writer *out, const char *class_name, const pj_condition *condition) {
    pj_text_format(&out->scratch, "%s;%s", class_name, condition == NULL ? "" : condition->name);
    json_object *entry = out->scratch.failed ? NULL : get(out->index, out->scratch.data);
    pj_text_clear(&out->scratch);
    if (entry != NULL) {
        return entry;
    }
    entry = put(out, out->reflection, NULL, json_object_new_object());
    if (condition != NULL) {
        pj_text_add_source_class(&out->scratch, condition->name);
        put_scratch(out, put(out, entry, "condition", json_object_new_object()), "typeReached");
    }
    pj_text_add_source_class(&out->scratch, class_name);
    put_scratch(out, entry, "type");
    put(out, entry, "jniAccessible", json_object_new_boolean(true));
    add_to_index(out, entry);
    return entry;
}

static void add_member(writer *out, json_object *entry, const pj_listed *listed) {
    json_object *members =
        array_at(out, entry, listed->kind == PJ_LISTED_FIELD ? "fields" : "methods");
    json_object *member = put(out, members, NULL, json_object_new_object());
    pj_text_add_utf8(&out->scratch, listed->name, strlen(listed->name));
    put_scratch(out, member, "name");
    if (listed->parameters != NULL) {
        json_object *types = array_at(out, member, "parameterTypes");
        for (const char *type = listed->parameters + 1; type != NULL && *type != ')';) {
            type = pj_text_add_source_type(&out->scratch, type);
            put_scratch(out, types, NULL);
        }
    }
}

static bool same(const char *a, const char *b) {
    return a == NULL || b == NULL ? a == b : strcmp(a, b) == 0;
}

static bool holds(const pj_entry *held, const pj_listed *listed) {
    size_t first = 0;
    const char *parameters = listed->parameters == NULL ? "" : listed->parameters;
    size_t count = held == NULL ? 0
                                : pj_entry_seek(held, listed->kind, listed->name, parameters,
                                                strlen(parameters), &first);
    for (size_t i = first; i < first + count; i++) {
        const pj_listed *old = &held->listed[i];
        if (old->condition == NULL ||
            (listed->condition != NULL && same(old->condition->name, listed->condition->name))) {
            return true;
        }
    }
    return false;
}

static void add_entry(writer *out, const pj_entry *entry, const pj_entry *held) {
    for (size_t i = 0; i < entry->count; i++) {
        const pj_listed *listed = &entry->listed[i];
        if (holds(held, listed)) {
            continue;
        }
        json_object *target = entry_for(out, entry->name, listed->condition);
        if (listed->kind == PJ_LISTED_FIELD || listed->kind == PJ_LISTED_METHOD) {
            add_member(out, target, listed);
        } else if (listed->kind != PJ_LISTED_CLASS) {
            put(out, target, WILDCARD_KEYS[listed->kind], json_object_new_boolean(true));
        }
    }
}

/* Whatever is not a string sorts first. */
static int compare_strings(json_object *a, json_object *b) {
    return strcmp(json_object_is_type(a, json_type_string) ? json_object_get_string(a) : "",
                  json_object_is_type(b, json_type_string) ? json_object_get_string(b) : "");
}

static int compare_members(const void *left, const void *right) {
    json_object *a = *(json_object *const *)left;
    json_object *b = *(json_object *const *)right;
    int order = compare_strings(get(a, "name"), get(b, "name"));
    a = get(a, "parameterTypes");
    b = get(b, "parameterTypes");
    bool a_has_types = json_object_is_type(a, json_type_array);
    bool b_has_types = json_object_is_type(b, json_type_array);
    if (order != 0 || !a_has_types || !b_has_types) {
        return order != 0 ? order : a_has_types - b_has_types;
    }
    for (size_t i = 0;
         order == 0 && (i < json_object_array_length(a) || i < json_object_array_length(b)); i++) {
        order = compare_strings(json_object_array_get_idx(a, i), json_object_array_get_idx(b, i));
    }
    return order;
}

static int compare_entries(const void *left, const void *right) {
    const json_object *a = *(json_object *const *)left;
    const json_object *b = *(json_object *const *)right;
    int order = compare_strings(get(a, "type"), get(b, "type"));
    return order != 0 ? order : compare_strings(condition_of(a), condition_of(b));
}

static void sort(json_object *array, int (*compare)(const void *, const void *)) {
    if (array != NULL) {
        json_object_array_sort(array, compare);
    }
}

static bool is_jni_entry(const json_object *entry) {
    return json_object_get_boolean(get(entry, "jniAccessible")) &&
           json_object_is_type(get(entry, "type"), json_type_string);
}

static void add_entries(writer *out, const pj_manifest *manifest, const pj_manifest *held) {
    for (size_t i = 0; i < json_object_array_length(out->reflection); i++) {
        json_object *entry = json_object_array_get_idx(out->reflection, i);
        if (is_jni_entry(entry)) {
            add_to_index(out, entry);
        }
    }
    for (const pj_entry *entry = manifest->entries; entry != NULL; entry = entry->hh.next) {
        add_entry(out, entry, pj_manifest_entry(held, entry->name, strlen(entry->name)));
    }
    for (size_t i = 0; i < json_object_array_length(out->reflection); i++) {
        json_object *entry = json_object_array_get_idx(out->reflection, i);
        if (is_jni_entry(entry)) {
            sort(get(entry, "fields"), compare_members);
            sort(get(entry, "methods"), compare_members);
        }
    }
    sort(out->reflection, compare_entries);
}

/* `old` is NULL, or a tree that the reader has accepted and in which it found `held`. */
static bool merge(const pj_manifest *manifest, json_object *old, const pj_manifest *held,
                  pj_text *json) {
    writer out = {.index = json_object_new_object()};
    json_object *root = json_object_is_type(old, json_type_object) ? json_object_get(old)
                                                                   : json_object_new_object();
    if (json_object_is_type(old, json_type_array)) {
        put(&out, root, "jni", json_object_get(old));
    }
    out.reflection = array_at(&out, root, "reflection");
    if (out.reflection != NULL) {
        add_entries(&out, manifest, held);
    }
    bool fine = !out.failed && !out.scratch.failed && pj_text_add_json(json, root);
    json_object_put(root);
    json_object_put(out.index);
    pj_text_free(&out.scratch);
    return fine;
}

bool pj_manifest_write(const pj_manifest *manifest, pj_text *json) {
    return merge(manifest, NULL, &(pj_manifest){0}, json);
}

typedef struct {
    const pj_manifest *manifest;
    const char *path;
    pj_save_mode mode;
} saving;

static bool refuse(const char *path, const char *cause, pj_text *error) {
    pj_text_add_printable(error, path);
    pj_text_format(error, ": not written: %s", cause);
    return false;
}

static bool produce(void *context, pj_text *json, pj_text *error) {
    const saving *job = context;
    pj_text bytes = {0};
    pj_manifest held = {0};
    pj_document old = {0};
    struct stat status;
    bool is_new = job->mode == PJ_SAVE_REPLACING ||
                  (stat(job->path, &status) == 0 ? status.st_size == 0 : errno == ENOENT);
    bool fine =
        is_new ||
        (pj_file_read(job->path, &bytes, error) &&
         pj_manifest_read_bytes(&held, job->path, pj_text_string(&bytes), bytes.length, error) &&
         pj_document_open(&old, job->path, pj_text_string(&bytes), bytes.length, error));
    pj_manifest_settle(&held);
    fine = fine &&
           (merge(job->manifest, old.root, &held, json) ||
            refuse(job->path, "out of memory", error)) &&
           (json->length <= PJ_MANIFEST_MAX_BYTES ||
            refuse(job->path, "it would be larger than the limit of 64 MiB", error));
    pj_document_close(&old);
    pj_manifest_free(&held);
    pj_text_free(&bytes);
    return fine;
}

bool pj_manifest_save(const pj_manifest *manifest, const char *path, pj_save_mode mode,
                      pj_text *error) {
    return pj_file_replace(path, produce, &(saving){manifest, path, mode}, error);
}
