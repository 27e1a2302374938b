#include "report/timing.h"
#include "unit.h"

/* Makes the calls as a site would, and adds up what the samples stand for. */
static void samples_stand_for_all_calls(void **state) {
    (void)state;
    enum {
        CALLS = 1000000
    };
    int64_t actual = 0;
    int64_t in_vm = 0;
    int64_t timed = 0;
    for (uint64_t number = 0; number < CALLS; number += 1 + pj_calls_until_burst(number)) {
        pj_sample sample = pj_sample_of(number);
        *(sample.is_in_vm ? &in_vm : &actual) += sample.weight;
        timed++;
    }
    assert_in_range(actual, CALLS * 0.99, CALLS * 1.01);
    assert_in_range(in_vm, CALLS * 0.99, CALLS * 1.01);
    assert_in_range(timed, CALLS / 200, CALLS / 100);
}

static void sleep_in_call(pj_timing *timing) {
    pj_stopwatch watch;
    pj_stopwatch_start(&watch, timing, (pj_sample){.weight = 1});
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    pj_stopwatch_stop(&watch);
}

static void waiting_is_not_time_in_jni(void **state) {
    (void)state;
    pj_timing timing = {0};
    while (timing.actual.weight == 0) {
        sleep_in_call(&timing);
    }
    assert_in_range(pj_mean_time(&timing), 1, 10000000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_stand_for_all_calls),
        cmocka_unit_test(waiting_is_not_time_in_jni),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
