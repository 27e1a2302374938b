/*
 * One class's members by name and descriptor. Its user locks it. There can be very many members,
 * and uthash's links would be twice the size of one.
 */
#ifndef PJ_AGENT_RECORDS_H
#define PJ_AGENT_RECORDS_H

#include "registry.h"

/* Start from {0}. */
typedef struct {
    /* A hash table with linear probing, whose capacity is 0 or a power of two. */
    struct pj_record **slots;
    uint32_t capacity;
    uint32_t count;
} pj_records;

/* NULL if there is none. */
pj_member *pj_records_find(const pj_records *records, const char *name, const char *descriptor);

/* Likewise, but first adds copies of the arguments if there is none and memory allows. */
pj_member *pj_records_intern(pj_records *records, const char *name, const char *descriptor,
                             const pj_member *member);

/* Calls `on_member` for the fields and then the methods, by name. */
void pj_records_visit(const pj_records *records, const pj_registry_visitor *visitor);

void pj_records_free(pj_records *records);

#endif
