/* The counts of peers' users, with more pointers in use than there are slots. */
#include "unit.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Runs once, as if the thread were preempted just before it counts itself in without the lock. */
static void (*interruption)(void);

static void interrupt(void) {
    void (*once)(void) = interruption;
    if (once != NULL) {
        interruption = NULL;
        once();
    }
}

#undef atomic_compare_exchange_weak
#define atomic_compare_exchange_weak(...) (interrupt(), atomic_compare_exchange_strong(__VA_ARGS__))
#include "core/access/peer_users.c" /* NOLINT(bugprone-suspicious-include) */

enum {
    POINTERS = 5000,
    THREADS = 4,
    FIELDS = 700,
    ROUNDS = 150000
};

static void give_every_slot_away(void) {
    static char others[POINTERS];
    for (int i = 0; i < POINTERS; i++) {
        pj_close *due;
        assert_true(pj_add_peer_user(&others[i]) && pj_remove_peer_user(&others[i], &due));
    }
}

static void notices_that_its_slot_was_given_away(void **state) {
    pj_close closing, *due;
    assert_true(pj_add_peer_user(state) && pj_remove_peer_user(state, &due));
    interruption = give_every_slot_away;
    assert_true(pj_add_peer_user(state) && interruption == NULL);
    assert_null(pj_close_when_unused(state, &closing));
    assert_true(pj_remove_peer_user(state, &due) && due == &closing);
}

static void follows_a_model(void **state) {
    (void)state;
    static struct {
        int users;
        bool is_closed;
        pj_close closing;
    } model[POINTERS];
    unsigned seed = 1;
    for (int step = 0; step < 400000; step++) {
        int index = rand_r(&seed) % POINTERS;
        int action = rand_r(&seed) % 8;
        void *pointer = &model[index];
        pj_close *closing = &model[index].closing;
        pj_close *due;
        /* Users pile up and drain in turn, so the trees grow and shrink. */
        if (action < (step / 50000 % 2 == 0 ? 4 : 1)) {
            assert_true(pj_add_peer_user(pointer));
            model[index].users++;
        } else if (action < 7 || model[index].is_closed) {
            assert_int_equal(pj_remove_peer_user(pointer, &due), model[index].users > 0);
            model[index].users -= model[index].users > 0;
            bool is_due = model[index].is_closed && model[index].users == 0;
            assert_ptr_equal(due, is_due ? closing : NULL);
            model[index].is_closed &= !is_due;
        } else {
            model[index].is_closed = model[index].users > 0;
            assert_ptr_equal(pj_close_when_unused(pointer, closing),
                             model[index].is_closed ? NULL : closing);
        }
    }
}

/* Not atomic, so that TSan sees a use that is not ordered before the destructor. */
typedef struct {
    bool is_alive;
    pj_close closing;
} resource;

static resource resources[THREADS * ROUNDS];
static _Atomic(resource *) fields[FIELDS];
static atomic_int opened, destroyed, errors;

static void destroy_if_due(resource *closed, const pj_close *due) {
    if (due != NULL) {
        errors += due != &closed->closing || !closed->is_alive;
        closed->is_alive = false;
        destroyed++;
    }
}

static void release(resource *used) {
    pj_close *due = NULL;
    errors += used != NULL && !pj_remove_peer_user(used, &due);
    if (used != NULL) {
        destroy_if_due(used, due);
    }
}

static void replace(_Atomic(resource *) *field, resource *fresh) {
    resource *closed = atomic_exchange(field, fresh);
    if (closed != NULL) {
        destroy_if_due(closed, pj_close_when_unused(closed, &closed->closing));
    }
}

/* Each thread keeps its last uses going, so that slots run out and closes find users. */
static void *use_and_close(void *first_seed) {
    unsigned seed = (unsigned)(uintptr_t)first_seed;
    resource *held[FIELDS / THREADS] = {NULL};
    for (int round = 0; round < ROUNDS; round++) {
        _Atomic(resource *) *field = &fields[rand_r(&seed) % (round % 2 == 0 ? FIELDS : 4)];
        resource *used = atomic_load(field);
        if (used == NULL || rand_r(&seed) % 4 == 0) {
            resource *fresh = &resources[opened++];
            fresh->is_alive = true;
            replace(field, fresh);
        } else if (!pj_add_peer_user(used)) {
            errors++;
        } else if (atomic_load(field) != used) {
            release(used);
        } else {
            resource **place = &held[round % (FIELDS / THREADS)];
            errors += !used->is_alive || (*place != NULL && !(*place)->is_alive);
            release(*place);
            *place = used;
        }
    }
    for (int i = 0; i < FIELDS / THREADS; i++) {
        release(held[i]);
    }
    return NULL;
}

static void destroys_each_once_and_none_in_use(void **state) {
    (void)state;
    pthread_t threads[THREADS];
    for (uintptr_t i = 0; i < THREADS; i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, use_and_close, (void *)i), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    for (int i = 0; i < FIELDS; i++) {
        replace(&fields[i], NULL);
    }
    assert_int_equal(errors, 0);
    assert_int_equal(destroyed, opened);
}

int main(void) {
    /* The model comes last: it leaves users behind. */
    const struct CMUnitTest tests[] = {cmocka_unit_test(destroys_each_once_and_none_in_use),
                                       cmocka_unit_test(notices_that_its_slot_was_given_away),
                                       cmocka_unit_test(follows_a_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
