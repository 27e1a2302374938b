/* The format is that of the System V ABI. No library reads it here: libelf's licence would bind all
 * who pass the command on. */
#include "cli/elf_file.h"

#include "cli/fail.h"

#include <elf.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Stands for the address of a function in another library. */
#define IMPORTED_FUNCTION UINT64_MAX
/* In a symbol's version: only a caller that asks for this version gets the symbol. */
#define HIDDEN_VERSION 0x8000

#define DAMAGED "it is a damaged or truncated ELF file"
#define ONLY_ELF "; only ELF libraries can be read, so name the build for Linux"

static const char *other_format(const char *bytes, size_t size) {
    static const struct {
        const char *start;
        const char *cause;
    } formats[] = {
        {ELFMAG, DAMAGED},
        {"MZ", "it is a Windows DLL" ONLY_ELF},
        {"\xce\xfa\xed\xfe", "it is a Mach-O file" ONLY_ELF},
        {"\xcf\xfa\xed\xfe", "it is a Mach-O file" ONLY_ELF},
        {"\xca\xfe\xba\xbe", "it is a universal Mach-O file or a class file" ONLY_ELF},
        {"\x01\xdf", "it is an XCOFF file" ONLY_ELF},
        {"\x01\xf7", "it is an XCOFF file" ONLY_ELF},
        {"!<arch>", "it is a static archive; name the shared library"},
        {"PK\3\4", "it is a jar or zip file; unzip the library and name that"},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        size_t length = strlen(formats[i].start);
        if (size >= length && memcmp(bytes, formats[i].start, length) == 0) {
            return formats[i].cause;
        }
    }
    return size == 0 ? "it is empty" : "it is not an ELF shared library";
}

/* A section's header, with its bytes. */
typedef struct {
    uint64_t name;
    uint64_t type;
    uint64_t flags;
    uint64_t address;
    uint64_t link;
    const char *bytes;
    size_t size;
} section_header;

typedef struct {
    pj_elf_file *file;
    bool is_64_bit;
    bool is_big_endian;
    uint64_t machine;
    section_header *headers;
    size_t header_count;
} elf_reader;

static uint64_t read_unsigned(const elf_reader *in, const char *bytes, size_t length) {
    uint64_t number = 0;
    for (size_t i = 0; i < length; i++) {
        number = number << CHAR_BIT | (unsigned char)bytes[in->is_big_endian ? i : length - 1 - i];
    }
    return number;
}

/* `type` is one of elf.h's, without its Elf32_ or Elf64_. The caller has checked that it fits. */
#define SIZE_OF(in, type) ((in)->is_64_bit ? sizeof(Elf64_##type) : sizeof(Elf32_##type))
#define MEMBER_OF(in, bytes, type, member)                                                         \
    read_unsigned(in, (bytes) + offsetof(type, member), sizeof(((type *)NULL)->member))
