/* What a JNI library's file shows of the native methods that it implements. */
#ifndef PJ_CLI_LIBRARY_H
#define PJ_CLI_LIBRARY_H

#include "cli/elf_file.h"

/* Of several symbols with one name, the first of these counts. */
typedef enum {
    PJ_SYMBOL_EXPORTED,
    PJ_SYMBOL_HIDDEN,
    /* A C++ function that lacks extern "C". */
    PJ_SYMBOL_MANGLED
} pj_symbol_state;

/* JNI_OnLoad, or a function whose name starts with Java_. */
typedef struct {
    char *name;
    pj_symbol_state state;
    /* As the file has it. */
    const char *spelling;
    /* For the caller: whether a native method is linked to it. */
    bool is_used;
} pj_jni_symbol;

/* A prejni_native, or a JNINativeMethod in a static array. */
typedef struct {
    /* NULL for a JNINativeMethod, which does not give these first three. */
    const char *class_name;
    bool is_static;
    bool is_optional;
    const char *name;
    const char *descriptor;
} pj_native_row;

/* Start from {0}. */
typedef struct {
    pj_elf_file file;
    /* Sorted by name, each once. */
    pj_jni_symbol *symbols;
    size_t symbol_count;
    /* In the order of the file, with repeats. */
    pj_native_row *rows;
    size_t row_count;
    /* Its strings, sorted from their last bytes back; made by the first search. */
    struct pj_library_string *strings;
    size_t string_count;
    bool has_sorted_strings;
} pj_library;

/* As pj_elf_read and pj_elf_close. */
const char *pj_library_read(pj_library *library, const char *bytes, size_t size);
void pj_library_close(pj_library *library);

pj_jni_symbol *pj_library_symbol(const pj_library *library, const char *name);

/* Whether a string in its data ends so. Linkers store a string as the end of a longer one. */
bool pj_library_has_string(pj_library *library, const char *text, size_t length);

#endif
