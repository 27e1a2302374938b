#include "map.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    FIRST_BUCKETS = 512,
    /* Entries come in multiples of this size. */
    GRAIN = 8,
    SIZE_CLASSES = (sizeof(pj_table_entry) + PJ_TABLE_MOST_TEXT + 2) / GRAIN + 2,
    CHUNK_BYTES = 64 << 10
};

typedef _Atomic(pj_table_entry *) link;

link pj_table_hints[1 << PJ_TABLE_HINT_BITS];

/* The table grows in place, and the pages beyond `mask` cost nothing until then. */
static link buckets[PJ_TABLE_MOST_ENTRIES];
static atomic_uint mask = FIRST_BUCKETS - 1;

/* Guards every change. Its holder never calls the VM, where a debugger could suspend it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static link spares[SIZE_CLASSES];
static atomic_size_t made;
static atomic_size_t in_use;
static char *chunk;
static size_t chunk_left;

/* Counts down the puts asked for. A sweep takes no more steps than there were of them. */
static atomic_long until_sweep = FIRST_BUCKETS;

#define SET(place, value) atomic_store_explicit(place, value, memory_order_release)
#define GET(place) atomic_load_explicit(place, memory_order_acquire)

static const char *descriptor_of(pj_key key) {
    return key.descriptor == NULL ? "" : key.descriptor;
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

static unsigned hash_of(pj_key key) {
    return (unsigned)mix_text(mix_text(pj_mix(key.kind, key.owner), key.name), descriptor_of(key));
}

/* Under the lock. Storing it would make most entries a size larger. */
static unsigned hash_of_entry(pj_table_entry *entry) {
    return hash_of((pj_key){GET(&entry->owner), entry->text,
                            entry->text + GET(&entry->descriptor_at), GET(&entry->kind)});
}

static link *bucket_of(unsigned hash) {
    return &buckets[hash & GET(&mask)];
}

/* The exchange fails if the entry has gone to another class since it had this version. */
static bool is_ready(pj_table_entry *entry, unsigned version, pj_klass owner) {
    if ((version & PJ_ENTRY_READY) == 0) {
        if (!pj_klass_is_initialised(owner)) {
            return false;
        }
        atomic_compare_exchange_strong(&entry->version, &version, version | PJ_ENTRY_READY);
    }
    return true;
}

void *pj_table_search(JNIEnv *env, const pj_key *key, bool must_be_ready, link *hint) {
    unsigned hash = hash_of(*key);
    for (pj_table_entry *entry = GET(bucket_of(hash)); entry != NULL; entry = GET(&entry->next)) {
        unsigned version = GET(&entry->version);
        void *value = pj_entry_value(env, entry, version, *key);
        if (value != NULL) {
            SET(hint, entry);
            return !must_be_ready || is_ready(entry, version, key->owner) ? value : NULL;
        }
    }
    return NULL;
}

static void advance(pj_table_entry *entry) {
    SET(&entry->version, (GET(&entry->version) + 1) & ~PJ_ENTRY_READY);
}

/* Takes out the entry that `place` points to. */
static void retire(link *place) {
    pj_table_entry *entry = GET(place);
    SET(place, GET(&entry->next));
    advance(entry);
    /* The odd version is visible before anything that is written to the entry later. */
    atomic_thread_fence(memory_order_release);
    SET(&entry->next, GET(&spares[entry->size_class]));
    SET(&spares[entry->size_class], entry);
    in_use--;
}

static void remove_if_unchanged(pj_table_entry *entry, unsigned version) {
    pthread_mutex_lock(&lock);
    if (GET(&entry->version) == version) {
        link *place = bucket_of(hash_of_entry(entry));
        while (GET(place) != entry) {
            place = &GET(place)->next;
        }
        retire(place);
    }
    pthread_mutex_unlock(&lock);
}

/* Walks as a reader does, since it may have to ask the VM. What it misses, the next one finds. */
static void sweep(JNIEnv *env) {
    for (unsigned i = 0; i <= GET(&mask); i++) {
        for (pj_table_entry *entry = GET(&buckets[i]), *next; entry != NULL; entry = next) {
            unsigned version = GET(&entry->version);
            if ((version & 1) != 0) {
                break;
            }
            next = GET(&entry->next);
            jweak guard = GET(&entry->guard);
            if (guard != NULL && !pj_class_is_loaded(env, guard)) {
                remove_if_unchanged(entry, version);
            }
        }
    }
}

/* 0 if the text is too long. */
static size_t size_class_of(pj_key key) {
    size_t length = strlen(key.name) + strlen(descriptor_of(key));
    return length > PJ_TABLE_MOST_TEXT
               ? 0
               : (offsetof(pj_table_entry, text) + length + 2 + GRAIN - 1) / GRAIN;
}

bool pj_table_make_room(JNIEnv *env, pj_key key) {
    if (atomic_fetch_sub(&until_sweep, 1) == 1) {
        sweep(env);
        until_sweep = (long)GET(&mask) + 1;
    }
    size_t size_class = size_class_of(key);
    return size_class != 0 && (made < PJ_TABLE_MOST_ENTRIES || GET(&spares[size_class]) != NULL);
}

/* An entry with an odd version, or NULL. */
static pj_table_entry *take_entry(size_t size_class) {
    pj_table_entry *entry = GET(&spares[size_class]);
    if (entry != NULL) {
        SET(&spares[size_class], GET(&entry->next));
        return entry;
    }
    size_t size = size_class * GRAIN;
    if (made == PJ_TABLE_MOST_ENTRIES) {
        return NULL;
    }
    if (chunk_left < size) {
        chunk = calloc(1, CHUNK_BYTES);
        chunk_left = chunk == NULL ? 0 : CHUNK_BYTES;
    }
    if (chunk == NULL) {
        return NULL;
    }
    entry = (pj_table_entry *)chunk;
    chunk += size;
    chunk_left -= size;
    made++;
    entry->size_class = (uint8_t)size_class;
    SET(&entry->version, 1);
    return entry;
}

static void insert(link *bucket, pj_table_entry *entry) {
    SET(&entry->next, GET(bucket));
    SET(bucket, entry);
}

static void double_buckets(void) {
    unsigned count = GET(&mask) + 1;
    for (unsigned i = 0; i < count; i++) {
        for (link *place = &buckets[i]; GET(place) != NULL;) {
            pj_table_entry *entry = GET(place);
            if ((hash_of_entry(entry) & count) == 0) {
                place = &entry->next;
            } else {
                SET(place, GET(&entry->next));
                insert(&buckets[i + count], entry);
            }
        }
    }
    SET(&mask, 2 * count - 1);
}

bool pj_table_put(pj_key key, void *value, jweak guard) {
    size_t size_class = size_class_of(key);
    if (size_class == 0) {
        return false;
    }
    unsigned hash = hash_of(key);
    size_t name_size = strlen(key.name) + 1;
    pthread_mutex_lock(&lock);
    for (link *place = bucket_of(hash); GET(place) != NULL; place = &GET(place)->next) {
        if (pj_entry_has_key(GET(place), key)) {
            retire(place);
            break;
        }
    }
    pj_table_entry *entry = take_entry(size_class);
    if (entry != NULL) {
        memcpy(entry->text, key.name, name_size);
        memcpy(entry->text + name_size, descriptor_of(key), strlen(descriptor_of(key)) + 1);
        SET(&entry->descriptor_at, (uint16_t)name_size);
        SET(&entry->owner, key.owner);
        SET(&entry->kind, key.kind);
        SET(&entry->value, value);
        SET(&entry->guard, guard);
        advance(entry);
        insert(bucket_of(hash), entry);
        if (++in_use > GET(&mask) + 1) {
            double_buckets();
        }
    }
    pthread_mutex_unlock(&lock);
    return entry != NULL;
}

size_t pj_table_count(void) {
    return in_use;
}
