/* A memory barrier on every thread of the process, which lets their fast paths go without one. */
#ifndef PJ_AGENT_HOTSPOT_SYSTEM_BARRIER_H
#define PJ_AGENT_HOTSPOT_SYSTEM_BARRIER_H

#include <linux/membarrier.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

/*
 * Waiting this long stands in for the barrier. A processor holds a store back for microseconds, and
 * never across an interrupt.
 */
#define PJ_STORE_DELAY_NANOSECONDS 100000000

/* The kernel's numbers for the commands that older headers than Linux 5.10's lack. */
enum {
    PJ_MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ = 1 << 7,
    PJ_MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ = 1 << 8
};

static inline long pj_membarrier(int command) {
    return syscall(SYS_membarrier, command, 0, 0);
}

/*
 * Registers the process if need be, which takes about 10 ms: the first time, and after a checkpoint
 * was restored. It can fail at any time, as under a new seccomp filter.
 */
static inline bool pj_registered_barrier(int command, int registration) {
    return pj_membarrier(command) == 0 ||
           (pj_membarrier(registration) == 0 && pj_membarrier(command) == 0);
}

static inline bool pj_system_barrier(void) {
    return pj_registered_barrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED,
                                 MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
}

/* Also makes each thread abandon the restartable sequence that it is in. Needs Linux 5.10. */
static inline bool pj_restarting_barrier(void) {
    return pj_registered_barrier(PJ_MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ,
                                 PJ_MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ);
}

#endif
