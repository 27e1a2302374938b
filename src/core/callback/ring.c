#include "core/callback/ring.h"

#include "core/os/os.h"
#include "core/os/semaphores.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

/*
 * Records lie in a chain of segments. The consumer hands each used one back, so that in a steady
 * flow a few go round, and the chain needs fresh memory only while the consumer falls behind.
 *
 * The tail word holds the next position and two flags, so that the one exchange which claims a
 * cell also settles whether the consumer must be woken.
 */
enum {
    /* The consumer waits for `wake`. Whoever clears this posts it. */
    ASLEEP = 1,
    CLOSED = 2,
    POSITION = 4
};

enum {
    SEGMENT_CELLS = 2048,
    /* The one more is for the part of the first segment that has been read. */
    FIRST_SEGMENTS = PJ_RING_RECORDS / SEGMENT_CELLS + 1,
    MOST_SEGMENTS = PJ_RING_MOST_RECORDS / SEGMENT_CELLS + 1,
    /* Fresh memory costs a producer more in page faults than all the rest, so 2 MiB are kept. */
    MOST_SPARES = 32,
    /* How far ahead a producer asks for cells, which the consumer has written last. */
    PREFETCH_CELLS = 32
};

/* A back-off is about a microsecond. */
enum {
    PAUSES_PER_BACK_OFF = 32,
    /* Waking the consumer costs a producer microseconds, so it polls for about as long. */
    POLLS_BEFORE_SLEEP = 16,
    /* A consumer just behind a producer takes each cache line away before it is full. */
    BACK_OFFS_BETWEEN_BATCHES = 2,
    /* Producers that take strict turns pass one cache line to and fro; in runs they are faster. */
    MOST_BACK_OFFS_PER_PUT = 4
};

typedef struct {
    /* 0 until the record is whole, and again once it has been taken. */
    _Alignas(8) _Atomic int64_t token;
    int64_t words[3];
} cell;

typedef struct segment {
    _Alignas(64) cell cells[SEGMENT_CELLS];
    /* In the chain, or among the spares. */
    _Atomic(struct segment *) next;
} segment;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): each side has its own cache lines */
struct pj_ring {
    _Alignas(64) _Atomic uint64_t tail;
    /* The chain's last segment, and the position at which it ends. They move on under `lock`. */
    _Atomic(segment *) last;
    _Alignas(8) _Atomic uint64_t limit;
    const atomic_bool *refusing;

    /* The consumer's own. */
    _Alignas(64) segment *first;
    size_t taken_from_first;
    uint64_t head;
    /* The last batch had several records, and yet left none. */
    bool has_caught_up;

    /* Only producers take the lock, once for a segment. */
    _Alignas(64) pthread_mutex_t lock;
    /* A stack. It is popped only under `lock`, so a top that looks the same is the same. */
    _Atomic(segment *) spares;
    atomic_uint spare_count;
    atomic_uint chain_length;
    pj_semaphore wake;
};

/* Straight from the system: malloc would keep a burst's peak resident. */
static segment *new_segment(void) {
    return pj_map_pages(sizeof(segment));
}

static void free_segments(segment *list) {
    while (list != NULL) {
        segment *next = atomic_load(&list->next);
        pj_unmap_pages(list, sizeof *list);
        list = next;
    }
}

static void push_spare(pj_ring *ring, segment *spare) {
    atomic_fetch_add(&ring->spare_count, 1);
    segment *top = atomic_load(&ring->spares);
    do {
        atomic_store(&spare->next, top);
    } while (!atomic_compare_exchange_weak(&ring->spares, &top, spare));
}

static segment *pop_spare(pj_ring *ring) {
    segment *top = atomic_load(&ring->spares);
    while (top != NULL) {
        if (atomic_compare_exchange_weak(&ring->spares, &top, atomic_load(&top->next))) {
            atomic_fetch_sub(&ring->spare_count, 1);
            atomic_store(&top->next, NULL);
            break;
        }
    }
    return top;
}

pj_ring *pj_ring_new(const atomic_bool *refusing) {
    pj_ring *ring = pj_aligned_alloc(_Alignof(pj_ring), sizeof *ring);
    if (ring == NULL) {
        return NULL;
    }
    memset(ring, 0, sizeof *ring);
    pthread_mutex_init(&ring->lock, NULL);
    pj_semaphore_init(&ring->wake);
    for (int i = 0; i < FIRST_SEGMENTS; i++) {
        segment *made = new_segment();
        if (made == NULL) {
            pj_ring_free(ring);
            return NULL;
        }
        push_spare(ring, made);
    }
    ring->refusing = refusing;
    ring->first = pop_spare(ring);
    atomic_store(&ring->chain_length, 1);
    atomic_store(&ring->last, ring->first);
    atomic_store(&ring->limit, SEGMENT_CELLS);
    return ring;
}

void pj_ring_free(pj_ring *ring) {
    if (ring != NULL) {
        free_segments(ring->first);
        free_segments(atomic_load(&ring->spares));
        pthread_mutex_destroy(&ring->lock);
        pj_semaphore_destroy(&ring->wake);
        pj_aligned_free(ring);
    }
}

static void back_off(unsigned times) {
    for (unsigned i = 0; i < times * PAUSES_PER_BACK_OFF; i++) {
        pj_spin_pause();
    }
}

