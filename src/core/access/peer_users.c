/*
 * A pointer hashes to a bucket, and has at most one count there: in one of a few slots or, while
 * those are all in use, in a tree. A slot keeps its pointer when the users have left, so the next
 * one enters and leaves with one atomic operation each. All else takes the bucket's lock.
 */
#include "core/access/peer_users.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/*
 * A count's state: a generation, which changes with a slot's pointer; a bit that sends every thread
 * to the lock; and the number of users.
 */
#define PEER_GENERATION (UINT64_C(1) << 32)
#define PEER_NEEDS_LOCK (UINT64_C(1) << 31)
#define PEER_USERS (PEER_NEEDS_LOCK - 1)

enum {
    PEER_BUCKET_BITS = 7,
    PEER_SLOTS = 4
};

typedef struct {
    _Alignas(8) _Atomic uint64_t state;
    /* Newest first. While there are any, the state has PEER_NEEDS_LOCK. */
    pj_close *closes;
} peer_count;

/* A digital search tree: each further bit of the hash picks a child. A node always has users. */
typedef struct peer_node {
    peer_count count;
    void *pointer;
    struct peer_node *children[2];
} peer_node;

typedef struct {
    _Atomic(void *) pointers[PEER_SLOTS];
    /* A cache line each, so that users of different peers write to none in common. */
    struct {
        _Alignas(64) peer_count count;
    } slots[PEER_SLOTS];
    pthread_mutex_t lock;
    unsigned next_slot;
    peer_node *tree;
} peer_bucket;

__extension__ static peer_bucket peer_buckets[] = {
    [0 ...(1 << PEER_BUCKET_BITS) - 1] = {.lock = PTHREAD_MUTEX_INITIALIZER}};

/* No two pointers have the same hash. */
static uint64_t hash_peer(const void *pointer) {
    return (uint64_t)(uintptr_t)pointer * UINT64_C(0x9e3779b97f4a7c15);
}

static peer_bucket *peer_bucket_of(const void *pointer) {
    return &peer_buckets[hash_peer(pointer) >> (64 - PEER_BUCKET_BITS)];
}

/* PEER_SLOTS if the pointer has none. */
static unsigned find_peer_slot(peer_bucket *bucket, const void *pointer) {
    unsigned index = 0;
    while (index < PEER_SLOTS && atomic_load(&bucket->pointers[index]) != pointer) {
        index++;
    }
    return index;
}

/* The link that leads to the pointer's node, or else the empty one where that node belongs. */
static peer_node **find_peer_link(peer_bucket *bucket, const void *pointer) {
    peer_node **link = &bucket->tree;
    for (uint64_t bits = hash_peer(pointer) << PEER_BUCKET_BITS;
         *link != NULL && (*link)->pointer != pointer; bits <<= 1) {
        link = &(*link)->children[bits >> 63];
    }
    return link;
}

/* Any leaf below the node shares the bits that lead to it, and so can take its place. */
static void remove_peer_node(peer_node **link) {
    peer_node *removed = *link;
    peer_node **to_leaf = link;
    while ((*to_leaf)->children[0] != NULL || (*to_leaf)->children[1] != NULL) {
        to_leaf = &(*to_leaf)->children[(*to_leaf)->children[0] == NULL];
    }
    peer_node *leaf = *to_leaf;
    *to_leaf = NULL;
    if (leaf != removed) {
        leaf->children[0] = removed->children[0];
        leaf->children[1] = removed->children[1];
        *link = leaf;
    }
    free(removed);
}

/* Under the lock. NULL if the pointer has none. */
static peer_count *find_peer_count(peer_bucket *bucket, const void *pointer) {
    unsigned index = find_peer_slot(bucket, pointer);
    if (index < PEER_SLOTS) {
        return &bucket->slots[index].count;
    }
    peer_node *node = *find_peer_link(bucket, pointer);
    return node == NULL ? NULL : &node->count;
}

