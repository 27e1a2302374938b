#include "manifest/manifest.h"

#include <stdlib.h>
#include <string.h>

const pj_source *pj_manifest_add_source(pj_manifest *manifest, const char *path) {
    size_t size = strlen(path) + 1;
    pj_source *source = calloc(1, sizeof *source + size);
    if (source != NULL) {
        memcpy(source->path, path, size);
        *(manifest->sources == NULL ? &manifest->sources : &manifest->last_source->next) = source;
        manifest->last_source = source;
    }
    return source;
}

const pj_condition *pj_manifest_condition(const pj_manifest *manifest, const char *class_name,
                                          size_t length) {
    pj_condition *condition;
    HASH_FIND(hh, manifest->conditions, class_name, (unsigned)length, condition);
    return condition;
}

const pj_condition *pj_manifest_add_condition(pj_manifest *manifest, const char *class_name) {
    size_t length = strlen(class_name);
    const pj_condition *known = pj_manifest_condition(manifest, class_name, length);
    if (known != NULL) {
        return known;
    }
    pj_condition *condition = calloc(1, sizeof *condition + length + 1);
    if (condition == NULL) {
        return NULL;
    }
    memcpy(condition->name, class_name, length + 1);
    condition->index = HASH_COUNT(manifest->conditions);
    HASH_ADD_KEYPTR(hh, manifest->conditions, condition->name, (unsigned)length, condition);
    if (condition->hh.tbl == NULL) {
        free(condition);
        return NULL;
    }
    return condition;
}

static pj_entry *find_entry(const pj_manifest *manifest, const char *class_name, size_t length) {
    pj_entry *entry;
    HASH_FIND(hh, manifest->entries, class_name, (unsigned)length, entry);
    return entry;
}

const pj_entry *pj_manifest_entry(const pj_manifest *manifest, const char *class_name,
                                  size_t length) {
    return find_entry(manifest, class_name, length);
}

pj_entry *pj_manifest_add_entry(pj_manifest *manifest, const char *class_name) {
    size_t length = strlen(class_name);
    pj_entry *entry = find_entry(manifest, class_name, length);
    if (entry != NULL) {
        return entry;
    }
    entry = calloc(1, sizeof *entry + length + 1);
    if (entry == NULL) {
        return NULL;
    }
    memcpy(entry->name, class_name, length + 1);
    HASH_ADD_KEYPTR(hh, manifest->entries, entry->name, (unsigned)length, entry);
    if (entry->hh.tbl == NULL) {
        free(entry);
        return NULL;
    }
    return entry;
}

/* Files are read one after another, so a repeat is the last. */
static bool add_entry_source(pj_entry *entry, const pj_source *source) {
    size_t count = entry->source_count;
    if (count > 0 && entry->sources[count - 1] == source) {
        return true;
    }
    pj_source **grown = (pj_source **)realloc((void *)entry->sources, (count + 1) * sizeof(void *));
    if (grown == NULL) {
        return false;
    }
    entry->sources = grown;
    grown[entry->source_count++] = (pj_source *)source;
    return true;
}

void pj_entry_mark_used(const pj_entry *entry) {
    for (size_t i = 0; i < entry->source_count; i++) {
        entry->sources[i]->is_used = true;
    }
}

bool pj_entry_add(pj_entry *entry, const pj_listed *listed) {
    if (!add_entry_source(entry, listed->source)) {
        return false;
    }
    if (entry->count == entry->capacity) {
        size_t capacity = entry->capacity + entry->capacity / 2 + 2;
        pj_listed *grown = realloc(entry->listed, capacity * sizeof *grown);
        if (grown == NULL) {
            return false;
        }
        entry->listed = grown;
        entry->capacity = capacity;
    }
    /* One block holds both strings; `name` owns it. */
    size_t name_size = strlen(listed->name) + 1;
    size_t parameters_size = listed->parameters == NULL ? 0 : strlen(listed->parameters) + 1;
    char *strings = malloc(name_size + parameters_size);
    if (strings == NULL) {
        return false;
    }
    pj_listed *copy = &entry->listed[entry->count++];
    *copy = *listed;
    copy->name = memcpy(strings, listed->name, name_size);
    if (listed->parameters != NULL) {
        copy->parameters = memcpy(strings + name_size, listed->parameters, parameters_size);
    }
    return true;
}

