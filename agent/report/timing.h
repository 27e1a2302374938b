/*
 * The mean time of a call, from a sample. Calls are timed in short bursts, which grow further apart
 * as a place makes more calls. The second half of a burst goes to the VM's own function, so that
 * what the agent saves is measured on the program's own arguments, with warm caches on both sides.
 */
#ifndef PJ_AGENT_REPORT_TIMING_H
#define PJ_AGENT_REPORT_TIMING_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

/* Each sample counts as often as the calls that it stands for. */
typedef struct {
    _Atomic(int64_t) weight;
    _Atomic(int64_t) nanoseconds;
    /* The same with each sample cut short, so that a few long ones do not decide a difference. */
    _Atomic(int64_t) capped_nanoseconds;
} pj_samples;

/* Start from zeros. Threads share it. */
typedef struct {
    pj_samples actual;
    pj_samples in_vm;
    atomic_uint short_calls_in_a_row;
    /* The function can run a class loader or an initialiser, so a long call is not JNI's time. */
    bool may_run_java;
} pj_timing;

typedef struct {
    /* 0 for a call that only warms the caches. */
    int64_t weight;
    bool is_in_vm;
} pj_sample;

/* Calls are numbered from 0. After one that is part of a burst: how many come before the next. */
uint32_t pj_calls_until_burst(uint64_t number);

/* For a call that is part of a burst. */
pj_sample pj_sample_of(uint64_t number);

typedef struct {
    pj_timing *timing;
    pj_sample sample;
    /* The thread's CPU time, or negative if it was not read. */
    int64_t cpu;
    /* Two readings with nothing between them: the clock's own cost. */
    struct timespec before, start;
} pj_stopwatch;

static inline int64_t pj_nanoseconds(struct timespec time) {
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static inline int64_t pj_read_clock(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return pj_nanoseconds(now);
}

void pj_stopwatch_prepare(pj_stopwatch *watch, pj_timing *timing, pj_sample sample);
void pj_stopwatch_record(const pj_stopwatch *watch, const struct timespec *end);

/* Inlined, so that nothing but the timed call lies between the readings. */
__attribute__((always_inline)) static inline void
pj_stopwatch_start(pj_stopwatch *watch, pj_timing *timing, pj_sample sample) {
    pj_stopwatch_prepare(watch, timing, sample);
    clock_gettime(CLOCK_MONOTONIC, &watch->before);
    clock_gettime(CLOCK_MONOTONIC, &watch->start);
}

__attribute__((always_inline)) static inline void pj_stopwatch_stop(const pj_stopwatch *watch) {
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &end);
    pj_stopwatch_record(watch, &end);
}

/* In nanoseconds. What is saved is 0 until it has been measured, and negative if the VM is faster.
 */
double pj_mean_time(const pj_timing *timing);
double pj_mean_saving(const pj_timing *timing);

#endif
