#include "heap_gate.h"

#include "java_thread.h"
#include "system_barrier.h"
#include "vm_structs.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>

enum {
    /* Registering for the barrier takes 10 ms, in which the process can't end: a short one skips
     * it.
     */
    UNFENCE_AFTER_NANOSECONDS = 100000000,
    YIELDS_BEFORE_SLEEPING = 100
};

struct pj_entries pj_entries = {PJ_ENTRY_CLOSED, PJ_ENTRY_CLOSED};

/* Guards changes of the entries. A collection does not take it. */
static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;
static bool may_unfence;
static bool is_closed;
/* Set before the fence goes, and cleared once it is back on every thread. */
static atomic_bool needs_barrier;

static struct {
    const uintptr_t *current;
    ptrdiff_t length, threads;
} thread_list;

static void sleep_for(long nanoseconds) {
    struct timespec left = {.tv_nsec = nanoseconds};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

/* Makes every thread's stores visible, and makes it see this thread's. */
static bool synchronise(void) {
    bool has_barrier = pj_system_barrier();
    if (!has_barrier) {
        sleep_for(PJ_STORE_DELAY_NANOSECONDS);
    }
    return has_barrier;
}

/* The caller holds the lock. */
static void change_to(pj_entry entry) {
    may_unfence = false;
    atomic_store(&pj_entries.heap, entry);
    if (atomic_load(&needs_barrier)) {
        synchronise();
    }
}

static void *unfence(void *unused) {
    sleep_for(UNFENCE_AFTER_NANOSECONDS);
    bool has_barrier = pj_system_barrier();
    pthread_mutex_lock(&changing);
    if (has_barrier && may_unfence) {
        atomic_store(&needs_barrier, true);
        atomic_store(&pj_entries.heap, PJ_ENTRY_UNFENCED);
    }
    pthread_mutex_unlock(&changing);
    return unused;
}

/* The thread takes no signals: it is none of the VM's. */
static void unfence_later(void) {
    sigset_t all;
    sigset_t before;
    pthread_t thread;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (pthread_create(&thread, NULL, unfence, NULL) == 0) {
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void pj_heap_gate_open(bool collections_are_announced) {
    thread_list.current = pj_vm_static("ThreadsSMRSupport", "_java_thread_list");
    thread_list.length = pj_vm_offset("ThreadsList", "_length");
    thread_list.threads = pj_vm_offset("ThreadsList", "_threads");
    /* The VM then runs the barrier itself, for every safepoint and handshake. */
    bool vm_has_barrier = pj_vm_flag("UseSystemMemoryBarrier");
    pj_entry entry = vm_has_barrier ? PJ_ENTRY_UNFENCED : PJ_ENTRY_FENCED;
    pthread_mutex_lock(&changing);
    if (!is_closed) {
        atomic_store(&pj_entries.vm, entry);
        atomic_store(&pj_entries.heap, entry);
        may_unfence = collections_are_announced && !vm_has_barrier && thread_list.current != NULL &&
                      (thread_list.length | thread_list.threads) >= 0;
        if (may_unfence) {
            unfence_later();
        }
    }
    pthread_mutex_unlock(&changing);
}

void pj_heap_gate_wait(void) {
    if (!atomic_load(&needs_barrier)) {
        return;
    }
    if (!pj_system_barrier()) {
        /* As under a new seccomp filter. Only this collection has to wait in its place. */
        pj_entry unfenced = PJ_ENTRY_UNFENCED;
        atomic_compare_exchange_strong(&pj_entries.heap, &unfenced, PJ_ENTRY_FENCED);
        sleep_for(PJ_STORE_DELAY_NANOSECONDS);
        atomic_store(&needs_barrier, false);
    }
    /* The list does not change during a safepoint. */
    uintptr_t list = *thread_list.current;
    const uintptr_t *threads = PJ_AT(const uintptr_t *, list, thread_list.threads);
    ptrdiff_t state = pj_layout.thread.state - pj_layout.thread.start;
    for (unsigned i = PJ_AT(unsigned, list, thread_list.length); i-- > 0;) {
        /* Acquire: the thread's last write is in the heap before the object is copied. */
        for (int tries = 0;
             __atomic_load_n(&PJ_AT(int, threads[i], state), __ATOMIC_ACQUIRE) == PJ_THREAD_IN_VM;
             tries++) {
            if (tries < YIELDS_BEFORE_SLEEPING) {
                sched_yield();
            } else {
                sleep_for(10000);
            }
        }
    }
}

void pj_heap_gate_fence(void) {
    pthread_mutex_lock(&changing);
    change_to(atomic_load(&pj_entries.vm));
    pthread_mutex_unlock(&changing);
}

void pj_heap_gate_close(void) {
    pthread_mutex_lock(&changing);
    is_closed = true;
    atomic_store(&pj_entries.vm, PJ_ENTRY_CLOSED);
    change_to(PJ_ENTRY_CLOSED);
    pthread_mutex_unlock(&changing);
}
