#include "cli/library.h"

#include "cli/fail.h"
#include "support/descriptors.h"

#include <prejni/natives.h>

#include <stdlib.h>
#include <string.h>

struct pj_library_string {
    const char *end;
    size_t length;
};

static bool is_jni_name(const char *name, size_t length) {
    return (length > strlen("Java_") && strncmp(name, "Java_", strlen("Java_")) == 0) ||
           (length == strlen("JNI_OnLoad") && strncmp(name, "JNI_OnLoad", length) == 0);
}

/* A C++ name is _Z, an L if it is static, an N if it has a scope, and each part after its length.
 */
static const char *find_mangled_jni_name(const char *spelling, size_t *length) {
    const char *rest = spelling + strlen("_Z");
    for (rest += strspn(rest, "LN"); *rest >= '1' && *rest <= '9'; rest += *length) {
        char *part;
        *length = strtoul(rest, &part, 10);
        rest = part;
        if (strnlen(rest, *length) < *length) {
            break;
        }
        if (is_jni_name(rest, *length)) {
            return rest;
        }
    }
    return NULL;
}

static void add_symbol(pj_library *library, const pj_elf_function *function) {
    bool is_mangled = strncmp(function->name, "_Z", strlen("_Z")) == 0;
    size_t length = is_mangled ? 0 : strnlen(function->name, UINT16_MAX);
    const char *name = is_mangled ? find_mangled_jni_name(function->name, &length) : function->name;
    if (name != NULL && is_jni_name(name, length)) {
        pj_symbol_state plain = function->is_exported ? PJ_SYMBOL_EXPORTED : PJ_SYMBOL_HIDDEN;
        char *copy = strndup(name, length);
        pj_need_memory(copy != NULL);
        library->symbols =
            pj_grow(library->symbols, library->symbol_count, sizeof *library->symbols);
        library->symbols[library->symbol_count++] =
            (pj_jni_symbol){copy, is_mangled ? PJ_SYMBOL_MANGLED : plain, function->name, false};
    }
}

static int compare_with_symbol(const void *name, const void *symbol) {
    return strcmp(name, ((const pj_jni_symbol *)symbol)->name);
}

static int by_name_then_state(const void *left, const void *right) {
    const pj_jni_symbol *a = left;
    const pj_jni_symbol *b = right;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : (int)a->state - (int)b->state;
}

static void read_symbols(pj_library *library) {
    for (size_t i = 0; i < library->file.function_count; i++) {
        add_symbol(library, &library->file.functions[i]);
    }
    pj_jni_symbol *symbols = library->symbols;
    if (symbols == NULL) {
        return;
    }
    qsort(symbols, library->symbol_count, sizeof *symbols, by_name_then_state);
    size_t kept = 1;
    for (size_t i = 1; i < library->symbol_count; i++) {
        if (strcmp(symbols[kept - 1].name, symbols[i].name) == 0) {
            free(symbols[i].name);
        } else {
            symbols[kept++] = symbols[i];
        }
    }
    library->symbol_count = kept;
}

static void add_native_row(pj_library *library, pj_native_row row) {
    library->rows = pj_grow(library->rows, library->row_count, sizeof *library->rows);
    library->rows[library->row_count++] = row;
}

/* The layout is that of prejni_native's text. */
static void read_prejni_rows(pj_library *library, const pj_elf_section *section) {
    const size_t mark_length = strlen(PREJNI_NATIVE_MARK_);
    const char *end = section->bytes + section->size;
    for (const char *at = section->bytes;
         (at = memmem(at, (size_t)(end - at), PREJNI_NATIVE_MARK_, mark_length)) != NULL;) {
        at += mark_length;
        if (end - at < 2 || (at[0] != 'i' && at[0] != 's') || (at[1] != '!' && at[1] != '?')) {
            continue;
        }
        pj_native_row row = {.is_static = at[0] == 's', .is_optional = at[1] == '?'};
        at += 2;
        const char **parts[] = {&row.class_name, &row.name, &row.descriptor};
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
            *parts[i] = at;
            if ((at = memchr(at, '\0', (size_t)(end - at))) == NULL) {
                return;
            }
            at++;
        }
        add_native_row(library, row);
    }
}

