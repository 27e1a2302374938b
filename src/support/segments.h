/* For the callbacks of dl_iterate_phdr. Linux only. */
#ifndef PJ_SUPPORT_SEGMENTS_H
#define PJ_SUPPORT_SEGMENTS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uintptr_t start;
    uintptr_t size;
} pj_address_range;

/* A callback that widens a pj_address_range to the segment that has its start. */
static inline int pj_find_segment(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    pj_address_range *range = context;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && range->start - start < segment->p_memsz) {
            *range = (pj_address_range){start, segment->p_memsz};
            return 1;
        }
    }
    return 0;
}

/* Whether the address is in one of the loaded object's segments. */
static inline bool pj_is_in_segments(struct dl_phdr_info *object, uintptr_t address) {
    pj_address_range range = {address, 0};
    return pj_find_segment(object, sizeof *object, &range) != 0;
}

#endif
