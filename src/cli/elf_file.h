/* An ELF shared library for any processor, read from its bytes and never run. */
#ifndef PJ_CLI_ELF_FILE_H
#define PJ_CLI_ELF_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A function that the library defines. One name can be there more than once. */
typedef struct {
    const char *name;
    /* Whether dlsym finds it. */
    bool is_exported;
} pj_elf_function;

/* A section that is loaded from the file. */
typedef struct {
    uint64_t address;
    const char *bytes;
    size_t size;
    bool is_code;
    /* For a section that can hold arrays of pointers, its words as after loading at address 0. */
    uint64_t *words;
    size_t word_count;
} pj_elf_section;

/* Start from {0}. */
typedef struct {
    pj_elf_function *functions;
    size_t function_count;
    /* Whether the names of the functions that it does not export are gone. */
    bool is_stripped;
    /* Sorted by address. */
    pj_elf_section *sections;
    size_t section_count;
} pj_elf_file;

/*
 * Returns NULL, or what is wrong with the file as a static string. Close `file` in either case, and
 * keep the bytes until then.
 */
const char *pj_elf_read(pj_elf_file *file, const char *bytes, size_t size);
void pj_elf_close(pj_elf_file *file);

/* These take one of a section's words. The string is NULL unless it fits a class file. */
const char *pj_elf_string_at(const pj_elf_file *file, uint64_t address);
bool pj_elf_is_function_at(const pj_elf_file *file, uint64_t address);

#endif
