#include "map.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    FIRST_BUCKETS = 1024
};

typedef _Atomic(pj_map_entry *) entry_link;

typedef struct bucket_array {
    entry_link *buckets;
    size_t mask;
    /* Set before its entries start to move to a larger array. */
    atomic_bool is_outgrown;
    /* Kept for readers that are still in it. Together the smaller arrays are smaller than this. */
    const struct bucket_array *smaller;
} bucket_array;

entry_link pj_map_hints[1 << PJ_MAP_HINT_BITS];

static entry_link first_buckets[FIRST_BUCKETS];
static bucket_array first_array = {.buckets = first_buckets, .mask = FIRST_BUCKETS - 1};
static _Atomic(bucket_array *) in_use = &first_array;

/* Guards every change. Its holder never calls the VM, where a debugger could suspend it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_size_t counts[PJ_KEY_KINDS + 1];

#define SET(place, value) atomic_store_explicit(place, value, memory_order_release)
#define GET(place) atomic_load_explicit(place, memory_order_acquire)

static const char *descriptor_of(const pj_key *key) {
    return key->descriptor == NULL ? "" : key->descriptor;
}

static uint64_t mix_text(uint64_t state, const char *text) {
    size_t left = strlen(text);
    uint64_t word;
    for (; left >= sizeof word; left -= sizeof word, text += sizeof word) {
        memcpy(&word, text, sizeof word);
        state = pj_mix(state, word);
    }
    for (word = 1; left > 0; left--) {
        word = word << 8 | (unsigned char)*text++;
    }
    return pj_mix(state, word);
}

static uint32_t hash_of(const pj_key *key) {
    return (uint32_t)mix_text(mix_text(pj_mix(key->kind, key->owner), key->name),
                              descriptor_of(key));
}

static entry_link *bucket_of(const bucket_array *array, uint32_t hash) {
    return &array->buckets[hash & array->mask];
}

pj_map_entry *pj_map_search(JNIEnv *env, const pj_key *key, jclass klass) {
    uint32_t hash = hash_of(key);
    for (;;) {
        const bucket_array *array = GET(&in_use);
        for (pj_map_entry *entry = GET(bucket_of(array, hash)); entry != NULL;
             entry = GET(&entry->next_in_bucket)) {
            if (entry->hash == hash && pj_entry_has_key(entry, *key) &&
                (klass == NULL ? pj_class_is_loaded(env, entry->klass)
                               : pj_klass_layout.is_same(env, entry->klass, klass))) {
                return entry;
            }
        }
        if (!array->is_outgrown) {
            return NULL;
        }
        /* The entry may have moved past this thread. Wait until all have moved. */
        pthread_mutex_lock(&lock);
        pthread_mutex_unlock(&lock);
    }
}

void *pj_map_get_slowly(JNIEnv *env, const pj_key *key, bool must_be_initialised) {
    if (!pj_read_begin()) {
        return NULL;
    }
    void *value = NULL;
    pj_map_entry *entry = pj_map_search(env, key, NULL);
    if (entry != NULL) {
        SET(pj_map_hint(*key), entry);
        if (must_be_initialised && !entry->is_initialised && pj_klass_is_initialised(key->owner)) {
            SET(&entry->is_initialised, true);
        }
        value = !must_be_initialised || entry->is_initialised ? entry->value : NULL;
    }
    pj_read_end();
    return value;
}

static void insert(const bucket_array *array, pj_map_entry *entry) {
    entry_link *bucket = bucket_of(array, entry->hash);
    SET(&entry->next_in_bucket, GET(bucket));
    SET(bucket, entry);
}

/* If memory runs out, the chains only get longer. */
static void grow(bucket_array *old) {
    size_t count = 2 * (old->mask + 1);
    bucket_array *array = calloc(1, sizeof *array + count * sizeof(entry_link));
    if (array == NULL) {
        return;
    }
    *array =
        (bucket_array){.buckets = (entry_link *)(array + 1), .mask = count - 1, .smaller = old};
    old->is_outgrown = true;
    for (size_t i = 0; i <= old->mask; i++) {
        for (pj_map_entry *entry = GET(&old->buckets[i]), *next; entry != NULL; entry = next) {
            next = GET(&entry->next_in_bucket);
            insert(array, entry);
        }
    }
    SET(&in_use, array);
}

static void add_to_counts(const pj_map_entry *entry, size_t change) {
    SET(&counts[entry->kind], GET(&counts[entry->kind]) + change);
    SET(&counts[PJ_KEY_KINDS], GET(&counts[PJ_KEY_KINDS]) + change);
}

static pj_map_entry *add(pj_class_entries *entries, const pj_key *key, uint32_t hash, void *value) {
    size_t name_size = strlen(key->name) + 1;
    size_t descriptor_size = strlen(descriptor_of(key)) + 1;
    pj_map_entry *entry = malloc(sizeof *entry + name_size + descriptor_size);
    if (entry == NULL) {
        return NULL;
    }
    *entry = (pj_map_entry){.next_in_class = GET(&entries->first),
                            .hash = hash,
                            .member = {.id = value},
                            .owner = key->owner,
                            .klass = entries->klass,
                            .descriptor_at = (uint32_t)name_size,
                            .kind = key->kind};
    memcpy(entry->text, key->name, name_size);
    memcpy(entry->text + name_size, descriptor_of(key), descriptor_size);
    bucket_array *array = GET(&in_use);
    insert(array, entry);
    SET(&entries->first, entry);
    add_to_counts(entry, 1);
    if (pj_map_count(PJ_KEY_KINDS) > array->mask) {
        grow(array);
    }
    return entry;
}

pj_map_entry *pj_map_add(pj_class_entries *entries, pj_key key, void *value) {
    uint32_t hash = hash_of(&key);
    pthread_mutex_lock(&lock);
    pj_map_entry *entry = GET(bucket_of(GET(&in_use), hash));
    while (entry != NULL && !(entry->klass == entries->klass && pj_entry_has_key(entry, key))) {
        entry = GET(&entry->next_in_bucket);
    }
    if (entry == NULL) {
        entry = add(entries, &key, hash, value);
    }
    pthread_mutex_unlock(&lock);
    return entry;
}

/* Each keeps its link, so that a reader that stands on it can go on. */
size_t pj_map_remove(const pj_class_entries *entries) {
    size_t count = 0;
    pthread_mutex_lock(&lock);
    for (pj_map_entry *entry = entries->first; entry != NULL; entry = entry->next_in_class) {
        entry_link *place = bucket_of(GET(&in_use), entry->hash);
        while (GET(place) != entry) {
            place = &GET(place)->next_in_bucket;
        }
        SET(place, GET(&entry->next_in_bucket));
        add_to_counts(entry, SIZE_MAX);
        count++;
    }
    pthread_mutex_unlock(&lock);
    return count;
}

void pj_map_clear_hints(void) {
    for (size_t i = 0; i < sizeof pj_map_hints / sizeof *pj_map_hints; i++) {
        SET(&pj_map_hints[i], NULL);
    }
}

void pj_map_free(const pj_class_entries *entries) {
    for (pj_map_entry *entry = entries->first, *next; entry != NULL; entry = next) {
        next = entry->next_in_class;
        free(entry);
    }
}

size_t pj_map_count(unsigned kind) {
    return GET(&counts[kind]);
}
