/*
 * The queue behind queued dispatch: any thread puts, one takes, and records come out in the order
 * they went in. A full ring grows, so a producer neither waits for room nor loses.
 */
#ifndef PJ_CORE_RING_H
#define PJ_CORE_RING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* So many can wait without any allocation. */
    PJ_RING_RECORDS = 16384
};

/* Dispatcher.java reads these as four longs. The token is never 0. */
typedef struct {
    int64_t token;
    int64_t words[3];
} pj_record;

typedef struct pj_ring pj_ring;

pj_ring *pj_ring_new(void);
void pj_ring_free(pj_ring *ring);

/* False only if the ring is full and there is no memory for it to grow. */
bool pj_ring_put(pj_ring *ring, int64_t token, int64_t first, int64_t second, int64_t third);

/* Takes up to `most`, sleeping until there is one. Returns 0 once it is closed and empty. */
size_t pj_ring_take(pj_ring *ring, pj_record *records, size_t most);

/* Called after the last put has returned. */
void pj_ring_close(pj_ring *ring);

#endif
