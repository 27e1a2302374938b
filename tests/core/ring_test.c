#include "core/callback/ring.h"
#include "unit.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    PRODUCERS = 4,
    EACH = 3000000,
    BATCH = 100
};

static pj_ring *ring;
static atomic_bool refusing;
static _Atomic int64_t next[PRODUCERS];

static void a_full_ring_keeps_everything_in_order(void **state) {
    (void)state;
    ring = pj_ring_new(&refusing);
    int64_t put = 0;
    int64_t taken = 0;
    /* Each round overfills it, then takes only some, so puts meet a chain that is half read. */
    for (int round = 0; round < 6; round++) {
        for (int i = 0; round < 5 && i < 6 * PJ_RING_RECORDS + 7; i++) {
            assert_true(pj_ring_put(ring, ++put, 0, 0, 0));
        }
        for (int64_t goal = round < 5 ? put - 1000 : put; taken < goal;) {
            pj_record records[BATCH];
            size_t count = pj_ring_take(ring, records, BATCH);
            for (size_t i = 0; i < count; i++) {
                assert_int_equal(records[i].token, ++taken);
            }
        }
    }
    pj_ring_close(ring);
    assert_int_equal(pj_ring_take(ring, &(pj_record){0}, 1), 0);
    pj_ring_free(ring);
}

/* ThreadSanitizer keeps a clock for each cell, which would take gigabytes. */
#ifndef __SANITIZE_THREAD__
static long resident_mebibytes(void) {
    char text[128];
    FILE *file = fopen("/proc/self/statm", "r");
    assert_non_null(file);
    assert_non_null(fgets(text, sizeof text, file));
    fclose(file);
    char *second;
    strtol(text, &second, 10);
    return strtol(second, NULL, 10) * sysconf(_SC_PAGESIZE) >> 20;
}

static void a_burst_is_limited_and_its_memory_goes_back(void **state) {
    (void)state;
    ring = pj_ring_new(&refusing);
    long before = resident_mebibytes();
    int64_t put = 0;
    while (put < 2L * PJ_RING_MOST_RECORDS && pj_ring_put(ring, put + 1, 0, 0, 0)) {
        put++;
    }
    assert_in_range(put, PJ_RING_MOST_RECORDS, PJ_RING_MOST_RECORDS + PJ_RING_RECORDS);
    long growth = resident_mebibytes() - before;
    for (int64_t taken = 0; taken < put;) {
        pj_record records[BATCH];
        size_t count = pj_ring_take(ring, records, BATCH);
        taken += (int64_t)count;
        assert_int_equal(records[count - 1].token, taken);
    }
    assert_true(resident_mebibytes() - before < growth / 8);
    for (int i = 0; i < 2 * PJ_RING_RECORDS; i++) {
        assert_true(pj_ring_put(ring, 1, 0, 0, 0));
    }
    pj_ring_free(ring);
}
#endif

static void a_refused_record_is_never_delivered(void **state) {
    (void)state;
    atomic_bool is_refusing = true;
    ring = pj_ring_new(&is_refusing);
    assert_false(pj_ring_put(ring, 42, 0, 0, 0));
    pj_record record;
    assert_int_equal(pj_ring_take(ring, &record, 1), 1);
    assert_int_equal(record.token, PJ_RING_NO_TOKEN);
    pj_ring_free(ring);
}

static void *produce(void *producer) {
    for (int64_t i = 0; i < EACH; i++) {
        pj_ring_put(ring, (intptr_t)producer, i, ~i, -i);
        /* The first rounds stay within the ring, so that segments are used again at once. */
        while (i % 1000 == 0 && i < EACH - 100000 &&
               i - next[(intptr_t)producer - 1] > PJ_RING_RECORDS / PRODUCERS - 1000) {
            sched_yield();
        }
        if (i % 100000 == 0) {
            /* Lets the consumer fall asleep. */
            usleep(500);
        }
    }
    return NULL;
}

static void racing_producers_lose_and_tear_nothing(void **state) {
    (void)state;
    ring = pj_ring_new(&refusing);
    pthread_t threads[PRODUCERS];
    for (intptr_t i = 0; i < PRODUCERS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, produce, (void *)(i + 1)), 0);
    }
    for (size_t left = (size_t)PRODUCERS * EACH; left != 0;) {
        pj_record records[BATCH];
        size_t count = pj_ring_take(ring, records, BATCH);
        for (size_t i = 0; i < count; i++) {
            assert_in_range(records[i].token, 1, PRODUCERS);
            int64_t expected = next[records[i].token - 1]++;
            const int64_t words[] = {expected, ~expected, -expected};
            assert_memory_equal(records[i].words, words, sizeof words);
        }
        left -= count;
    }
    for (size_t i = 0; i < PRODUCERS; i++) {
        pthread_join(threads[i], NULL);
    }
    pj_ring_free(ring);
}

int main(void) {
    /* A lost record or wake-up leaves the consumer waiting. */
    alarm(240);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_ring_keeps_everything_in_order),
#ifndef __SANITIZE_THREAD__
        cmocka_unit_test(a_burst_is_limited_and_its_memory_goes_back),
#endif
        cmocka_unit_test(a_refused_record_is_never_delivered),
        cmocka_unit_test(racing_producers_lose_and_tear_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
