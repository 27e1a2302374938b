#include "imports.h"

#include <link.h>
#include <search.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__
enum {
    CALL_SLOT = R_X86_64_JUMP_SLOT,
    ADDRESS_SLOT = R_X86_64_GLOB_DAT
};
#else
enum {
    CALL_SLOT = R_AARCH64_JUMP_SLOT,
    ADDRESS_SLOT = R_AARCH64_GLOB_DAT
};
#endif

typedef struct {
    const char *path;
    uintptr_t base;
    /* What its segments span. */
    uintptr_t start;
    uintptr_t end;
    const Elf64_Dyn *dynamic;
    /* The dynamic section's entries, by tag. */
    uintptr_t entries[DT_JMPREL + 1];
    /* The pages that the dynamic linker made read-only after relocation. */
    uintptr_t sealed_start;
    uintptr_t sealed_end;
} library;

typedef struct {
    const pj_redirections *wanted;
    /* The library to find: by the name under which another needs it, or else by an address. */
    const char *name;
    const void *address;
    /* The dynamic sections of those that are done, as a tree of tsearch. */
    void **done;
} search;

static uintptr_t page_of(uintptr_t address) {
    return address & ~((uintptr_t)getpagesize() - 1);
}

/* glibc relocates the dynamic section's addresses where it is writable; others never do. */
static const void *table(const library *in, int tag) {
    uintptr_t address = in->entries[tag];
    return (const void *)(address < in->base ? in->base + address : address);
}

static void store(const library *in, uintptr_t slot, void *value) {
    bool sealed = slot >= in->sealed_start && slot < in->sealed_end;
    void *page = (void *)page_of(slot);
    if (*(void **)slot == value || (sealed && mprotect(page, 1, PROT_READ | PROT_WRITE) != 0)) {
        return;
    }
    __atomic_store_n((void **)slot, value, __ATOMIC_RELAXED);
    if (sealed) {
        mprotect(page, 1, PROT_READ);
    }
}

static void rewrite(const library *in, int tag, int size_tag, const pj_redirections *wanted) {
    const Elf64_Rela *relocations = table(in, tag);
    const Elf64_Sym *symbols = table(in, DT_SYMTAB);
    const char *names = table(in, DT_STRTAB);
    for (size_t i = 0; i < in->entries[size_tag] / sizeof *relocations; i++) {
        Elf64_Xword info = relocations[i].r_info;
        const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(info)];
        if ((ELF64_R_TYPE(info) != CALL_SLOT && ELF64_R_TYPE(info) != ADDRESS_SLOT) ||
            symbol->st_shndx != SHN_UNDEF) {
            continue;
        }
        for (size_t k = 0; k < wanted->count; k++) {
            if (strcmp(names + symbol->st_name, wanted->redirections[k].symbol) == 0) {
                store(in, in->base + relocations[i].r_offset, wanted->redirections[k].replacement);
            }
        }
    }
}

static library describe(const struct dl_phdr_info *info) {
    library in = {.path = info->dlpi_name, .base = info->dlpi_addr, .start = UINTPTR_MAX};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t start = in.base + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            in.start = start < in.start ? start : in.start;
            in.end = start + segment->p_memsz;
        } else if (segment->p_type == PT_GNU_RELRO) {
            in.sealed_start = page_of(start);
            in.sealed_end = page_of(start + segment->p_memsz);
        } else if (segment->p_type == PT_DYNAMIC) {
            in.dynamic = (const void *)start;
        }
    }
    for (const Elf64_Dyn *entry = in.dynamic; entry != NULL && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag > 0 && entry->d_tag <= DT_JMPREL) {
            in.entries[entry->d_tag] = entry->d_un.d_ptr;
        }
    }
    return in;
}

static const char *text_at(const library *in, uintptr_t offset) {
    return (const char *)table(in, DT_STRTAB) + offset;
}

static bool holds(const library *in, const void *address) {
    return (uintptr_t)address >= in->start && (uintptr_t)address < in->end;
}

static bool is_named(const library *in, const char *name) {
    return strcmp(basename(in->path), basename(name)) == 0 ||
           (in->entries[DT_SONAME] != 0 && strcmp(text_at(in, in->entries[DT_SONAME]), name) == 0);
}

static int compare_addresses(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

/*
 * dl_iterate_phdr holds a recursive lock meanwhile. So no library is unloaded, and no two threads
 * change one page's protection, even from the copies of this code that other class loaders have.
 */
static int visit(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    search next = *(const search *)data;
    library in = describe(info);
    if (in.dynamic == NULL || !(next.name ? is_named(&in, next.name) : holds(&in, next.address))) {
        return 0;
    }
    if (holds(&in, next.wanted->exempt) || tfind(in.dynamic, next.done, compare_addresses)) {
        return 1;
    }
    rewrite(&in, DT_JMPREL, DT_PLTRELSZ, next.wanted);
    rewrite(&in, DT_RELA, DT_RELASZ, next.wanted);
    if (tsearch(in.dynamic, next.done, compare_addresses) == NULL) {
        return 1;
    }
    for (const Elf64_Dyn *entry = in.dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_NEEDED) {
            next.name = text_at(&in, entry->d_un.d_val);
            dl_iterate_phdr(visit, &next);
        }
    }
    return 1;
}

static void keep_key(void *key) {
    (void)key;
}

void pj_redirect_imports(const void *address, const pj_redirections *wanted) {
    void *done = NULL;
    dl_iterate_phdr(visit, &(search){.wanted = wanted, .address = address, .done = &done});
    tdestroy(done, keep_key);
}
