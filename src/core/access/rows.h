/* The rows that handles index, shared by all the tables of this copy of the library. */
#ifndef PJ_CORE_ACCESS_ROWS_H
#define PJ_CORE_ACCESS_ROWS_H

#include <prejni/handles.h>

enum {
    PJ_MOST_ROWS = (1 << 22) - 1
};

/* Sets each of `handles` to the bits of a new, zeroed row; or takes none and returns false. */
bool pj_rows_take(uint64_t *handles, size_t count);
/* Called with the finished handles, before anyone else sees them. */
void pj_rows_publish(const uint64_t *handles, size_t count);
void pj_rows_give_back(const uint64_t *handles, size_t count);

#endif
