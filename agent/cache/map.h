/*
 * The cache's hash map, which is read without a lock. Each entry belongs to a class: it is found,
 * and stays where it is, until that class is unloaded.
 */
#ifndef PJ_AGENT_CACHE_MAP_H
#define PJ_AGENT_CACHE_MAP_H

#include "hotspot/klass.h"
#include "lookup.h"
#include "readers.h"

#include <string.h>

enum {
    PJ_MAP_HINT_BITS = 13
};

/* The kinds of key beyond pj_lookup_function, whose values are the answers to look-ups. */
enum {
    /* The value is a pj_class. */
    PJ_KEY_CLASS = PJ_LOOKUP_FUNCTIONS,
    /* A member that is not known to be JNI's answer, which only the report shows. */
    PJ_KEY_UNSERVED,
    /* The name is a line of the report, about a listed member that the class lacks. */
    PJ_KEY_MISSING,
    /* The value is the statistics of a place that makes a look-up. */
    PJ_KEY_CALL_SITE,
    PJ_KEY_KINDS
};

typedef struct {
    /* A pj_klass, or a number that stands for the class. */
    uintptr_t owner;
    const char *name;
    /* The keys of one kind either all have a descriptor or all have NULL. */
    const char *descriptor;
    uint8_t kind;
} pj_key;

typedef enum {
    /* Only JNI's look-up has given it, so only its ID is known. */
    PJ_LOOKED_UP,
    /* From a manifest, as the class was prepared. */
    PJ_AHEAD,
    /* When a table asked. */
    PJ_ON_DEMAND
} pj_member_source;

typedef struct {
    /* The jfieldID or jmethodID. NULL for a field that was listed without one. */
    void *id;
    /* 0 unless it is a primitive field whose offset is known. */
    _Atomic(uint32_t) offset;
    /* JVM_ACC_ bits. */
    _Atomic(uint16_t) modifiers;
    /* A pj_member_source. Set after the rest. */
    _Atomic(uint8_t) source;
} pj_member;

typedef struct pj_map_entry {
    _Atomic(struct pj_map_entry *) next_in_bucket;
    struct pj_map_entry *next_in_class;
    uint32_t hash;
    union {
        void *value;
        pj_member member;
    };
    uintptr_t owner;
    /* The class that it belongs to. An unloaded class's `owner` may have passed to another. */
    jweak klass;
    uint32_t descriptor_at;
    uint8_t kind;
    /* Its owner has been seen to be initialised, which saves later hits a read of the Klass. */
    atomic_bool is_initialised;
    /* The name, then the descriptor. */
    char text[];
} pj_map_entry;

/* The entries that belong to one class. Start from its weak reference and zeros. */
typedef struct {
    jweak klass;
    _Atomic(pj_map_entry *) first;
} pj_class_entries;

/* The entry last found for a key's addresses, which saves hashing its text. Only a guess. */
extern _Atomic(pj_map_entry *) pj_map_hints[1 << PJ_MAP_HINT_BITS]
    __attribute__((visibility("hidden")));

static inline _Atomic(pj_map_entry *) *pj_map_hint(pj_key key) {
    /* Classes lie over 256 bytes apart, so neighbours that share a name never share a hint. */
    uint64_t names =
        ((uintptr_t)key.name * 31 + (uintptr_t)key.descriptor) * UINT64_C(0x9e3779b97f4a7c15);
    uint64_t place = (names >> (64 - PJ_MAP_HINT_BITS)) + (key.owner >> 8);
    return &pj_map_hints[place % (1 << PJ_MAP_HINT_BITS)];
}

static inline uint64_t pj_mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ state >> 32;
}

static inline const char *pj_entry_descriptor(const pj_map_entry *entry) {
    return entry->text + entry->descriptor_at;
}

/* A primitive's descriptor is one letter, which is not worth a call. */
static inline bool pj_same_descriptor(const char *kept, const char *asked) {
    return kept[0] == asked[0] &&
           (asked[0] == '\0' ||
            (kept[1] == asked[1] && (asked[1] == '\0' || strcmp(kept, asked) == 0)));
}

__attribute__((always_inline)) static inline bool pj_entry_has_key(const pj_map_entry *entry,
                                                                   pj_key key) {
    return entry->owner == key.owner && entry->kind == key.kind &&
           strcmp(entry->text, key.name) == 0 &&
           (key.descriptor == NULL ||
            pj_same_descriptor(pj_entry_descriptor(entry), key.descriptor));
}

/*
 * The entry with this key that belongs to `klass` or, if that is NULL, to any class that is loaded.
 * NULL if there is none. Only between pj_read_begin and pj_read_end.
 */
pj_map_entry *pj_map_search(JNIEnv *env, const pj_key *key, jclass klass);

void *pj_map_get_slowly(JNIEnv *env, const pj_key *key, bool must_be_initialised);

/*
 * The value, or NULL. If `must_be_initialised`, NULL too until the key's owner, a pj_klass, is.
 * The caller keeps the entry's class loaded, so no hint is ever set to an entry that was removed.
 */
__attribute__((always_inline)) static inline void *pj_map_get(JNIEnv *env, pj_key key,
                                                              bool must_be_initialised) {
    if (pj_read_try_begin()) {
        const pj_map_entry *guess = atomic_load_explicit(pj_map_hint(key), memory_order_acquire);
        if (__builtin_expect(guess != NULL && (!must_be_initialised || guess->is_initialised) &&
                                 pj_entry_has_key(guess, key) &&
                                 pj_class_is_loaded(env, guess->klass),
                             1)) {
            void *value = guess->value;
            pj_read_end();
            return value;
        }
        pj_read_end();
    }
    pj_key copy = key;
    return pj_map_get_slowly(env, &copy, must_be_initialised);
}

/*
 * The class's entry with this key, which is added if there is none. NULL if memory ran out. Copies
 * the text, and never calls the VM.
 */
pj_map_entry *pj_map_add(pj_class_entries *entries, pj_key key, void *value);

/*
 * Takes an unloaded class's entries out, and returns how many. They may be freed after
 * pj_map_clear_hints and then a grace period.
 */
size_t pj_map_remove(const pj_class_entries *entries);
void pj_map_clear_hints(void);
void pj_map_free(const pj_class_entries *entries);

/* The entries of one kind or, for PJ_KEY_KINDS, of all. */
size_t pj_map_count(unsigned kind);

#endif
