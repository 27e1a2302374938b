/* The rows that handles index, shared by all the tables of this copy of the library. */
#ifndef PJ_CORE_ACCESS_ROWS_H
#define PJ_CORE_ACCESS_ROWS_H

#include <prejni/handles.h>

enum {
    PJ_MOST_ROWS = (1 << 22) - 1
};

/* Sets each of `handles` to the bits of a new, zeroed row; or takes none and returns false. */
bool pj_rows_take(uint64_t *handles, size_t count);
void pj_rows_give_back(const uint64_t *handles, size_t count);

/* Whether the row has `extra.holder`. */
static inline bool pj_has_holder(uint64_t bits) {
    return (bits & PREJNI_STATIC_BIT) != 0 && (bits & PREJNI_DIRECT_BIT) != 0;
}

/* Opens the fast paths to a finished handle whose row has all else. Threads may repeat it. */
void pj_row_store_id(uint64_t bits, void *id);

#endif