/* Under the lock. Gives the pointer a count with one user; false if memory ran out. */
static bool start_peer_count(peer_bucket *bucket, void *pointer) {
    for (unsigned tries = 0; tries < PEER_SLOTS; tries++) {
        unsigned index = bucket->next_slot++ % PEER_SLOTS;
        _Atomic uint64_t *state = &bucket->slots[index].count.state;
        uint64_t unused = atomic_load(state) & ~PEER_USERS;
        /* The bit keeps users of both pointers out until pointer and generation agree again. */
        if (atomic_compare_exchange_strong(state, &unused, unused | PEER_NEEDS_LOCK)) {
            atomic_store_explicit(&bucket->pointers[index], pointer, memory_order_release);
            atomic_store_explicit(state, unused + PEER_GENERATION + 1, memory_order_release);
            return true;
        }
    }
    peer_node *node = calloc(1, sizeof *node);
    if (node != NULL) {
        atomic_init(&node->count.state, 1);
        node->pointer = pointer;
        *find_peer_link(bucket, pointer) = node;
    }
    return node != NULL;
}

static __attribute__((noinline)) bool add_peer_user_locked(peer_bucket *bucket, void *pointer) {
    pthread_mutex_lock(&bucket->lock);
    peer_count *count = find_peer_count(bucket, pointer);
    if (count != NULL) {
        atomic_fetch_add(&count->state, 1);
    }
    bool is_added = count != NULL || start_peer_count(bucket, pointer);
    pthread_mutex_unlock(&bucket->lock);
    return is_added;
}

bool pj_add_peer_user(void *pointer) {
    peer_bucket *bucket = peer_bucket_of(pointer);
    unsigned index = find_peer_slot(bucket, pointer);
    if (index < PEER_SLOTS) {
        _Atomic uint64_t *state = &bucket->slots[index].count.state;
        uint64_t seen = atomic_load(state);
        /* The pointer is read again after the state. If it changes later, so does the state. */
        while ((seen & PEER_NEEDS_LOCK) == 0 && atomic_load(&bucket->pointers[index]) == pointer) {
            if (atomic_compare_exchange_weak(state, &seen, seen + 1)) {
                return true;
            }
        }
    }
    return add_peer_user_locked(bucket, pointer);
}

static __attribute__((noinline)) bool remove_peer_user_locked(peer_bucket *bucket, void *pointer,
                                                              pj_close **due) {
    pthread_mutex_lock(&bucket->lock);
    peer_count *count = find_peer_count(bucket, pointer);
    bool has_user = count != NULL && (atomic_load(&count->state) & PEER_USERS) != 0;
    if (has_user && (atomic_fetch_sub(&count->state, 1) & PEER_USERS) == 1) {
        while (count->closes != NULL) {
            pj_close *newest = count->closes;
            count->closes = newest->next;
            newest->next = *due;
            *due = newest;
        }
        atomic_fetch_and(&count->state, ~PEER_NEEDS_LOCK);
        peer_node **link = find_peer_link(bucket, pointer);
        if (*link != NULL) {
            remove_peer_node(link);
        }
    }
    pthread_mutex_unlock(&bucket->lock);
    return has_user;
}

bool pj_remove_peer_user(void *pointer, pj_close **due) {
    *due = NULL;
    peer_bucket *bucket = peer_bucket_of(pointer);
    /* A slot that has users keeps its pointer. */
    unsigned index = find_peer_slot(bucket, pointer);
    if (index < PEER_SLOTS) {
        _Atomic uint64_t *state = &bucket->slots[index].count.state;
        uint64_t seen = atomic_load(state);
        while ((seen & PEER_NEEDS_LOCK) == 0 && (seen & PEER_USERS) != 0) {
            if (atomic_compare_exchange_weak(state, &seen, seen - 1)) {
                return true;
            }
        }
    }
    return remove_peer_user_locked(bucket, pointer, due);
}

/*
 * A user that this misses takes the lock afterwards, or changes a state that was written here or
 * under a later lock. Either way it sees that the peer's field is 0 by now.
 */
pj_close *pj_close_when_unused(void *pointer, pj_close *closing) {
    closing->next = NULL;
    peer_bucket *bucket = peer_bucket_of(pointer);
    pthread_mutex_lock(&bucket->lock);
    peer_count *count = find_peer_count(bucket, pointer);
    if (count != NULL && (atomic_fetch_or(&count->state, PEER_NEEDS_LOCK) & PEER_USERS) != 0) {
        closing->next = count->closes;
        count->closes = closing;
        closing = NULL;
    } else if (count != NULL) {
        atomic_fetch_and(&count->state, ~PEER_NEEDS_LOCK);
    }
    pthread_mutex_unlock(&bucket->lock);
    return closing;
}
