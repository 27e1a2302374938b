#include "records.h"

#include "members/declared.h"

#include <stdlib.h>
#include <string.h>

typedef struct pj_record {
    pj_member member;
    /* The name, a zero and the descriptor. */
    char name[];
} pj_record;

typedef pj_record *slot;

static const char *descriptor_of(const pj_record *record) {
    return record->name + strlen(record->name) + 1;
}

/* FNV-1a. Names are short, so these loops are done sooner than calls to strlen and strcmp. */
static uint32_t mix(uint32_t hash, const char *text) {
    for (; *text != '\0'; text++) {
        hash = (hash ^ (unsigned char)*text) * 16777619;
    }
    return hash;
}

/* What follows the zero of `kept`, or NULL if the two differ. */
static const char *after_same(const char *kept, const char *asked) {
    for (; *kept == *asked; kept++, asked++) {
        if (*kept == '\0') {
            return kept + 1;
        }
    }
    return NULL;
}

static bool is_of(const pj_record *record, const char *name, const char *descriptor) {
    const char *rest = after_same(record->name, name);
    return rest != NULL && after_same(rest, descriptor) != NULL;
}

/* The member's slot, or the empty one where it belongs. The table is never full. */
static slot *slot_for(const pj_records *records, const char *name, const char *descriptor) {
    uint32_t hash = mix(mix(2166136261, name), descriptor);
    for (uint32_t i = hash ^ hash >> 16;; i++) {
        slot *place = &records->slots[i & (records->capacity - 1)];
        if (*place == NULL || is_of(*place, name, descriptor)) {
            return place;
        }
    }
}

pj_member *pj_records_find(const pj_records *records, const char *name, const char *descriptor) {
    pj_record *found = records->capacity == 0 ? NULL : *slot_for(records, name, descriptor);
    return found == NULL ? NULL : &found->member;
}

static bool grow(pj_records *records) {
    pj_records grown = {NULL, records->capacity == 0 ? 4 : 2 * records->capacity, records->count};
    grown.slots = calloc(grown.capacity, sizeof(slot));
    if (grown.slots == NULL) {
        return false;
    }
    for (uint32_t i = 0; i < records->capacity; i++) {
        pj_record *record = records->slots[i];
        if (record != NULL) {
            *slot_for(&grown, record->name, descriptor_of(record)) = record;
        }
    }
    free(records->slots);
    *records = grown;
    return true;
}

pj_member *pj_records_intern(pj_records *records, const char *name, const char *descriptor,
                             const pj_member *member) {
    slot *place = records->capacity == 0 ? NULL : slot_for(records, name, descriptor);
    if (place != NULL && *place != NULL) {
        return &(*place)->member;
    }
    if (place == NULL || records->count >= records->capacity / 4 * 3) {
        if (!grow(records)) {
            return NULL;
        }
        place = slot_for(records, name, descriptor);
    }
    size_t name_size = strlen(name) + 1;
    size_t descriptor_size = strlen(descriptor) + 1;
    pj_record *record = malloc(sizeof *record + name_size + descriptor_size);
    if (record == NULL) {
        return NULL;
    }
    record->member = *member;
    memcpy(record->name, name, name_size);
    memcpy(record->name + name_size, descriptor, descriptor_size);
    *place = record;
    records->count++;
    return &record->member;
}

static int fields_first(const void *left, const void *right) {
    const pj_record *a = *(const slot *)left;
    const pj_record *b = *(const slot *)right;
    int order = pj_is_method(descriptor_of(a)) - pj_is_method(descriptor_of(b));
    if (order == 0) {
        order = strcmp(a->name, b->name);
    }
    return order != 0 ? order : strcmp(descriptor_of(a), descriptor_of(b));
}

void pj_records_visit(const pj_records *records, const pj_registry_visitor *visitor) {
    slot *sorted = records->count == 0 ? NULL : calloc(records->count, sizeof(slot));
    if (sorted == NULL) {
        return;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < records->capacity; i++) {
        if (records->slots[i] != NULL) {
            sorted[count++] = records->slots[i];
        }
    }
    qsort(sorted, count, sizeof(slot), fields_first);
    for (size_t i = 0; i < count; i++) {
        visitor->on_member(visitor->context, sorted[i]->name, descriptor_of(sorted[i]),
                           &sorted[i]->member);
    }
    free(sorted);
}

void pj_records_free(pj_records *records) {
    for (uint32_t i = 0; i < records->capacity; i++) {
        free(records->slots[i]);
    }
    free(records->slots);
    *records = (pj_records){0};
}
