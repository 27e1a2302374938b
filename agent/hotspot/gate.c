#include "gate.h"

#include "hotspot.h"
#include "system_barrier.h"

#include <prejni/internal/encoding.h>

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <time.h>
#include <utlist.h>

typedef struct thread {
    _Atomic uint64_t open;
    _Atomic uint64_t busy;
    /* It has been on the list. A thread that has ended does not join again. */
    bool has_joined;
    struct thread *prev;
    struct thread *next;
} thread;

_Static_assert(offsetof(thread, open) == PREJNI_GATE_OPEN &&
                   offsetof(thread, busy) == PREJNI_GATE_BUSY,
               "accessors rely on this layout");

/* Initial-exec, so that it lies at one distance from the thread pointer in every thread. */
static _Thread_local thread current __attribute__((tls_model("initial-exec")));

/* Guards all below. A collection takes it, so its holder never calls into the JVM. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t start_ended = PTHREAD_COND_INITIALIZER;
static enum {
    STARTING,
    STARTED,
    FAILED
} state;
static thread *threads;
static pthread_key_t thread_end;
static unsigned running_collections;
static bool is_closed_for_good;

static bool may_open(void) {
    return state == STARTED && running_collections == 0 && !is_closed_for_good;
}

/* Release: a thread that finds its gate open sees where the collector has put the objects. */
static void set_all(bool open) {
    thread *each;
    DL_FOREACH(threads, each) {
        atomic_store_explicit(&each->open, open, memory_order_release);
    }
}

/* Stands in for the barrier the last time that the gate closes. */
static void wait_for_stores(void) {
    atomic_thread_fence(memory_order_seq_cst);
    struct timespec left = {.tv_nsec = PJ_STORE_DELAY_NANOSECONDS};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) {
    }
}

static void wait_for_accessors(void) {
    if (!may_open() || threads == NULL) {
        return;
    }
    set_all(false);
    /* Orders each accessor's store of *busy* before its load of *open*. Without it, a thread could
     * see its gate open while the loop below sees it idle. */
    if (!pj_system_barrier()) {
        state = FAILED;
        wait_for_stores();
    }
    thread *each;
    DL_FOREACH(threads, each) {
        /* Acquire: the thread's last write is in the heap before the object is copied. */
        while (atomic_load_explicit(&each->busy, memory_order_acquire)) {
            sched_yield();
        }
    }
}

void pj_gate_close(void) {
    pthread_mutex_lock(&lock);
    wait_for_accessors();
    running_collections++;
    pthread_mutex_unlock(&lock);
}

void pj_gate_reopen(void) {
    pthread_mutex_lock(&lock);
    running_collections -= running_collections != 0;
    set_all(may_open());
    pthread_mutex_unlock(&lock);
}

void pj_gate_close_for_good(void) {
    pthread_mutex_lock(&lock);
    wait_for_accessors();
    is_closed_for_good = true;
    pthread_mutex_unlock(&lock);
}

bool pj_gate_block_collections(void) {
    pthread_mutex_lock(&lock);
    while (running_collections != 0 && !is_closed_for_good) {
        pthread_mutex_unlock(&lock);
        sched_yield();
        pthread_mutex_lock(&lock);
    }
    if (is_closed_for_good) {
        pthread_mutex_unlock(&lock);
        return false;
    }
    return true;
}

void pj_gate_unblock_collections(void) {
    pthread_mutex_unlock(&lock);
}

char *pj_dereference(jobject reference) {
    return *(char **)((uintptr_t)reference & ~(uintptr_t)3);
}

static void on_thread_end(void *data) {
    thread *self = data;
    pthread_mutex_lock(&lock);
    DL_DELETE(threads, self);
    atomic_store(&self->open, false);
    pthread_mutex_unlock(&lock);
}

void pj_hotspot_join_gate(void) {
    thread *self = &current;
    if (self->has_joined) {
        return;
    }
    self->has_joined = true;
    /* A thread whose end would go unseen stays off the list, and on the JNI path. */
    if (pthread_setspecific(thread_end, self) == 0) {
        pthread_mutex_lock(&lock);
        DL_APPEND(threads, self);
        atomic_store(&self->open, may_open());
        pthread_mutex_unlock(&lock);
    }
}

ptrdiff_t pj_hotspot_gate_offset(void) {
    return (intptr_t)&current - (intptr_t)__builtin_thread_pointer();
}

bool pj_gate_is_possible(void) {
    long commands = pj_membarrier(MEMBARRIER_CMD_QUERY);
    return commands > 0 && (commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED) != 0;
}

static void *register_barrier(void *unused) {
    bool works = pj_system_barrier();
    pthread_mutex_lock(&lock);
    state = works ? STARTED : FAILED;
    set_all(may_open());
    pthread_cond_broadcast(&start_ended);
    pthread_mutex_unlock(&lock);
    return unused;
}

bool pj_gate_start(void) {
    pthread_t starter;
    return pthread_key_create(&thread_end, on_thread_end) == 0 &&
           pthread_create(&starter, NULL, register_barrier, NULL) == 0 &&
           pthread_detach(starter) == 0;
}

bool pj_gate_await(void) {
    pthread_mutex_lock(&lock);
    while (state == STARTING) {
        pthread_cond_wait(&start_ended, &lock);
    }
    bool started = state == STARTED;
    pthread_mutex_unlock(&lock);
    return started;
}
