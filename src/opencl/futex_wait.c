/* A short sleep until an event ends, whose waking takes no call into Java. See EventWaiter.java. */
#include "binding.h"

#include <CL/cl.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
    FUTEXES = 256
};

/*
 * Never freed, since a driver may call back late or twice. Such a call, or one for another sleeper
 * that has the same futex, only ends a sleep early. The futex only wakes: Java queries the status
 * again.
 */
static atomic_uint futexes[FUTEXES];
static atomic_uint sleeps;

static void CL_CALLBACK wake(cl_event event, cl_int status, void *futex) {
    (void)event;
    (void)status;
    atomic_fetch_add((atomic_uint *)futex, 1);
    syscall(SYS_futex, futex, FUTEX_WAKE_PRIVATE, INT_MAX, NULL, NULL, 0);
}

PJ_NATIVE(void, sleepUntilEnd, jlong function, jlong event, jint nanos) {
    __typeof__(clSetEventCallback) *set_callback = PJ_POINTER(function);
    atomic_uint *futex = &futexes[atomic_fetch_add(&sleeps, 1) % FUTEXES];
    unsigned before = atomic_load(futex);
    if (set_callback(PJ_POINTER(event), CL_COMPLETE, wake, futex) == CL_SUCCESS &&
        atomic_load(futex) == before) {
        const struct timespec longest = {.tv_nsec = nanos};
        syscall(SYS_futex, futex, FUTEX_WAIT_PRIVATE, before, &longest, NULL, 0);
    }
}
