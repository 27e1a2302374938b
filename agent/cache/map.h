/*
 * A hash table that is read without a lock. An entry belongs to a class and goes when that is
 * unloaded. Entries are used again but never freed, so a reader can always finish reading one; its
 * version then says whether it changed meanwhile.
 */
#ifndef PJ_LOOKUP_TABLE_H
#define PJ_LOOKUP_TABLE_H

#include "hotspot/klass.h"

#include <stdatomic.h>
#include <string.h>

enum {
    PJ_TABLE_MOST_ENTRIES = 1 << 18,
    /* Of a name and a descriptor together. */
    PJ_TABLE_MOST_TEXT = 1000,
    PJ_TABLE_HINT_BITS = 13
};

typedef struct {
    uintptr_t owner;
    const char *name;
    const char *descriptor;
    uint8_t kind;
} pj_key;

/* In an entry's version: its owner is a class that has been seen to be initialised. */
#define PJ_ENTRY_READY (1U << 31)

typedef struct pj_table_entry {
    _Atomic(struct pj_table_entry *) next;
    atomic_uintptr_t owner;
    _Atomic(void *) value;
    /* The class that it belongs to, or NULL if it lasts for good. Never deleted. */
    _Atomic(jweak) guard;
    /* Odd while the entry is out of the table. May have PJ_ENTRY_READY. */
    atomic_uint version;
    _Atomic(uint16_t) descriptor_at;
    _Atomic(uint8_t) kind;
    uint8_t size_class;
    /* The name, then the descriptor. The entry's last byte is always zero. */
    char text[];
} pj_table_entry;

/* The entry last found for a key's addresses, which saves hashing its text. Only a guess. */
extern _Atomic(pj_table_entry *) pj_table_hints[1 << PJ_TABLE_HINT_BITS]
    __attribute__((visibility("hidden")));

#define PJ_RELAXED(place) atomic_load_explicit(place, memory_order_relaxed)

static inline uint64_t pj_mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ state >> 32;
}

/* A primitive's descriptor is one letter, which is not worth a call. */
static inline bool pj_same_descriptor(const char *kept, const char *asked) {
    return kept[0] == asked[0] &&
           (asked[0] == '\0' ||
            (kept[1] == asked[1] && (asked[1] == '\0' || strcmp(kept, asked) == 0)));
}

static inline bool pj_entry_has_key(pj_table_entry *entry, pj_key key) {
    return PJ_RELAXED(&entry->owner) == key.owner && PJ_RELAXED(&entry->kind) == key.kind &&
           strcmp(entry->text, key.name) == 0 &&
           (key.descriptor == NULL ||
            pj_same_descriptor(entry->text + PJ_RELAXED(&entry->descriptor_at), key.descriptor));
}

/* The entry's value if it has this key and its class is loaded, or NULL. `version` was read first.
 */
__attribute__((always_inline)) static inline void *
pj_entry_value(JNIEnv *env, pj_table_entry *entry, unsigned version, pj_key key) {
    if ((version & 1) != 0 || !pj_entry_has_key(entry, key)) {
        return NULL;
    }
    void *value = PJ_RELAXED(&entry->value);
    jweak guard = PJ_RELAXED(&entry->guard);
    /* Keeps the reads above before the second of the version; pairs with the fence in `retire`.
     * Without it, the key could be one entry's and the value its successor's. */
    atomic_thread_fence(memory_order_acquire);
    return PJ_RELAXED(&entry->version) == version &&
                   (guard == NULL || pj_class_is_loaded(env, guard))
               ? value
               : NULL;
}

void *pj_table_search(JNIEnv *env, const pj_key *key, bool must_be_ready,
                      _Atomic(pj_table_entry *) *hint);

__attribute__((always_inline)) static inline void *pj_table_find(JNIEnv *env, pj_key key,
                                                                 bool must_be_ready) {
    /* Classes lie over 256 bytes apart, so neighbours that share a name never share a hint. */
    uint64_t names =
        ((uintptr_t)key.name * 31 + (uintptr_t)key.descriptor) * UINT64_C(0x9e3779b97f4a7c15);
    uint64_t place = (names >> (64 - PJ_TABLE_HINT_BITS)) + (key.owner >> 8);
    _Atomic(pj_table_entry *) *hint = &pj_table_hints[place % (1 << PJ_TABLE_HINT_BITS)];
    pj_table_entry *guess = atomic_load_explicit(hint, memory_order_acquire);
    if (guess != NULL) {
        unsigned version = atomic_load_explicit(&guess->version, memory_order_acquire);
        void *value = must_be_ready && (version & PJ_ENTRY_READY) == 0
                          ? NULL
                          : pj_entry_value(env, guess, version, key);
        if (__builtin_expect(value != NULL, 1)) {
            return value;
        }
    }
    pj_key copy = key;
    return pj_table_search(env, &copy, must_be_ready, hint);
}

/*
 * NULL if there is none; rarely also if there is one, while the table is being changed. The keys of
 * one kind either all have a descriptor or all have NULL.
 */
__attribute__((always_inline)) static inline void *pj_table_get(JNIEnv *env, pj_key key) {
    return pj_table_find(env, key, false);
}

/*
 * Likewise, and NULL until the key's owner, a pj_klass, is initialised. The entry remembers that it
 * is, which saves later calls a cache miss.
 */
__attribute__((always_inline)) static inline void *pj_table_get_if_ready(JNIEnv *env, pj_key key) {
    return pj_table_find(env, key, true);
}

/*
 * Whether a put of this key would probably be kept. Ask before each put, and before any work for
 * it: this is also what clears out unloaded classes' entries from time to time.
 */
bool pj_table_make_room(JNIEnv *env, pj_key key);

/* Adds or replaces an entry, and says whether it did. Copies the text; never calls the VM. */
bool pj_table_put(pj_key key, void *value, jweak guard);

size_t pj_table_count(void);

#endif
