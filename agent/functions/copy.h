/* Copying between the heap and native memory, where most copies are too short for a call to pay. */
#ifndef PJ_AGENT_FUNCTIONS_COPY_H
#define PJ_AGENT_FUNCTIONS_COPY_H

#include "hotspot/layout.h"

#include <string.h>

enum {
    PJ_SHORT_COPY = 64
};

/* The first and the last `piece` bytes, which may overlap. Both are read before either is written.
 */
#define PJ_COPY_ENDS(piece)                                                                        \
    do {                                                                                           \
        char first[piece];                                                                         \
        char last[piece];                                                                          \
        memcpy(first, from, piece);                                                                \
        memcpy(last, (const char *)from + size - (piece), piece);                                  \
        memcpy(to, first, piece);                                                                  \
        memcpy((char *)to + size - (piece), last, piece);                                          \
    } while (false)

/* Like memmove, for at most PJ_SHORT_COPY bytes. It splits no element, as the VM's copies do not.
 */
PJ_INLINE void pj_copy_short(void *to, const void *from, size_t size) {
    if (size >= 16) {
        if (size > 32) {
            PJ_COPY_ENDS(32);
        } else {
            PJ_COPY_ENDS(16);
        }
    } else if (size >= 8) {
        PJ_COPY_ENDS(8);
    } else if (size >= 4) {
        PJ_COPY_ENDS(4);
    } else if (size >= 2) {
        PJ_COPY_ENDS(2);
    } else if (size == 1) {
        *(char *)to = *(const char *)from;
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
