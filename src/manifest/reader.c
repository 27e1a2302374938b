/* GraalVM's two schemas. Keys that don't concern JNI are passed over. */
#include "manifest/reader.h"

#include "manifest/json.h"
#include "support/descriptors.h"
#include "support/names.h"
#include "support/utf8.h"

enum {
    /* Of a bad name, a message shows no more than this. */
    LONGEST_QUOTED = 200
};

/* json-c takes 800 bytes for an object. The largest recording needs 1.3 GiB. */
static const size_t MAX_MEMORY = (size_t)2 << 30;

static const struct {
    const char *key;
    pj_listed_kind kind;
} WILDCARDS[] = {
    {"allDeclaredFields", PJ_LISTED_ALL_DECLARED_FIELDS},
    {"allDeclaredMethods", PJ_LISTED_ALL_DECLARED_METHODS},
    {"allDeclaredConstructors", PJ_LISTED_ALL_DECLARED_CONSTRUCTORS},
    {"allPublicFields", PJ_LISTED_ALL_PUBLIC_FIELDS},
    {"allPublicMethods", PJ_LISTED_ALL_PUBLIC_METHODS},
    {"allPublicConstructors", PJ_LISTED_ALL_PUBLIC_CONSTRUCTORS},
};

/* A value and the way to it. Nodes live on the stack, each below its parent. */
typedef struct json_node {
    json_object *value;
    /* NULL for the root. */
    const struct json_node *parent;
    /* Its key in an object; if that is NULL, its index in an array. */
    const char *key;
    size_t index;
} json_node;

typedef struct {
    const char *path;
    pj_text *error;
    pj_manifest *manifest;
    const pj_source *source;
    /* Of the entry being read. */
    pj_entry *entry;
    const pj_condition *condition;
    /* Scratch space. */
    pj_text name;
    pj_text parameters;
} reader;

typedef bool node_reader(reader *in, const json_node *node);

static void add_json_path(pj_text *text, const json_node *node) {
    if (node->parent != NULL) {
        add_json_path(text, node->parent);
        if (node->key == NULL) {
            pj_text_format(text, "[%zu]", node->index);
        } else {
            pj_text_format(text, ".%s", node->key);
        }
    }
}

/* Appends "m.json: .jni[2].fields, of p.C: " and the cause, or its start. */
static bool fail(const reader *in, const json_node *node, const char *cause) {
    pj_text_add_printable(in->error, in->path);
    if (node != NULL && node->parent != NULL) {
        pj_text_add(in->error, ": ");
        add_json_path(in->error, node);
        if (in->entry != NULL) {
            pj_text_add(in->error, ", of ");
            pj_text_add_dotted(in->error, in->entry->name);
        }
    }
    pj_text_format(in->error, ": %s", cause);
    return false;
}

static bool out_of_memory(const reader *in) {
    return fail(in, NULL, "out of memory");
}

static const char *type_name(json_type type) {
    static const char *const names[] = {
        [json_type_null] = "null",        [json_type_boolean] = "true or false",
        [json_type_double] = "a number",  [json_type_int] = "a number",
        [json_type_object] = "an object", [json_type_array] = "an array",
        [json_type_string] = "a string"};
    return names[type];
}

static bool expect(const reader *in, const json_node *node, json_type type) {
    if (json_object_is_type(node->value, type)) {
        return true;
    }
    fail(in, node, "must be ");
    pj_text_format(in->error, "%s, not %s", type_name(type),
                   type_name(json_object_get_type(node->value)));
    return false;
}

/* Whether the object has this key. */
static bool find(const json_node *object, const char *key, json_node *child) {
    *child = (json_node){.parent = object, .key = key};
    return json_object_object_get_ex(object->value, key, &child->value);
}

static bool read_array(reader *in, const json_node *array, node_reader *read_element) {
    if (!expect(in, array, json_type_array)) {
        return false;
    }
    for (size_t i = 0; i < json_object_array_length(array->value); i++) {
        json_node element = {
            .value = json_object_array_get_idx(array->value, i), .parent = array, .index = i};
        if (!read_element(in, &element)) {
            return false;
        }
    }
    return true;
}

static bool read_optional_array(reader *in, const json_node *object, const char *key,
                                node_reader *read_element) {
    json_node array;
    return !find(object, key, &array) || read_array(in, &array, read_element);
}

static bool read_flag(const reader *in, const json_node *object, const char *key, bool *set) {
    json_node flag;
    bool present = find(object, key, &flag);
    *set = json_object_get_boolean(flag.value);
    return !present || expect(in, &flag, json_type_boolean);
}

/* Appends the node's string to `text` as `convert` spells it. */
static bool read_name(const reader *in, const json_node *node, pj_text *text,
                      bool (*convert)(pj_text *, const char *, size_t), const char *expected) {
    if (!expect(in, node, json_type_string)) {
        return false;
    }
    const char *name = json_object_get_string(node->value);
    size_t length = (size_t)json_object_get_string_len(node->value);
    if (convert(text, name, length)) {
        return pj_text_string(text) != NULL || out_of_memory(in);
    }
    if (!pj_is_utf8(name, length)) {
        return fail(in, node, "not UTF-8 text; save the file as UTF-8");
    }
    fail(in, node, "\"");
    pj_text_add_printable(in->error, length <= LONGEST_QUOTED ? name : "...");
    pj_text_format(in->error, "\" is not %s", expected);
    return false;
}

static bool read_class_name(reader *in, const json_node *node) {
    pj_text_clear(&in->name);
    return read_name(in, node, &in->name, pj_text_add_class_name,
                     "a class's name, such as \"com.example.Outer$Inner\"");
}

