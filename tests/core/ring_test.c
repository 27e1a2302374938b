#include "core/callback/ring.h"
#include "unit.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    PRODUCERS = 4,
    EACH = 3000000,
    BATCH = 100
};

static pj_ring *ring;
static _Atomic int64_t next[PRODUCERS];

static void a_full_ring_keeps_everything_in_order(void **state) {
    (void)state;
    ring = pj_ring_new();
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
    ring = pj_ring_new();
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
        cmocka_unit_test(racing_producers_lose_and_tear_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