#define FIELD(in, bytes, type, member)                                                             \
    ((in)->is_64_bit ? MEMBER_OF(in, bytes, Elf64_##type, member)                                  \
                     : MEMBER_OF(in, bytes, Elf32_##type, member))

static bool read_section_headers(elf_reader *in, const char *bytes, size_t size) {
    uint64_t start = FIELD(in, bytes, Ehdr, e_shoff);
    size_t count = (size_t)FIELD(in, bytes, Ehdr, e_shnum);
    if (FIELD(in, bytes, Ehdr, e_shentsize) != SIZE_OF(in, Shdr) || start > size ||
        count > (size - start) / SIZE_OF(in, Shdr)) {
        return false;
    }
    /* Sections do not overlap, so reading all of them costs no more than the file's size. */
    size_t unread = size;
    for (size_t i = 0; i < count; i++) {
        const char *entry = bytes + start + i * SIZE_OF(in, Shdr);
        uint64_t type = FIELD(in, entry, Shdr, sh_type);
        bool is_in_file = type != SHT_NOBITS && type != SHT_NULL;
        uint64_t offset = is_in_file ? FIELD(in, entry, Shdr, sh_offset) : 0;
        uint64_t length = is_in_file ? FIELD(in, entry, Shdr, sh_size) : 0;
        if (offset > size || length > size - offset || length > unread) {
            return false;
        }
        unread -= (size_t)length;
        in->headers = pj_grow(in->headers, in->header_count, sizeof *in->headers);
        in->headers[in->header_count++] = (section_header){FIELD(in, entry, Shdr, sh_name),
                                                           type,
                                                           FIELD(in, entry, Shdr, sh_flags),
                                                           FIELD(in, entry, Shdr, sh_addr),
                                                           FIELD(in, entry, Shdr, sh_link),
                                                           bytes + offset,
                                                           (size_t)length};
    }
    return true;
}

/* An empty one if there is none. */
static section_header first_section(const elf_reader *in, uint64_t type) {
    for (size_t i = 0; i < in->header_count; i++) {
        if (in->headers[i].type == type) {
            return in->headers[i];
        }
    }
    return (section_header){0};
}

/* NULL if the file is damaged. */
static const char *name_in(const elf_reader *in, uint64_t section, uint64_t offset) {
    const section_header *names = section < in->header_count ? &in->headers[section] : NULL;
    return names != NULL && offset < names->size && names->bytes[names->size - 1] == '\0'
               ? names->bytes + offset
               : NULL;
}

static bool read_functions(const elf_reader *in, uint64_t type) {
    pj_elf_file *file = in->file;
    section_header symbols = first_section(in, type);
    section_header versions = first_section(in, SHT_GNU_versym);
    for (size_t i = 0; i < symbols.size / SIZE_OF(in, Sym); i++) {
        const char *symbol = symbols.bytes + i * SIZE_OF(in, Sym);
        const char *name = name_in(in, symbols.link, FIELD(in, symbol, Sym, st_name));
        if (name == NULL) {
            return false;
        }
        /* A function in assembly may have no type. */
        uint64_t kind = ELF64_ST_TYPE(FIELD(in, symbol, Sym, st_info));
        if (FIELD(in, symbol, Sym, st_shndx) == SHN_UNDEF ||
            (kind != STT_FUNC && kind != STT_GNU_IFUNC && kind != STT_NOTYPE)) {
            continue;
        }
        uint64_t version = i < versions.size / 2 ? read_unsigned(in, versions.bytes + 2 * i, 2) : 0;
        bool is_local = ELF64_ST_BIND(FIELD(in, symbol, Sym, st_info)) == STB_LOCAL;
        uint64_t visibility = ELF64_ST_VISIBILITY(FIELD(in, symbol, Sym, st_other));
        file->is_stripped &= !(type == SHT_SYMTAB && is_local && kind == STT_FUNC);
        file->functions = pj_grow(file->functions, file->function_count, sizeof *file->functions);
        file->functions[file->function_count++] = (pj_elf_function){
            name, type == SHT_DYNSYM && !is_local && (version & HIDDEN_VERSION) == 0 &&
                      (visibility == STV_DEFAULT || visibility == STV_PROTECTED)};
    }
    return true;
}

static void read_words(const elf_reader *in, pj_elf_section *section) {
    size_t size = SIZE_OF(in, Addr);
    section->word_count = section->size / size;
    section->words = pj_new_array(section->word_count, sizeof *section->words);
    for (size_t i = 0; i < section->word_count; i++) {
        section->words[i] = read_unsigned(in, section->bytes + i * size, size);
    }
}

static int by_address(const void *left, const void *right) {
    const pj_elf_section *a = left;
    const pj_elf_section *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static bool read_loaded_sections(const elf_reader *in, uint64_t names) {
    pj_elf_file *file = in->file;
    for (size_t i = 0; i < in->header_count; i++) {
        const section_header *header = &in->headers[i];
        if (header->type != SHT_PROGBITS || (header->flags & SHF_ALLOC) == 0 || header->size == 0) {
            continue;
        }
        const char *name = name_in(in, names, header->name);
        if (name == NULL) {
            return false;
        }
        /* On big-endian POWER, a pointer to a function points into .opd. */
        pj_elf_section section = {header->address, header->bytes, header->size,
                                  .is_code = (header->flags & SHF_EXECINSTR) != 0 ||
                                             strcmp(name, ".opd") == 0};
        /* The linker's own tables hold pointers in an order that means nothing. */
        if (!section.is_code && (header->flags & SHF_WRITE) != 0 &&
            strncmp(name, ".got", strlen(".got")) != 0 && strcmp(name, ".toc") != 0) {
            read_words(in, &section);
        }
        file->sections = pj_grow(file->sections, file->section_count, sizeof *file->sections);
        file->sections[file->section_count++] = section;
    }
    if (file->section_count > 1) {
        qsort(file->sections, file->section_count, sizeof *file->sections, by_address);
    }
    return true;
}

static int compare_with_section(const void *key, const void *element) {
    uint64_t address = *(const uint64_t *)key;
    const pj_elf_section *section = element;
    return address < section->address ? -1 : address - section->address >= section->size;
}

static pj_elf_section *section_at(const pj_elf_file *file, uint64_t address) {
    return file->section_count == 0 ? NULL
                                    : bsearch(&address, file->sections, file->section_count,
                                              sizeof *file->sections, compare_with_section);
}

static uint64_t symbol_of_relocation(const elf_reader *in, const char *relocation) {
    if (in->is_64_bit && in->machine == EM_MIPS) {
        return read_unsigned(in, relocation + offsetof(Elf64_Rel, r_info), sizeof(Elf64_Word));
    }
    uint64_t info = FIELD(in, relocation, Rel, r_info);
    return in->is_64_bit ? ELF64_R_SYM(info) : ELF32_R_SYM(info);
}

/*
 * On every processor, a pointer in data becomes a symbol's address, if there is one, plus an
 * addend. So a relocation's type is of no concern, and those of SHT_RELR, with neither, change
 * nothing.
 */
static void relocate(const elf_reader *in, const section_header *symbols, const char *relocation,
                     bool has_addend) {
    uint64_t address = FIELD(in, relocation, Rel, r_offset);
    uint64_t number = symbol_of_relocation(in, relocation);
    pj_elf_section *section = section_at(in->file, address);
    uint64_t index = section == NULL ? 0 : (address - section->address) / SIZE_OF(in, Addr);
    if (section == NULL || index >= section->word_count ||
        number >= symbols->size / SIZE_OF(in, Sym)) {
        return;
    }
    const char *symbol = symbols->bytes + number * SIZE_OF(in, Sym);
    uint64_t *word = &section->words[index];
    if (number != STN_UNDEF && FIELD(in, symbol, Sym, st_shndx) == SHN_UNDEF) {
        *word =
            ELF64_ST_TYPE(FIELD(in, symbol, Sym, st_info)) == STT_OBJECT ? 0 : IMPORTED_FUNCTION;
    } else {
        *word = FIELD(in, symbol, Sym, st_value) +
                (has_addend ? FIELD(in, relocation, Rela, r_addend) : *word);
    }
}

static void apply_relocations(const elf_reader *in) {
    section_header symbols = first_section(in, SHT_DYNSYM);
    for (size_t i = 0; i < in->header_count; i++) {
        const section_header *table = &in->headers[i];
        bool has_addends = table->type == SHT_RELA;
        size_t step = has_addends ? SIZE_OF(in, Rela) : SIZE_OF(in, Rel);
        if ((has_addends || table->type == SHT_REL) && (table->flags & SHF_ALLOC) != 0) {
            for (size_t at = 0; table->size - at >= step; at += step) {
                relocate(in, &symbols, table->bytes + at, has_addends);
            }
        }
    }
}

static const char *read_shared_library(elf_reader *in, const char *bytes, size_t size) {
    in->machine = FIELD(in, bytes, Ehdr, e_machine);
    if (FIELD(in, bytes, Ehdr, e_type) != ET_DYN) {
        return "it is an object file or a program; name the shared library";
    }
    if (FIELD(in, bytes, Ehdr, e_shnum) == 0) {
        return "its section headers were removed, as sstrip does; check it before that step";
    }
    in->file->is_stripped = true;
    if (!read_section_headers(in, bytes, size) ||
        !read_loaded_sections(in, FIELD(in, bytes, Ehdr, e_shstrndx)) ||
        !read_functions(in, SHT_DYNSYM) || !read_functions(in, SHT_SYMTAB)) {
        return DAMAGED;
    }
    if (first_section(in, SHT_DYNSYM).size == 0) {
        return "it has no dynamic symbols; name the library, not its debug file";
    }
    apply_relocations(in);
    return NULL;
}

const char *pj_elf_read(pj_elf_file *file, const char *bytes, size_t size) {
    if (size < sizeof(Elf64_Ehdr) || memcmp(bytes, ELFMAG, SELFMAG) != 0) {
        return other_format(bytes, size);
    }
    elf_reader in = {file, .is_64_bit = bytes[EI_CLASS] == ELFCLASS64,
                     .is_big_endian = bytes[EI_DATA] == ELFDATA2MSB};
    if ((!in.is_64_bit && bytes[EI_CLASS] != ELFCLASS32) ||
        (!in.is_big_endian && bytes[EI_DATA] != ELFDATA2LSB)) {
        return DAMAGED;
    }
    const char *cause = read_shared_library(&in, bytes, size);
    free(in.headers);
    return cause;
}

void pj_elf_close(pj_elf_file *file) {
    for (size_t i = 0; i < file->section_count; i++) {
        free(file->sections[i].words);
    }
    free(file->sections);
    free(file->functions);
}

const char *pj_elf_string_at(const pj_elf_file *file, uint64_t address) {
    const pj_elf_section *section = section_at(file, address);
    if (section == NULL) {
        return NULL;
    }
    const char *string = section->bytes + (address - section->address);
    size_t room = (size_t)(section->bytes + section->size - string);
    return memchr(string, '\0', room <= UINT16_MAX ? room : UINT16_MAX + 1) == NULL ? NULL : string;
}

bool pj_elf_is_function_at(const pj_elf_file *file, uint64_t address) {
    const pj_elf_section *section = section_at(file, address);
    return address == IMPORTED_FUNCTION || (section != NULL && section->is_code);
}
