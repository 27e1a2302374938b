#include "core/access/rows.h"

#include <prejni/internal/gate.h>

#include <pthread.h>
#include <stdlib.h>

enum {
    PAGE_ROWS = PREJNI_PAGE_ROWS_,
    PAGES = (PJ_MOST_ROWS + 1) / PAGE_ROWS
};

prejni_row_ prejni_first_page_[PAGE_ROWS];
prejni_cell_ prejni_first_holders_[PAGE_ROWS];
prejni_row_ *prejni_pages_[PAGES];

static pthread_mutex_t rows_lock = PTHREAD_MUTEX_INITIALIZER;
/* Row 0 is never handed out. */
static size_t next_row = 1;
static size_t rows_in_use;
/* The bits of the first free row, whose `extra.value` has the next; 0 ends the list. */
static uint64_t free_rows;

static size_t index_of(uint64_t bits) {
    return (bits & PREJNI_ROW_MASK) >> PREJNI_ROW_SHIFT;
}

static uint64_t take_one(void) {
    uint64_t bits = free_rows;
    if (bits != 0) {
        free_rows = prejni_row_of_(bits)->extra.value;
    } else {
        if (next_row > PJ_MOST_ROWS) {
            return 0;
        }
        prejni_row_ **page = &prejni_pages_[next_row / PAGE_ROWS];
        if (*page == NULL) {
            *page = next_row < PAGE_ROWS ? prejni_first_page_ : malloc(sizeof prejni_first_page_);
        }
        if (*page == NULL) {
            return 0;
        }
        bits = (uint64_t)next_row++ << PREJNI_ROW_SHIFT;
    }
    *prejni_row_of_(bits) = (prejni_row_){0};
    rows_in_use++;
    return bits;
}

static void give_back(const uint64_t *handles, size_t count) {
    for (size_t i = 0; i < count; i++) {
        prejni_row_ *row = prejni_row_of_(handles[i]);
        free(row->deferred);
        *row = (prejni_row_){.extra.value = free_rows};
        if (index_of(handles[i]) < PAGE_ROWS) {
            prejni_first_holders_[index_of(handles[i])] = NULL;
        }
        free_rows = handles[i] & PREJNI_ROW_MASK;
    }
    rows_in_use -= count;
    /* After the last table, the library may be unloaded: leave nothing allocated. */
    if (rows_in_use == 0) {
        for (size_t page = 1; page < PAGES && prejni_pages_[page] != NULL; page++) {
            free(prejni_pages_[page]);
            prejni_pages_[page] = NULL;
        }
        next_row = 1;
        free_rows = 0;
    }
}

bool pj_rows_take(uint64_t *handles, size_t count) {
    pthread_mutex_lock(&rows_lock);
    size_t taken = 0;
    while (taken < count && (handles[taken] = take_one()) != 0) {
        taken++;
    }
    if (taken < count) {
        give_back(handles, taken);
    }
    pthread_mutex_unlock(&rows_lock);
    return taken == count;
}

void pj_row_store_id(uint64_t bits, void *id) {
    prejni_row_ *row = prejni_row_of_(bits);
    if (pj_has_holder(bits) && prejni_gate_.write_bit != 0 && index_of(bits) < PAGE_ROWS) {
        prejni_cell_ cell = prejni_cell_of_(row->extra.holder);
        __atomic_store_n(&prejni_first_holders_[index_of(bits)], cell, __ATOMIC_RELEASE);
    }
    __atomic_store_n(&row->id, id, __ATOMIC_RELEASE);
}

void pj_rows_give_back(const uint64_t *handles, size_t count) {
    pthread_mutex_lock(&rows_lock);
    give_back(handles, count);
    pthread_mutex_unlock(&rows_lock);
}