static bool read_member_name(reader *in, const json_node *member) {
    json_node name;
    if (!expect(in, member, json_type_object)) {
        return false;
    }
    if (!find(member, "name", &name)) {
        return fail(in, member, "this member has no \"name\"");
    }
    pj_text_clear(&in->name);
    return read_name(in, &name, &in->name, pj_text_add_member_name,
                     "a member's name, which is not empty and has none of . ; [ /");
}

static bool list(reader *in, pj_listed_kind kind, const char *name, const char *parameters) {
    pj_listed listed = {kind, name, parameters, in->condition, in->source};
    return pj_entry_add(in->entry, &listed) || out_of_memory(in);
}

static bool read_field(reader *in, const json_node *field) {
    return read_member_name(in, field) &&
           list(in, PJ_LISTED_FIELD, pj_text_string(&in->name), NULL);
}

static bool read_parameter(reader *in, const json_node *type) {
    return read_name(in, type, &in->parameters, pj_text_add_type_descriptor,
                     "a parameter's type, such as \"int\" or \"java.lang.String[]\"");
}

static bool read_method(reader *in, const json_node *method) {
    if (!read_member_name(in, method)) {
        return false;
    }
    const char *parameters = NULL;
    json_node types;
    if (find(method, "parameterTypes", &types)) {
        pj_text_clear(&in->parameters);
        pj_text_add(&in->parameters, "(");
        if (!read_array(in, &types, read_parameter)) {
            return false;
        }
        pj_text_add(&in->parameters, ")");
        parameters = pj_text_string(&in->parameters);
        if (parameters == NULL) {
            return out_of_memory(in);
        }
    }
    return list(in, PJ_LISTED_METHOD, pj_text_string(&in->name), parameters);
}

static bool read_condition(reader *in, const json_node *entry) {
    json_node condition;
    json_node type;
    in->condition = NULL;
    if (!find(entry, "condition", &condition)) {
        return true;
    }
    if (!expect(in, &condition, json_type_object)) {
        return false;
    }
    if (!find(&condition, "typeReached", &type) && !find(&condition, "typeReachable", &type)) {
        return true;
    }
    if (!read_class_name(in, &type)) {
        return false;
    }
    in->condition = pj_manifest_add_condition(in->manifest, pj_text_string(&in->name));
    return in->condition != NULL || out_of_memory(in);
}

static bool read_wildcards(reader *in, const json_node *entry) {
    for (size_t i = 0; i < sizeof WILDCARDS / sizeof *WILDCARDS; i++) {
        bool set;
        if (!read_flag(in, entry, WILDCARDS[i].key, &set) ||
            (set && !list(in, WILDCARDS[i].kind, "", NULL))) {
            return false;
        }
    }
    return true;
}

static bool read_entry(reader *in, const json_node *entry) {
    json_node type;
    if (!expect(in, entry, json_type_object)) {
        return false;
    }
    if (find(entry, "type", &type)) {
        if (json_object_is_type(type.value, json_type_object)) {
            /* A proxy or a lambda: JNI can't ask for one by name. */
            return true;
        }
    } else if (!find(entry, "name", &type)) {
        return fail(in, entry, "this entry names no class; give it a \"type\" or a \"name\"");
    }
    if (!read_condition(in, entry) || !read_class_name(in, &type)) {
        return false;
    }
    in->entry = pj_manifest_add_entry(in->manifest, pj_text_string(&in->name));
    if (in->entry == NULL) {
        return out_of_memory(in);
    }
    bool read = list(in, PJ_LISTED_CLASS, "", NULL) && read_wildcards(in, entry) &&
                read_optional_array(in, entry, "fields", read_field) &&
                read_optional_array(in, entry, "methods", read_method);
    in->entry = NULL;
    return read;
}

static bool read_reflection_entry(reader *in, const json_node *entry) {
    bool for_jni;
    return expect(in, entry, json_type_object) && read_flag(in, entry, "jniAccessible", &for_jni) &&
           (!for_jni || read_entry(in, entry));
}

static bool read_root(reader *in, json_object *json) {
    json_node root = {.value = json};
    json_node stray;
    if (json_object_is_type(root.value, json_type_array)) {
        return read_array(in, &root, read_entry);
    }
    if (!json_object_is_type(root.value, json_type_object)) {
        return fail(in, &root,
                    "a manifest is an array (jni-config.json) or an object "
                    "(reachability-metadata.json)");
    }
    /* Otherwise an entry that was pasted without its brackets would read as an empty manifest. */
    if (find(&root, "fields", &stray) || find(&root, "methods", &stray)) {
        return fail(in, &root, "this is a single entry, not a manifest; put it between [ and ]");
    }
    return read_optional_array(in, &root, "jni", read_entry) &&
           read_optional_array(in, &root, "reflection", read_reflection_entry);
}

json_object *pj_manifest_read_json(pj_manifest *manifest, const char *path, const char *bytes,
                                   size_t length, pj_text *error) {
    json_object *root;
    if (!pj_json_parse(path, bytes, length, MAX_MEMORY, &root, error)) {
        return NULL;
    }
    reader in = {.path = path, .error = error, .manifest = manifest};
    in.source = pj_manifest_add_source(manifest, path);
    if (!(in.source == NULL ? out_of_memory(&in) : read_root(&in, root))) {
        json_object_put(root);
        root = NULL;
    }
    pj_text_free(&in.name);
    pj_text_free(&in.parameters);
    return root;
}

bool pj_manifest_read_bytes(pj_manifest *manifest, const char *path, const char *bytes,
                            size_t length, pj_text *error) {
    json_object *root = pj_manifest_read_json(manifest, path, bytes, length, error);
    bool read = root != NULL;
    json_object_put(root);
    return read;
}
