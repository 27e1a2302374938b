#include "imports.h"

#include <dlfcn.h>
#include <link.h>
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
    const char *prefix;
    const char *symbol;
    void *replacement;
} redirection;

typedef struct {
    uintptr_t base;
    /* The dynamic section's entries, by tag. */
    uintptr_t entries[DT_JMPREL + 1];
    /* The pages that the dynamic linker made read-only after relocation. */
    uintptr_t sealed_start;
    uintptr_t sealed_end;
} library;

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

static void rewrite(const library *in, int tag, int size_tag, const redirection *wanted) {
    const Elf64_Rela *relocations = table(in, tag);
    const Elf64_Sym *symbols = table(in, DT_SYMTAB);
    const char *names = table(in, DT_STRTAB);
    for (size_t i = 0; i < in->entries[size_tag] / sizeof *relocations; i++) {
        Elf64_Xword info = relocations[i].r_info;
        if ((ELF64_R_TYPE(info) == CALL_SLOT || ELF64_R_TYPE(info) == ADDRESS_SLOT) &&
            strcmp(names + symbols[ELF64_R_SYM(info)].st_name, wanted->symbol) == 0) {
            store(in, in->base + relocations[i].r_offset, wanted->replacement);
        }
    }
}

static int visit(struct dl_phdr_info *info, size_t size, void *data) {
    (void)size;
    const redirection *wanted = data;
    if (strncmp(basename(info->dlpi_name), wanted->prefix, strlen(wanted->prefix)) != 0) {
        return 0;
    }
    library in = {.base = info->dlpi_addr};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t start = in.base + segment->p_vaddr;
        if (segment->p_type == PT_GNU_RELRO) {
            in.sealed_start = page_of(start);
            in.sealed_end = page_of(start + segment->p_memsz);
        } else if (segment->p_type == PT_DYNAMIC) {
            for (const Elf64_Dyn *entry = (const void *)start; entry->d_tag != DT_NULL; entry++) {
                if (entry->d_tag > 0 && entry->d_tag <= DT_JMPREL) {
                    in.entries[entry->d_tag] = entry->d_un.d_ptr;
                }
            }
        }
    }
    rewrite(&in, DT_JMPREL, DT_PLTRELSZ, wanted);
    rewrite(&in, DT_RELA, DT_RELASZ, wanted);
    return 0;
}

void pj_redirect_import(const char *prefix, const char *symbol, void *replacement) {
    /*
     * A library is listed before it is relocated. dladdr takes the lock that another thread's
     * dlopen holds, so a load that is under way ends first.
     */
    Dl_info unused;
    dladdr(replacement, &unused);
    redirection wanted = {prefix, symbol, replacement};
    dl_iterate_phdr(visit, &wanted);
}
