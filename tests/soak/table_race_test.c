/*
 * Threads read the look-up table while others change it. The argument picks the test: they share
 * one table, and only where entries are used again does ThreadSanitizer need a suppression.
 */
#include "cache/map.h"
#include "unit.h"

#include <pthread.h>
#include <stdio.h>

enum {
    THREADS = 4,
    EACH = 8000,
    NAME_SIZE = 16
};

struct pj_klass_layout pj_klass_layout = {.clears_in_pauses = true};

/* A key's value points here, to what its writer stored before the put. */
static size_t payloads[THREADS * EACH];
/* Only ever relaxed, so that they order nothing for the table. */
static atomic_size_t latest[THREADS];
static atomic_long wrong;
static uintptr_t loaded = 1;

static pj_key key_of(size_t number, char *name) {
    snprintf(name, NAME_SIZE, "field%zu", number);
    return (pj_key){number % 7, name, "I", 0};
}

static void *put_and_get(void *progress) {
    size_t self = (size_t)((atomic_size_t *)progress - latest);
    char name[NAME_SIZE];
    for (size_t number = self * EACH; number < (self + 1) * EACH; number++) {
        payloads[number] = number;
        pj_key key = key_of(number, name);
        bool is_right =
            pj_table_make_room(NULL, key) && pj_table_put(key, &payloads[number], (jweak)&loaded);
        atomic_store_explicit(&latest[self], number, memory_order_relaxed);
        for (size_t other = 0; other < THREADS; other++) {
            size_t wanted = PJ_RELAXED(&latest[other]);
            const size_t *found = pj_table_get(NULL, key_of(wanted, name));
            is_right &= found == NULL || *found == wanted;
        }
        atomic_fetch_add_explicit(&wrong, !is_right, memory_order_relaxed);
    }
    return NULL;
}

static void race(void *(*body)(void *)) {
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, body, &latest[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    assert_int_equal(wrong, 0);
}

static void growth_loses_and_confuses_nothing(void **state) {
    (void)state;
    race(put_and_get);
    assert_int_equal(pj_table_count(), THREADS * EACH);
    for (size_t number = 0; number < (size_t)THREADS * EACH; number++) {
        char name[NAME_SIZE];
        assert_ptr_equal(pj_table_get(NULL, key_of(number, name)), &payloads[number]);
    }
}

/* The class of one key after another is unloaded, and the sweep frees its entry for the next. */
static void *put_and_unload(void *progress) {
    size_t self = (size_t)((atomic_size_t *)progress - latest);
    static atomic_uintptr_t classes[THREADS * EACH];
    char name[NAME_SIZE];
    for (size_t number = self * EACH; number < (self + 1) * EACH; number++) {
        pj_key key = key_of(number, name);
        atomic_store_explicit(&classes[number], 1, memory_order_relaxed);
        bool is_right = pj_table_make_room(NULL, key) &&
                        pj_table_put(key, &payloads[number], (jweak)&classes[number]);
        atomic_store_explicit(&latest[self], number, memory_order_relaxed);
        for (size_t other = 0; other < THREADS; other++) {
            size_t wanted = PJ_RELAXED(&latest[other]);
            const size_t *found = pj_table_get(NULL, key_of(wanted, name));
            is_right &= found == NULL || found == &payloads[wanted];
        }
        atomic_store_explicit(&classes[number], 0, memory_order_relaxed);
        is_right &= pj_table_get(NULL, key_of(number, name)) == NULL;
        atomic_fetch_add_explicit(&wrong, !is_right, memory_order_relaxed);
    }
    return NULL;
}

static void reuse_confuses_nothing(void **state) {
    (void)state;
    race(put_and_unload);
    for (size_t i = 0; i < THREADS * (size_t)EACH; i++) {
        pj_table_make_room(NULL, (pj_key){0, "", "", 0});
    }
    assert_int_equal(pj_table_count(), 0);
}

int main(int count, char **arguments) {
    const struct CMUnitTest growth[] = {cmocka_unit_test(growth_loses_and_confuses_nothing)};
    const struct CMUnitTest reuse[] = {cmocka_unit_test(reuse_confuses_nothing)};
    return count > 1 && strcmp(arguments[1], "reuse") == 0
               ? cmocka_run_group_tests(reuse, NULL, NULL)
               : cmocka_run_group_tests(growth, NULL, NULL);
}
