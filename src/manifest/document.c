#include "manifest/document.h"

#include "manifest/json_memory.h"
#include "manifest/reader.h"
#include "support/utf8.h"

#include <locale.h>
#include <string.h>

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

static pj_text *blame_offset(const pj_document *document, size_t offset) {
    size_t line = 1;
    size_t column = 1;
    for (size_t i = 0; i < offset && i < document->length; i++) {
        if (document->bytes[i] == '\n') {
            line++;
            column = 1;
        } else if ((document->bytes[i] & 0xc0) != 0x80) {
            /* Editors count characters, not bytes. */
            column++;
        }
    }
    pj_text_add_printable(document->error, document->path);
    pj_text_format(document->error, ":%zu:%zu: ", line, column);
    return document->error;
}

/* The first offset from `offset` on that holds none of `these`. */
static size_t skip(const pj_document *document, size_t offset, const char *these) {
    while (offset < document->length && document->bytes[offset] != '\0' &&
           strchr(these, document->bytes[offset]) != NULL) {
        offset++;
    }
    return offset;
}

/*
 * json-c copies the thread's locale. If that is the global one, glibc's copy overruns its buffer
 * when another thread calls setlocale, as a starting JVM does. The "C" locale is static.
 */
static json_object *parse_from(const pj_document *document, json_tokener *tokener, size_t offset) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    locale_t before = uselocale(plain);
    json_object *value =
        json_tokener_parse_ex(tokener, document->bytes + offset, (int)(document->length - offset));
    uselocale(before);
    freelocale(plain);
    return value;
}

/* Parses one value of a well-formed document and moves to the next key, value or closer. */
static json_object *take(const pj_document *document, json_tokener *tokener, size_t *offset) {
    json_tokener_reset(tokener);
    unsigned failures = pj_json_failures();
    json_object *value = parse_from(document, tokener, *offset);
    *offset =
        pj_json_failures() != failures || json_tokener_get_error(tokener) != json_tokener_success
            ? document->length
            : skip(document, *offset + json_tokener_get_parse_end(tokener), " \t\r\n,:");
    return value;
}

/* json-c keeps no positions, so this parses the node's earlier siblings again, at every level. */
static size_t locate(const pj_document *document, json_tokener *tokener, const pj_node *node) {
    if (node->parent == NULL) {
        return skip(document, 0, " \t\r\n");
    }
    size_t found = locate(document, tokener, node->parent);
    size_t offset = skip(document, found + 1, " \t\r\n");
    if (node->key == NULL) {
        for (size_t i = 0; i < node->index && offset < document->length; i++) {
            json_object_put(take(document, tokener, &offset));
        }
        return offset;
    }
    /* Of repeated keys, json-c keeps the last. */
    while (offset < document->length && document->bytes[offset] != '}') {
        json_object *key = take(document, tokener, &offset);
        if (key != NULL && strcmp(json_object_get_string(key), node->key) == 0) {
            found = offset;
        }
        json_object_put(key);
        json_object_put(take(document, tokener, &offset));
    }
    return found;
}

pj_text *pj_document_blame(const pj_document *document, const pj_node *node) {
    unsigned failures = pj_json_failures();
    json_tokener *tokener = json_tokener_new_ex(PJ_MANIFEST_MAX_LEVELS);
    size_t offset = 0;
    if (tokener != NULL) {
        offset = locate(document, tokener, node);
        json_tokener_free(tokener);
    }
    if (pj_json_failures() != failures) {
        pj_text_add_printable(document->error, document->path);
        pj_text_add(document->error, " (no memory to find the line): ");
        return document->error;
    }
    return blame_offset(document, offset);
}

void pj_document_refuse_size(const char *path, pj_text *error) {
    pj_text_add_printable(error, path);
    pj_text_format(error, ": larger than the limit of %d MiB; split it into several manifests",
                   PJ_MANIFEST_MAX_BYTES >> 20);
}

/* The offset of the quote that ends the string at `start`. json-c allows a key in either quote. */
static size_t end_of_string(const char *bytes, size_t length, size_t start) {
    size_t end = start + 1;
    while (end < length && bytes[end] != bytes[start]) {
        end += bytes[end] == '\\' ? 2 : 1;
    }
    return end;
}