static int compare_name(const pj_listed *listed, pj_listed_kind kind, const char *name) {
    return listed->kind != kind ? (int)listed->kind - (int)kind : strcmp(listed->name, name);
}

static int compare_member(const pj_listed *a, const pj_listed *b) {
    int order = compare_name(a, b->kind, b->name);
    return order != 0 ? order
                      : strcmp(a->parameters == NULL ? "" : a->parameters,
                               b->parameters == NULL ? "" : b->parameters);
}

static int compare_listed(const void *left, const void *right) {
    const pj_listed *a = left;
    const pj_listed *b = right;
    int order = compare_member(a, b);
    if (order == 0) {
        order = strcmp(a->condition == NULL ? "" : a->condition->name,
                       b->condition == NULL ? "" : b->condition->name);
    }
    return order != 0 ? order : strcmp(a->source->path, b->source->path);
}

static void sort_entry(pj_entry *entry) {
    if (entry->count < 2) {
        return;
    }
    qsort(entry->listed, entry->count, sizeof *entry->listed, compare_listed);
    size_t kept = 1;
    for (size_t i = 1; i < entry->count; i++) {
        const pj_listed *last = &entry->listed[kept - 1];
        const pj_listed *next = &entry->listed[i];
        /* What always applies sorts first, and covers the same member under any condition. */
        if (compare_member(last, next) == 0 &&
            (last->condition == NULL || last->condition == next->condition)) {
            free((void *)next->name);
        } else {
            entry->listed[kept++] = *next;
        }
    }
    entry->count = kept;
}

static int compare_entries(const pj_entry *a, const pj_entry *b) {
    return strcmp(a->name, b->name);
}

void pj_manifest_sort(pj_manifest *manifest) {
    HASH_SORT(manifest->entries, compare_entries);
    for (pj_entry *entry = manifest->entries; entry != NULL; entry = entry->hh.next) {
        sort_entry(entry);
    }
}

static int compare_key(const pj_listed *listed, const pj_listed *key, size_t length) {
    const char *parameters = listed->parameters == NULL ? "" : listed->parameters;
    int order = compare_name(listed, key->kind, key->name);
    order = order != 0 ? order : strncmp(parameters, key->parameters, length);
    return order != 0 ? order : parameters[length] != '\0';
}

size_t pj_entry_find(const pj_entry *entry, pj_listed_kind kind, const char *name,
                     const char *parameters, size_t length, size_t *first) {
    const pj_listed key = {.kind = kind, .name = name, .parameters = parameters};
    size_t low = 0;
    for (size_t high = entry->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_key(&entry->listed[middle], &key, length) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    size_t end = low;
    while (end < entry->count && compare_key(&entry->listed[end], &key, length) == 0) {
        end++;
    }
    *first = low;
    return end - low;
}

void pj_manifest_free(pj_manifest *manifest) {
    pj_entry *entry = manifest->entries;
    HASH_CLEAR(hh, manifest->entries);
    for (pj_entry *next; entry != NULL; entry = next) {
        next = entry->hh.next;
        for (size_t i = 0; i < entry->count; i++) {
            free((void *)entry->listed[i].name);
        }
        free(entry->listed);
        free((void *)entry->sources);
        free(entry);
    }
    pj_condition *condition = manifest->conditions;
    HASH_CLEAR(hh, manifest->conditions);
    for (pj_condition *next; condition != NULL; condition = next) {
        next = condition->hh.next;
        free(condition);
    }
    for (pj_source *source = manifest->sources, *next; source != NULL; source = next) {
        next = source->next;
        free(source);
    }
    *manifest = (pj_manifest){0};
}
