#include "heap_gate.h"

#include "java_thread.h"
#include "system_barrier.h"
#include "vm_structs.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <time.h>

enum {
    /* Registering for the barrier keeps the process from ending for 10 ms. A short one skips it. */
    UNFENCE_AFTER_NANOSECONDS = 100000000,
    YIELDS_BEFORE_SLEEPING = 100
};

struct pj_entries pj_entries = {PJ_ENTRY_CLOSED, PJ_ENTRY_CLOSED};
/* Each reason to block reads takes 1 from `read_blocks`. The first is that they have not begun. */
prejni_gate_words_ pj_accessor_gate = {.poll_mask = PJ_ENTRY_CLOSED, .read_blocks = -1};

/* Guards changes of the entries. Its holder never calls the VM, so a collection may take it. */
static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;
static bool may_unfence;
static bool is_closed;
static bool has_sequences;

/* What a collection has to run. Set before the fence goes, and cleared only if it stops working. */
typedef bool barrier(void);
static _Atomic(barrier *) needed_barrier;

/* Only the VM's own thread touches it. */
static unsigned running_collections;

static struct {
    const uintptr_t *current;
    ptrdiff_t length, threads;
} thread_list;

static void sleep_for(long nanoseconds) {
    struct timespec left = {.tv_nsec = nanoseconds};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

static void add_read_blocks(int32_t count) {
    __atomic_fetch_sub(&pj_accessor_gate.read_blocks, count, __ATOMIC_SEQ_CST);
}

/* The caller holds the lock. Inline accessors have no load barrier. */
static void set_heap_entry(pj_entry entry) {
    atomic_store(&pj_entries.heap, entry);
    __atomic_store_n(&pj_accessor_gate.poll_mask,
                     pj_layout.heap.barrier == PJ_NO_BARRIER ? entry : PJ_ENTRY_CLOSED,
                     __ATOMIC_SEQ_CST);
}

/*
 * The caller holds the lock. Afterwards no inline read is under way, and the state of each thread
 * that came in without a fence is visible.
 */
static void stop_relying_on_collections(void) {
    may_unfence = false;
    set_heap_entry(atomic_load(&pj_entries.vm));
    add_read_blocks(1);
    barrier *run = atomic_load(&needed_barrier);
    if (run != NULL && !run()) {
        sleep_for(PJ_STORE_DELAY_NANOSECONDS);
    }
}

static void *unfence(void *unused) {
    sleep_for(UNFENCE_AFTER_NANOSECONDS);
    bool restarts = has_sequences && pj_restarting_barrier();
    bool has_barrier = restarts || pj_system_barrier();
    pthread_mutex_lock(&changing);
    if (has_barrier && may_unfence) {
        atomic_store(&needed_barrier, restarts ? pj_restarting_barrier : pj_system_barrier);
        set_heap_entry(PJ_ENTRY_UNFENCED);
        add_read_blocks(restarts ? -1 : 0);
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

/* glibc registers each thread's struct rseq from 2.35 on. Otherwise static reads get a dummy. */
static void find_sequences(void) {
    /* Initial-exec, so that it lies at one distance from the thread pointer in every thread. */
    static _Thread_local uint64_t unregistered[2] __attribute__((tls_model("initial-exec")));
    const ptrdiff_t *offset = dlsym(RTLD_DEFAULT, "__rseq_offset");
    const unsigned *size = dlsym(RTLD_DEFAULT, "__rseq_size");
    has_sequences = offset != NULL && size != NULL && *size >= sizeof unregistered;
    pj_accessor_gate.rseq =
        has_sequences ? *offset : (intptr_t)unregistered - (intptr_t)__builtin_thread_pointer();
}

void pj_heap_gate_open(bool collections_are_announced) {
    find_sequences();
    pj_accessor_gate.thread_state = pj_layout.thread.state;
    pj_accessor_gate.polling_word = pj_layout.thread.polling_word;
    thread_list.current = pj_vm_static("ThreadsSMRSupport", "_java_thread_list");
    thread_list.length = pj_vm_offset("ThreadsList", "_length");
    thread_list.threads = pj_vm_offset("ThreadsList", "_threads");
    /* The VM then runs the barrier itself, for every safepoint and handshake. */
    bool vm_has_barrier = pj_vm_flag("UseSystemMemoryBarrier");
    pj_entry entry = vm_has_barrier ? PJ_ENTRY_UNFENCED : PJ_ENTRY_FENCED;
    pthread_mutex_lock(&changing);
    if (!is_closed) {
        atomic_store(&pj_entries.vm, entry);
        set_heap_entry(entry);
        may_unfence = collections_are_announced && thread_list.current != NULL &&
                      (thread_list.length | thread_list.threads) >= 0;
        bool is_inline = may_unfence || (vm_has_barrier && pj_layout.heap.barrier == PJ_NO_BARRIER);
        pj_accessor_gate.write_bit = is_inline ? PREJNI_DIRECT_BIT : 0;
        pj_accessor_gate.read_bit = may_unfence && has_sequences ? PREJNI_DIRECT_BIT : 0;
        if (may_unfence) {
            unfence_later();
        }
    }
    pthread_mutex_unlock(&changing);
}

static void wait_for_threads(void) {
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

void pj_heap_gate_begin_collection(void) {
    running_collections++;
    /* Comes first: if no barrier is needed yet, reads must not begin during this collection. */
    add_read_blocks(1);
    barrier *run = atomic_load(&needed_barrier);
    if (run == NULL || running_collections > 1) {
        return;
    }
    if (!run()) {
        /* As under a new seccomp filter. Only this collection has to wait in its place. */
        pj_heap_gate_fence();
        atomic_store(&needed_barrier, NULL);
    }
    wait_for_threads();
}

/* The first may come without its start. */
void pj_heap_gate_end_collection(void) {
    if (running_collections != 0) {
        running_collections--;
        add_read_blocks(-1);
    }
}

void pj_heap_gate_fence(void) {
    pthread_mutex_lock(&changing);
    stop_relying_on_collections();
    pthread_mutex_unlock(&changing);
}

void pj_heap_gate_close(void) {
    pthread_mutex_lock(&changing);
    is_closed = true;
    atomic_store(&pj_entries.vm, PJ_ENTRY_CLOSED);
    stop_relying_on_collections();
    pthread_mutex_unlock(&changing);
}
