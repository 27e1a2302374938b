/* What the library asks of the system, for one that has no JVM to run on. */
#include "core/callback/ring.h"
#include "core/os/os.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

enum {
    PRODUCERS = 4,
    EACH = 5 * PJ_RING_RECORDS,
    BATCH = 100
};

#define REQUIRE(condition) require(condition, #condition)

static pj_ring *ring;
static atomic_int ended;
static long ids[PRODUCERS];

static void require(bool holds, const char *text) {
    if (!holds) {
        fprintf(stderr, "failed: %s\n", text);
        _Exit(1);
    }
}

static void count_end(void) {
    ended++;
}

static void *produce(void *id) {
    *(long *)id = pj_thread_id();
    char name[PJ_THREAD_NAME_SIZE] = "";
    pj_set_thread_name("producer");
    pj_get_thread_name(name);
    REQUIRE(strcmp(name, "producer") == 0);
    REQUIRE(pj_at_thread_end(count_end));
    for (int64_t i = 1; i <= EACH; i++) {
        REQUIRE(pj_ring_put(ring, i, (long *)id - ids, 0, 0));
    }
    return NULL;
}

static bool say_exit(long thread) {
    REQUIRE(thread == PJ_ANY_THREAD);
    pj_print_error("the exit was seen\n");
    return false;
}

int main(void) {
    static atomic_bool refusing;
    ring = pj_ring_new(&refusing);
    REQUIRE(ring != NULL);
    pthread_t threads[PRODUCERS];
    for (size_t i = 0; i < PRODUCERS; i++) {
        REQUIRE(pthread_create(&threads[i], NULL, produce, &ids[i]) == 0);
    }
    int64_t last[PRODUCERS] = {0};
    for (size_t left = (size_t)PRODUCERS * EACH, count; left != 0; left -= count) {
        pj_record records[BATCH];
        count = pj_ring_take(ring, records, BATCH);
        for (size_t i = 0; i < count; i++) {
            REQUIRE(records[i].token == ++last[records[i].words[0]]);
        }
    }
    for (size_t i = 0; i < PRODUCERS; i++) {
        pthread_join(threads[i], NULL);
        REQUIRE(ids[i] != PJ_ANY_THREAD && ids[i] != pj_thread_id());
    }
    REQUIRE(ended == PRODUCERS);
    pj_ring_close(ring);
    pj_ring_free(ring);
    pj_at_process_exit(say_exit);
    puts("all is well");
    return 0;
}
