/*
 * The queue behind queued dispatch: any thread puts, one takes, and records come out in the order
 * they went in. It grows up to a limit, so a producer never waits for room.
 */
#ifndef PJ_CORE_CALLBACK_RING_H
#define PJ_CORE_CALLBACK_RING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    /* So many can wait without any allocation. */
    PJ_RING_RECORDS = 16384,
    /* So many can wait at all, give or take the rest of a segment: 128 MiB. */
    PJ_RING_MOST_RECORDS = 4 * 1024 * 1024,
    /* Fills the place of a record that was refused too late. No callback has this token. */
    PJ_RING_NO_TOKEN = 1
};

/* Dispatcher.java reads these as four longs. The token is never 0. */
typedef struct {
    int64_t token;
    int64_t words[3];
} pj_record;

typedef struct pj_ring pj_ring;

/* Whoever sets `refusing`, and then reads the tail, counts every put that succeeds. */
pj_ring *pj_ring_new(const atomic_bool *refusing);
void pj_ring_free(pj_ring *ring);

/* False if the ring is refusing, or is full and cannot grow. */
bool pj_ring_put(pj_ring *ring, int64_t token, int64_t first, int64_t second, int64_t third);

/* Takes up to `most`, sleeping until there is one. Returns 0 once it is closed and empty. */
size_t pj_ring_take(pj_ring *ring, pj_record *records, size_t most);

/* Called after the last put has returned. */
void pj_ring_close(pj_ring *ring);

/* How many records have gone in. */
uint64_t pj_ring_count(pj_ring *ring);

/* For ExitHook.java: the address of a word that holds that count above two flag bits. */
void *pj_ring_tail(pj_ring *ring);

#endif
