#include "timing.h"

enum {
    BURST = 32,
    /* A prime, so that bursts do not keep step with a program's loops. */
    PERIOD = 4093,
    HALF_BURST = BURST / 2,
    WARMING_CALLS = 4,
    /* Fewer calls save nothing worth a comparison. */
    FIRST_COMPARED = 512,
    LONG_NANOSECONDS = 5000,
    /* After this many short calls, a long one is taken for a thread that lost its processor. */
    ENOUGH_SHORT_CALLS = 8
};

/* Bursts start at 0, at the powers of two that follow, and then once in each period. */
static uint64_t burst_start(uint64_t number) {
    if (number >= PERIOD) {
        return number - number % PERIOD;
    }
    return number < BURST ? 0 : UINT64_C(1) << (63 - __builtin_clzll(number));
}

/* The calls from a burst's start to the next one's, for which it stands. */
static uint64_t calls_of_burst(uint64_t start) {
    return start == 0           ? BURST
           : start >= PERIOD    ? PERIOD
           : 2 * start < PERIOD ? start
                                : PERIOD - start;
}

uint32_t pj_calls_until_burst(uint64_t number) {
    uint64_t start = burst_start(number);
    return number + 1 < start + BURST ? 0 : (uint32_t)(calls_of_burst(start) - BURST);
}

pj_sample pj_sample_of(uint64_t number) {
    uint64_t start = burst_start(number);
    int64_t calls = (int64_t)calls_of_burst(start);
    if (start < FIRST_COMPARED) {
        return (pj_sample){.weight = calls / BURST};
    }
    uint64_t position = number - start;
    return (pj_sample){
        .weight = position % HALF_BURST < WARMING_CALLS ? 0 : calls / (HALF_BURST - WARMING_CALLS),
        .is_in_vm = position >= HALF_BURST,
    };
}

/* CPU time takes a system call, which would slow the short call that follows it. */
void pj_stopwatch_prepare(pj_stopwatch *watch, pj_timing *timing, pj_sample sample) {
    bool may_be_long = !timing->may_run_java && timing->short_calls_in_a_row < ENOUGH_SHORT_CALLS;
    *watch = (pj_stopwatch){
        .timing = timing,
        .sample = sample,
        .cpu = may_be_long ? pj_read_clock(CLOCK_THREAD_CPUTIME_ID) : -1,
    };
    /* The first reading in a while is slower than the rest. */
    clock_gettime(CLOCK_MONOTONIC, &watch->before);
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

void pj_stopwatch_record(const pj_stopwatch *watch, const struct timespec *end) {
    pj_timing *timing = watch->timing;
    int64_t clock_cost = pj_nanoseconds(watch->start) - pj_nanoseconds(watch->before);
    int64_t time = pj_nanoseconds(*end) - pj_nanoseconds(watch->start) - clock_cost;
    if (clock_cost > LONG_NANOSECONDS) {
        return;
    }
    if (time <= LONG_NANOSECONDS) {
        if (watch->cpu >= 0) {
            timing->short_calls_in_a_row++;
        }
    } else if (timing->may_run_java) {
        time = LONG_NANOSECONDS;
    } else {
        timing->short_calls_in_a_row = 0;
        if (watch->cpu < 0) {
            return;
        }
        time = least(time, pj_read_clock(CLOCK_THREAD_CPUTIME_ID) - watch->cpu);
    }
    pj_samples *samples = watch->sample.is_in_vm ? &timing->in_vm : &timing->actual;
    samples->weight += watch->sample.weight;
    samples->nanoseconds += watch->sample.weight * time;
    samples->capped_nanoseconds += watch->sample.weight * least(time, LONG_NANOSECONDS);
}

static double mean(int64_t sum, int64_t weight) {
    return sum <= 0 || weight == 0 ? 0 : (double)sum / (double)weight;
}

double pj_mean_time(const pj_timing *timing) {
    return mean(timing->actual.nanoseconds, timing->actual.weight);
}

double pj_mean_saving(const pj_timing *timing) {
    return timing->in_vm.weight == 0
               ? 0
               : mean(timing->in_vm.capped_nanoseconds, timing->in_vm.weight) -
                     mean(timing->actual.capped_nanoseconds, timing->actual.weight);
}