/* A JNINativeMethod is a pointer to a name, one to a method's descriptor and one to a function. */
static void read_plain_rows(pj_library *library, const pj_elf_section *section) {
    const pj_elf_file *file = &library->file;
    for (size_t i = 0; i + 2 < section->word_count; i++) {
        if (!pj_elf_is_function_at(file, section->words[i + 2]) ||
            pj_elf_is_function_at(file, section->words[i + 1])) {
            continue;
        }
        const char *descriptor = pj_elf_string_at(file, section->words[i + 1]);
        const char *name = pj_elf_string_at(file, section->words[i]);
        if (descriptor != NULL && pj_is_method(descriptor) && pj_last_type(descriptor) != NULL &&
            name != NULL && *name != '\0' && name[strcspn(name, ".;[/<>")] == '\0') {
            add_native_row(library, (pj_native_row){.name = name, .descriptor = descriptor});
        }
    }
}

const char *pj_library_read(pj_library *library, const char *bytes, size_t size) {
    const char *cause = pj_elf_read(&library->file, bytes, size);
    if (cause == NULL) {
        read_symbols(library);
        for (size_t i = 0; i < library->file.section_count; i++) {
            read_prejni_rows(library, &library->file.sections[i]);
            read_plain_rows(library, &library->file.sections[i]);
        }
    }
    return cause;
}

void pj_library_close(pj_library *library) {
    for (size_t i = 0; i < library->symbol_count; i++) {
        free(library->symbols[i].name);
    }
    free(library->symbols);
    free(library->rows);
    free(library->strings);
    pj_elf_close(&library->file);
}

pj_jni_symbol *pj_library_symbol(const pj_library *library, const char *name) {
    return library->symbols == NULL ? NULL
                                    : bsearch(name, library->symbols, library->symbol_count,
                                              sizeof *library->symbols, compare_with_symbol);
}

/* 0 if `string` ends in `ending`. */
static int compare_with_ending(const void *ending, const void *string) {
    const struct pj_library_string *a = ending;
    const struct pj_library_string *b = string;
    for (size_t i = 1; i <= a->length; i++) {
        int order = i > b->length ? 1 : (unsigned char)*(a->end - i) - (unsigned char)*(b->end - i);
        if (order != 0) {
            return order;
        }
    }
    return 0;
}

static int from_the_end(const void *left, const void *right) {
    const struct pj_library_string *a = left;
    const struct pj_library_string *b = right;
    int order = compare_with_ending(a, b);
    return order != 0 ? order : -(a->length < b->length);
}

static void add_strings(pj_library *library, const pj_elf_section *section) {
    size_t length = 0;
    for (const char *at = section->bytes; at < section->bytes + section->size; at++) {
        if (*at == '\0' && length != 0) {
            library->strings =
                pj_grow(library->strings, library->string_count, sizeof *library->strings);
            library->strings[library->string_count++] = (struct pj_library_string){at, length};
        }
        length = (unsigned char)*at < ' ' ? 0 : length + 1;
    }
}

bool pj_library_has_string(pj_library *library, const char *text, size_t length) {
    if (!library->has_sorted_strings) {
        library->has_sorted_strings = true;
        for (size_t i = 0; i < library->file.section_count; i++) {
            if (!library->file.sections[i].is_code) {
                add_strings(library, &library->file.sections[i]);
            }
        }
        if (library->strings != NULL) {
            qsort(library->strings, library->string_count, sizeof *library->strings, from_the_end);
        }
    }
    return library->strings != NULL &&
           bsearch(&(struct pj_library_string){text + length, length}, library->strings,
                   library->string_count, sizeof *library->strings, compare_with_ending) != NULL;
}