/* Adds the segment that starts at `position`, unless another producer has. */
static __attribute__((noinline)) bool extend(pj_ring *ring, uint64_t position) {
    pthread_mutex_lock(&ring->lock);
    bool has_room = atomic_load(&ring->limit) > position;
    if (!has_room && atomic_load(&ring->chain_length) < MOST_SEGMENTS) {
        segment *added = pop_spare(ring);
        added = added != NULL ? added : new_segment();
        has_room = added != NULL;
        if (has_room) {
            atomic_fetch_add(&ring->chain_length, 1);
            atomic_store(&atomic_load(&ring->last)->next, added);
            /* In this order: a producer that finds room under the new limit must not find the old
             * segment, whose cells are claimed. */
            atomic_store(&ring->last, added);
            atomic_store(&ring->limit, position + SEGMENT_CELLS);
        }
    }
    pthread_mutex_unlock(&ring->lock);
    return has_room;
}

bool pj_ring_put(pj_ring *ring, int64_t token, int64_t first, int64_t second, int64_t third) {
    uint64_t tail;
    segment *last;
    for (unsigned tries = 0;; tries++) {
        tail = atomic_load(&ring->tail);
        if (tail / POSITION >= atomic_load(&ring->limit) && !extend(ring, tail / POSITION)) {
            return false;
        }
        /* `last` moves on only after the position has left it, and positions never come back. So
         * if the exchange succeeds, this is the position's segment; until then it is not touched.
         */
        last = atomic_load(&ring->last);
        uint64_t next = (tail + POSITION) & ~(uint64_t)ASLEEP;
        if (atomic_compare_exchange_strong(&ring->tail, &tail, next)) {
            break;
        }
        back_off(tries < MOST_BACK_OFFS_PER_PUT ? 1 : 0);
    }

    /* Read after the claim. Whoever sets the flag reads the tail next, and so either counts this
     * cell or is seen here; otherwise a call could be accepted that the exit does not wait for. */
    bool is_accepted = !atomic_load(ring->refusing);
    pj_prefetch_to_write(&last->cells[(tail / POSITION + PREFETCH_CELLS) % SEGMENT_CELLS]);
    cell *claimed = &last->cells[tail / POSITION % SEGMENT_CELLS];
    claimed->words[0] = first;
    claimed->words[1] = second;
    claimed->words[2] = third;
    /* Release pairs with the consumer's load of the token, which comes before that of the words. */
    atomic_store_explicit(&claimed->token, is_accepted ? token : PJ_RING_NO_TOKEN,
                          memory_order_release);
    if ((tail & ASLEEP) != 0) {
        pj_semaphore_post(&ring->wake);
    }
    return is_accepted;
}

/* Every cell of the first segment has been written and taken, so no producer is still in it. */
static void leave_first(pj_ring *ring) {
    segment *used = ring->first;
    segment *next = atomic_load(&used->next);
    if (next == NULL) {
        return;
    }
    ring->first = next;
    ring->taken_from_first = 0;
    atomic_fetch_sub(&ring->chain_length, 1);
    if (atomic_load(&ring->spare_count) < MOST_SPARES) {
        push_spare(ring, used);
    } else {
        pj_unmap_pages(used, sizeof *used);
    }
}

static size_t take_cells(pj_ring *ring, pj_record *records, size_t most) {
    back_off(ring->has_caught_up ? BACK_OFFS_BETWEEN_BATCHES : 0);
    if (ring->taken_from_first == SEGMENT_CELLS) {
        leave_first(ring);
    }
    cell *cells = ring->first->cells + ring->taken_from_first;
    size_t left = SEGMENT_CELLS - ring->taken_from_first;
    most = most < left ? most : left;
    size_t count = 0;
    for (; count < most; count++) {
        records[count].token = atomic_load_explicit(&cells[count].token, memory_order_acquire);
        if (records[count].token == 0) {
            break;
        }
        memcpy(records[count].words, cells[count].words, sizeof cells[count].words);
        atomic_store_explicit(&cells[count].token, 0, memory_order_relaxed);
    }
    ring->taken_from_first += count;
    ring->head += count;
    ring->has_caught_up = count > 1 && count < most;
    return count;
}

size_t pj_ring_take(pj_ring *ring, pj_record *records, size_t most) {
    for (unsigned polls = 0;; polls++) {
        size_t count = take_cells(ring, records, most);
        if (count != 0) {
            return count;
        }
        uint64_t tail = atomic_load(&ring->tail);
        bool is_drained = tail / POSITION == ring->head;
        if (is_drained && (tail & CLOSED) != 0) {
            return 0;
        }
        if (polls < POLLS_BEFORE_SLEEP) {
            back_off(1);
        } else if (!is_drained) {
            /* A producer has claimed the next cell and lost its processor. */
            sched_yield();
        } else if (atomic_compare_exchange_strong(&ring->tail, &tail, tail | ASLEEP)) {
            pj_semaphore_wait(&ring->wake);
        }
    }
}

void pj_ring_close(pj_ring *ring) {
    uint64_t tail = atomic_load(&ring->tail);
    while (!atomic_compare_exchange_weak(&ring->tail, &tail, (tail | CLOSED) & ~(uint64_t)ASLEEP)) {
        /* The consumer fell asleep. */
    }
    if ((tail & ASLEEP) != 0) {
        pj_semaphore_post(&ring->wake);
    }
}

uint64_t pj_ring_count(pj_ring *ring) {
    return atomic_load(&ring->tail) / POSITION;
}

void *pj_ring_tail(pj_ring *ring) {
    return &ring->tail;
}