static bool has_few_enough_values(const char *path, const char *bytes, size_t length,
                                  pj_text *error) {
    size_t containers = 0;
    size_t values = 1;
    bool has_opened = false;
    for (size_t i = 0; i < length; i++) {
        char c = bytes[i];
        if ((unsigned char)c <= ' ') {
            continue;
        }
        values += c == ',' || (has_opened && c != '}' && c != ']');
        has_opened = c == '{' || c == '[';
        containers += has_opened;
        if (c == '"' || c == '\'') {
            i = end_of_string(bytes, length, i);
        }
    }
    bool are_few = containers <= PJ_MANIFEST_MAX_CONTAINERS ||
                   containers <= length / PJ_MANIFEST_BYTES_PER_CONTAINER;
    if (are_few &&
        (values <= PJ_MANIFEST_MAX_VALUES || values <= length / PJ_MANIFEST_BYTES_PER_VALUE)) {
        return true;
    }
    pj_text_add_printable(error, path);
    pj_text_format(error, ": more than the limit of %d %s; split it into several manifests",
                   are_few ? PJ_MANIFEST_MAX_VALUES : PJ_MANIFEST_MAX_CONTAINERS,
                   are_few ? "JSON values" : "objects and arrays");
    return false;
}

static void explain(const pj_document *document, enum json_tokener_error fault, size_t offset) {
    pj_text *error = blame_offset(document, offset);
    if (skip(document, 0, " \t\r\n") == document->length) {
        pj_text_add(error, "the file is empty; a manifest without entries is [] or {}");
    } else if (fault == json_tokener_continue) {
        pj_text_add(error, "the file ends before its JSON does");
    } else if (fault == json_tokener_error_depth) {
        pj_text_format(error, "nested deeper than the limit of %d levels", PJ_MANIFEST_MAX_LEVELS);
    } else if (fault == json_tokener_error_parse_utf8_string ||
               fault == json_tokener_error_parse_eof || fault == json_tokener_success) {
        /* The last two mean that the tokener stopped at a zero byte. */
        pj_text_add(error, "not UTF-8 text; save the file as UTF-8");
    } else {
        pj_text_format(error, "not valid JSON: %s", json_tokener_error_desc(fault));
        if (offset < document->length && skip(document, offset, "/]}") > offset) {
            pj_text_add(error, "; JSON has no comments, and no comma before ] or }");
        }
    }
}

bool pj_document_open(pj_document *document, const char *path, const char *bytes, size_t length,
                      pj_text *error) {
    if (length > PJ_MANIFEST_MAX_BYTES) {
        pj_document_refuse_size(path, error);
        return false;
    }
    if (!has_few_enough_values(path, bytes, length, error)) {
        return false;
    }
    size_t mark = sizeof BYTE_ORDER_MARK - 1;
    if (length < mark || memcmp(bytes, BYTE_ORDER_MARK, mark) != 0) {
        mark = 0;
    }
    *document =
        (pj_document){.path = path, .bytes = bytes + mark, .length = length - mark, .error = error};
    json_tokener *tokener = json_tokener_new_ex(PJ_MANIFEST_MAX_LEVELS);
    if (tokener == NULL) {
        pj_text_add(blame_offset(document, 0), "out of memory");
        return false;
    }
    json_tokener_set_flags(tokener, JSON_TOKENER_STRICT | JSON_TOKENER_VALIDATE_UTF8);
    unsigned failures = pj_json_failures();
    document->root = parse_from(document, tokener, 0);
    bool is_starved = pj_json_failures() != failures;
    enum json_tokener_error fault = json_tokener_get_error(tokener);
    size_t end = json_tokener_get_parse_end(tokener);
    json_tokener_free(tokener);
    if (is_starved) {
        pj_text_add(blame_offset(document, end), "out of memory");
    } else if (fault != json_tokener_success || end != document->length) {
        explain(document, fault, end);
    } else {
        return true;
    }
    pj_document_close(document);
    return false;
}

bool pj_text_add_json(pj_text *text, json_object *root) {
    unsigned failures = pj_json_failures();
    const char *json = json_object_to_json_string_ext(
        root, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE);
    if (json == NULL || pj_json_failures() != failures) {
        return false;
    }
    pj_text_format(text, "%s\n", json);
    return !text->failed;
}

void pj_document_close(pj_document *document) {
    json_object_put(document->root);
    document->root = NULL;
}
