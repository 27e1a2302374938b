/* Copying between the heap and native memory, where most copies are too short for a call to pay. */
#ifndef PJ_AGENT_FUNCTIONS_COPY_H
#define PJ_AGENT_FUNCTIONS_COPY_H

#include "hotspot/layout.h"

#include <string.h>

enum {
    PJ_SHORT_COPY = 64
};

typedef struct {
    uint64_t words __attribute__((vector_size(16)));
} pj_16_bytes;

/* Copies the first and the last piece of this type, which may overlap. It reads both first. */
#define PJ_COPY_ENDS(piece)                                                                        \
    do {                                                                                           \
        piece first;                                                                               \
        piece last;                                                                                \
        memcpy(&first, source, sizeof first);                                                      \
        memcpy(&last, source + size - sizeof last, sizeof last);                                   \
        memcpy(target, &first, sizeof first);                                                      \
        memcpy(target + size - sizeof last, &last, sizeof last);                                   \
    } while (false)

/* Like memmove, up to PJ_SHORT_COPY bytes. It splits no element, as the VM's copies do not. */
PJ_INLINE void pj_copy_short(void *to, const void *from, size_t size) {
    char *target = to;
    const char *source = from;
    if (size > 32) {
        pj_16_bytes second;
        pj_16_bytes third;
        memcpy(&second, source + 16, 16);
        memcpy(&third, source + size - 32, 16);
        PJ_COPY_ENDS(pj_16_bytes);
        memcpy(target + 16, &second, 16);
        memcpy(target + size - 32, &third, 16);
    } else if (size >= 16) {
        PJ_COPY_ENDS(pj_16_bytes);
    } else if (size >= 8) {
        PJ_COPY_ENDS(uint64_t);
    } else if (size >= 4) {
        PJ_COPY_ENDS(uint32_t);
    } else if (size >= 2) {
        PJ_COPY_ENDS(uint16_t);
    } else if (size == 1) {
        *target = *source;
    }
}

PJ_INLINE void pj_copy(void *to, const void *from, size_t size) {
    if (size <= PJ_SHORT_COPY) {
        pj_copy_short(to, from, size);
    } else {
        memmove(to, from, size);
    }
}

#endif
