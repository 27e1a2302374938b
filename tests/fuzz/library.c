/* ELF files, as "prejni check --library" reads them. What it finds lies inside the file. */
#include "cli/library.h"
#include "fuzz.h"

static void require_inside(const char *string, const uint8_t *data, size_t size) {
    const char *start = (const char *)data;
    REQUIRE(string >= start && string + strlen(string) < start + size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pj_library library = {0};
    if (pj_library_read(&library, (const char *)data, size) == NULL) {
        for (size_t i = 0; i < library.symbol_count; i++) {
            const pj_jni_symbol *symbol = &library.symbols[i];
            require_inside(symbol->spelling, data, size);
            REQUIRE(strstr(symbol->spelling, symbol->name) != NULL);
            REQUIRE(pj_library_symbol(&library, symbol->name) == symbol);
        }
        for (size_t i = 0; i < library.row_count; i++) {
            require_inside(library.rows[i].name, data, size);
            require_inside(library.rows[i].descriptor, data, size);
        }
        /* The sorted strings have what a plain search finds. */
        static const char ending[] = ")V";
        bool has_it = false;
        for (size_t i = 0; i < library.file.section_count; i++) {
            const pj_elf_section *section = &library.file.sections[i];
            has_it |= !section->is_code &&
                      memmem(section->bytes, section->size, ending, sizeof ending) != NULL;
        }
        REQUIRE(pj_library_has_string(&library, ending, strlen(ending)) == has_it);
    }
    pj_library_close(&library);
    return 0;
}
