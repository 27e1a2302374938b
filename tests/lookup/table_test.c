/* Readers race with a writer that uses entries again. No JVM: a guard is a word of our own. */
#include "cache/map.h"
#include "unit.h"

#include <pthread.h>
#include <stdio.h>

enum {
    KEYS = 2,
    ROUNDS = 100000,
    READERS = 3
};

struct pj_klass_layout pj_klass_layout = {.clears_in_pauses = true};

static char values[KEYS];
static atomic_bool is_over;
static atomic_long wrong;

static pj_key key_of(uintptr_t owner) {
    return (pj_key){owner, "name", "I", 0};
}

static void *read_all(void *unused) {
    for (uintptr_t i = 0; !is_over; i = (i + 1) % KEYS) {
        const char *value = pj_table_get(NULL, key_of(i));
        if (value != NULL && value != &values[i]) {
            wrong++;
        }
    }
    return unused;
}

/* Removes the entries of unloaded classes. */
static void sweep(void) {
    size_t before = pj_table_count();
    while (pj_table_count() == before) {
        pj_table_make_room(NULL, key_of(0));
    }
}

static void a_reader_never_gets_the_value_of_another_key(void **state) {
    (void)state;
    static atomic_uintptr_t loaded[KEYS];
    pthread_t readers[READERS];
    for (size_t i = 0; i < READERS; i++) {
        assert_int_equal(0, pthread_create(&readers[i], NULL, read_all, NULL));
    }
    /* The one entry passes from key to key. */
    for (uintptr_t round = 0; round < ROUNDS; round++) {
        uintptr_t i = round % KEYS;
        loaded[i] = 1;
        assert_true(pj_table_put(key_of(i), &values[i], (jweak)&loaded[i]));
        assert_ptr_equal(&values[i], pj_table_get(NULL, key_of(i)));
        loaded[i] = 0;
        sweep();
    }
    is_over = true;
    for (size_t i = 0; i < READERS; i++) {
        pthread_join(readers[i], NULL);
    }
    assert_int_equal(0, wrong);
}

/* A Klass here is one byte, its state. */
static void a_class_at_an_old_address_is_not_taken_for_initialised(void **state) {
    (void)state;
    static uint8_t klass;
    static atomic_uintptr_t loaded;
    pj_klass_layout.initialised = 1;
    pj_key key = key_of((uintptr_t)&klass);
    for (int life = 0; life < 2; life++) {
        klass = 0;
        loaded = 1;
        assert_true(pj_table_put(key, values, (jweak)&loaded));
        assert_ptr_equal(values, pj_table_get(NULL, key));
        assert_null(pj_table_get_if_ready(NULL, key));
        klass = 1;
        assert_ptr_equal(values, pj_table_get_if_ready(NULL, key));
        assert_ptr_equal(values, pj_table_get_if_ready(NULL, key));
        loaded = 0;
        assert_null(pj_table_get_if_ready(NULL, key));
        sweep();
    }
}

static void text_past_the_limit_is_not_kept(void **state) {
    (void)state;
    static char name[PJ_TABLE_MOST_TEXT + 1];
    memset(name, 'a', PJ_TABLE_MOST_TEXT);
    assert_false(pj_table_put((pj_key){1, name, "I", 0}, values, NULL));
    assert_true(pj_table_put((pj_key){1, name + 1, "I", 0}, values, NULL));
    assert_ptr_equal(values, pj_table_get(NULL, (pj_key){1, name + 1, "I", 0}));
    assert_null(pj_table_get(NULL, (pj_key){1, name + 2, "aI", 0}));
}

static void a_reused_buffer_is_read_to_its_end(void **state) {
    (void)state;
    static const char *const descriptors[] = {"", "I", "J", "[I", "[J", "[[I", "[[J"};
    static char found[sizeof descriptors / sizeof *descriptors];
    char buffer[4];
    pj_key key = {2, "reused", buffer, 0};
    for (size_t i = 0; i < sizeof found; i++) {
        snprintf(buffer, sizeof buffer, "%s", descriptors[i]);
        assert_true(pj_table_put(key, &found[i], NULL));
    }
    /* Each follows each. */
    for (size_t first = 0; first < sizeof found; first++) {
        for (size_t i = 0; i < 2 * sizeof found; i++) {
            size_t which = i % 2 == 0 ? first : i / 2;
            snprintf(buffer, sizeof buffer, "%s", descriptors[which]);
            assert_ptr_equal(&found[which], pj_table_get(NULL, key));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reader_never_gets_the_value_of_another_key),
        cmocka_unit_test(a_class_at_an_old_address_is_not_taken_for_initialised),
        cmocka_unit_test(text_past_the_limit_is_not_kept),
        cmocka_unit_test(a_reused_buffer_is_read_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
