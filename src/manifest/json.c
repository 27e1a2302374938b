#include "manifest/json.h"

#include "support/utf8.h"

#include <locale.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* The top-level value is at level 1. */
    MAX_LEVELS = 64
};

static atomic_uint failures;
/* What the running parse may still allocate. Two parses at once share it, or lift it early. */
static atomic_llong allowance = INT64_MAX;

unsigned pj_json_failures(void) {
    return failures;
}

static void *counted(void *block) {
    failures += block == NULL;
    return block;
}

static bool may_take(size_t size) {
    return atomic_fetch_sub(&allowance, (long long)size) >= (long long)size;
}

void *pj_json_malloc(size_t size) {
    return counted(may_take(size) ? malloc(size) : NULL);
}

void *pj_json_calloc(size_t count, size_t size) {
    return counted(may_take(count * size) ? calloc(count, size) : NULL);
}

void *pj_json_realloc(void *block, size_t size) {
    return counted(realloc(block, size));
}

char *pj_json_strdup(const char *string) {
    return counted(strdup(string));
}

static void add_place(pj_text *error, const char *path, const char *bytes, size_t offset) {
    size_t line = 1;
    size_t column = 1;
    for (size_t i = 0; i < offset; i++) {
        /* Editors count characters, not bytes. */
        column = bytes[i] == '\n' ? 1 : column + ((bytes[i] & 0xc0) != 0x80);
        line += bytes[i] == '\n';
    }
    pj_text_add_printable(error, path);
    pj_text_format(error, ":%zu:%zu: ", line, column);
}

static void add_cause(pj_text *error, enum json_tokener_error fault, const char *bytes,
                      size_t length, size_t offset) {
    size_t blanks = 0;
    while (blanks < length && bytes[blanks] != 0 && strchr(" \t\r\n", bytes[blanks]) != NULL) {
        blanks++;
    }
    if (blanks == length) {
        pj_text_add(error, "the file is empty; a manifest without entries is [] or {}");
    } else if (fault == json_tokener_continue) {
        pj_text_add(error, "the file ends before its JSON does");
    } else if (fault == json_tokener_error_depth) {
        pj_text_format(error, "nested deeper than the limit of %d levels", MAX_LEVELS);
    } else if (fault == json_tokener_error_parse_utf8_string ||
               fault == json_tokener_error_parse_eof || fault == json_tokener_success) {
        /* The last two mean that the tokener stopped at a zero byte. */
        pj_text_add(error, "not UTF-8 text; save the file as UTF-8");
    } else {
        pj_text_format(error, "not valid JSON: %s", json_tokener_error_desc(fault));
        if (offset < length && bytes[offset] != 0 && strchr("/]}", bytes[offset]) != NULL) {
            pj_text_add(error, "; JSON has no comments, and no comma before ] or }");
        }
    }
}

/*
 * In strict mode json-c 0.18 takes every byte above 127 for a control character. So runs of those
 * are parsed on their own, without it; outside a string they are an error in any mode.
 */
static json_object *parse_runs(json_tokener *tokener, const char *bytes, size_t length,
                               size_t *end) {
    json_object *root;
    size_t start = 0;
    do {
        bool is_ascii = start == length || (bytes[start] & 0x80) == 0;
        size_t stop = start;
        while (stop < length && ((bytes[stop] & 0x80) == 0) == is_ascii) {
            stop++;
        }
        json_tokener_set_flags(tokener,
                               JSON_TOKENER_VALIDATE_UTF8 | (is_ascii ? JSON_TOKENER_STRICT : 0));
        root = json_tokener_parse_ex(tokener, bytes + start, (int)(stop - start));
        *end = start + json_tokener_get_parse_end(tokener);
        start = stop;
    } while (start < length && json_tokener_get_error(tokener) == json_tokener_continue);
    return root;
}

bool pj_json_parse(const char *path, const char *bytes, size_t length, size_t max_memory,
                   json_object **root, pj_text *error) {
    if (length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0) {
        bytes += 3;
        length -= 3;
    }
    unsigned before = failures;
    enum json_tokener_error fault = json_tokener_success;
    size_t end = 0;
    *root = NULL;
    allowance = (long long)max_memory;
    json_tokener *tokener = json_tokener_new_ex(MAX_LEVELS);
    if (tokener != NULL) {
        /*
         * json-c copies the thread's locale, and glibc's copy of the global one overruns its buffer
         * while a starting JVM calls setlocale. The "C" locale is static.
         */
        locale_t outer = uselocale(newlocale(LC_ALL_MASK, "C", NULL));
        *root = parse_runs(tokener, bytes, length, &end);
        freelocale(uselocale(outer));
        fault = json_tokener_get_error(tokener);
        json_tokener_free(tokener);
    }
    bool is_too_large = atomic_exchange(&allowance, INT64_MAX) < 0;
    if (failures == before && fault == json_tokener_success && end == length) {
        return true;
    }
    json_object_put(*root);
    *root = NULL;
    add_place(error, path, bytes, end);
    if (is_too_large) {
        pj_text_format(error,
                       "needs more than the limit of %zu MiB of memory; split it into several "
                       "manifests",
                       max_memory >> 20);
    } else if (failures != before) {
        pj_text_add(error, "out of memory");
    } else {
        add_cause(error, fault, bytes, length, end);
    }
    return false;
}

json_object *pj_json_put(json_object *parent, const char *key, json_object *value) {
    if (parent != NULL && (key == NULL ? json_object_array_add(parent, value)
                                       : json_object_object_add(parent, key, value)) == 0) {
        return value;
    }
    json_object_put(value);
    return counted(NULL);
}

json_object *pj_json_string(const pj_text *text) {
    return text->failed ? counted(NULL)
                        : json_object_new_string_len(pj_text_string(text), (int)text->length);
}

bool pj_text_add_json(pj_text *text, json_object *root) {
    unsigned before = failures;
    const char *json = json_object_to_json_string_ext(
        root, JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE);
    if (json == NULL || failures != before) {
        return false;
    }
    pj_text_format(text, "%s\n", json);
    return !text->failed;
}
