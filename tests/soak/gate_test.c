/*
 * The real gate and the real accessors' assembly, against a collector that moves a block of malloc.
 *
 * ThreadSanitizer sees neither the assembly nor the membarrier. `enter` and `leave` tell it what
 * x86-64 gives: the load of *open* acquires, and the clearing of *busy* releases. It then checks
 * gate.c's halves of those pairs, its lock and its list. That a thread is either waited for or kept
 * out is not something that it can check; the counts here and gate.pml do.
 */
#include "hotspot/gate.h"
#include "hotspot/hotspot.h"
#include "unit.h"

#include <prejni/internal/gate.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define TELL_TSAN(what, word) __tsan_##what((char *)__builtin_thread_pointer() + gate + (word))
#else
#define TELL_TSAN(what, word)
#endif

enum {
    WRITERS = 2,
    COLLECTIONS = 1000,
    WRITES_PER_THREAD = 50000
};

typedef struct {
    long counts[WRITERS];
} object;

static object *slot;
static ptrdiff_t gate;
/* Only ever relaxed, so that they order nothing for the gate. */
static atomic_bool is_over;
static atomic_long direct_writes;
/* Each is one writer's. */
static long writes[WRITERS];

#define PEEK(place) atomic_load_explicit(&(place), memory_order_relaxed)

void prejni_join_gate_(void) {
    pj_hotspot_join_gate();
}

/* Hidden from ThreadSanitizer: it reads the slot before `enter` can speak of *open*. */
__attribute__((noinline, no_sanitize("thread"))) static object *pass_gate(void) {
    return (object *)prejni_enter_gate_(gate, (jobject)&slot);
}

static object *enter(void) {
    object *found = pass_gate();
    if (found != NULL) {
        TELL_TSAN(acquire, PREJNI_GATE_OPEN);
    }
    return found;
}

static void leave(void) {
    TELL_TSAN(release, PREJNI_GATE_BUSY);
    prejni_leave_gate_(gate);
}

/* Where the gate is closed, holding it stands in for the JNI call. */
static void *write_for_a_while(void *count) {
    ptrdiff_t writer = (long *)count - writes;
    for (int i = 0; i < WRITES_PER_THREAD && !PEEK(is_over); i++) {
        object *direct = enter();
        if (direct != NULL) {
            direct->counts[writer]++;
            leave();
            atomic_store_explicit(&direct_writes, PEEK(direct_writes) + 1, memory_order_relaxed);
        } else if (pj_gate_block_collections()) {
            ((object *)pj_dereference((jobject)&slot))->counts[writer]++;
            pj_gate_unblock_collections();
        } else {
            continue;
        }
        writes[writer]++;
    }
    return NULL;
}

/* Threads join the gate and leave it all the time. */
static void *write_on_new_threads(void *count) {
    while (!PEEK(is_over)) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, write_for_a_while, count) != 0) {
            abort();
        }
        pthread_join(thread, NULL);
    }
    return NULL;
}

static void move(void) {
    object *old = slot;
    object *copy = malloc(sizeof *copy);
    assert_non_null(copy);
    slot = memcpy(copy, old, sizeof *copy);
    free(old);
}

/* This also proves that the gate opens again. */
static void await_direct_write(void) {
    for (long before = PEEK(direct_writes); PEEK(direct_writes) == before;) {
        usleep(1);
    }
}

static void no_write_is_lost_to_a_move(void **state) {
    (void)state;
    if (!pj_gate_is_possible()) {
        skip();
    }
    slot = calloc(1, sizeof *slot);
    gate = pj_hotspot_gate_offset();
    assert_true(pj_gate_start());
    pthread_t writers[WRITERS];
    for (size_t i = 0; i < WRITERS; i++) {
        assert_int_equal(pthread_create(&writers[i], NULL, write_on_new_threads, &writes[i]), 0);
    }
    assert_true(pj_gate_await());
    for (int i = 0; i < COLLECTIONS; i++) {
        await_direct_write();
        pj_gate_close();
        if (i % 2 == 0) {
            pj_gate_close();
            move();
            pj_gate_reopen();
            sched_yield();
        }
        move();
        pj_gate_reopen();
    }

    /* After VMDeath, the last collection may yet finish, and others come unannounced. */
    await_direct_write();
    pj_gate_close_for_good();
    pj_gate_reopen();
    for (int i = 0; i < 100; i++) {
        move();
        usleep(1);
    }
    atomic_store_explicit(&is_over, true, memory_order_relaxed);
    for (size_t i = 0; i < WRITERS; i++) {
        pthread_join(writers[i], NULL);
        assert_int_equal(slot->counts[i], writes[i]);
    }
    free(slot);
}

int main(void) {
    /* A gate that stays closed leaves the collector waiting. */
    alarm(240);
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_write_is_lost_to_a_move)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
