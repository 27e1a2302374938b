#include "readers.h"

#include "hotspot/system_barrier.h"

#include <pthread.h>
#include <stdint.h>
#include <time.h>
#include <utlist.h>

typedef struct cache_reader {
    /* NULL until the thread first reads. */
    _Atomic(pj_reader_state) *state;
    struct cache_reader *prev;
    struct cache_reader *next;
} cache_reader;

_Thread_local _Atomic(pj_reader_state) pj_reader __attribute__((tls_model("initial-exec")));
static _Thread_local cache_reader current __attribute__((tls_model("initial-exec")));

/* Guards the list and the key. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static cache_reader *readers;
static pthread_key_t thread_end;
static bool has_key;

static int64_t began_at;
static bool has_seen_readers;

static void on_thread_end(void *data) {
    cache_reader *self = data;
    pthread_mutex_lock(&lock);
    DL_DELETE(readers, self);
    *self->state = PJ_READER_UNKNOWN;
    pthread_mutex_unlock(&lock);
}

bool pj_read_begin(void) {
    cache_reader *self = &current;
    if (self->state == NULL) {
        pthread_mutex_lock(&lock);
        has_key = has_key || pthread_key_create(&thread_end, on_thread_end) == 0;
        if (has_key && pthread_setspecific(thread_end, self) == 0) {
            self->state = &pj_reader;
            *self->state = PJ_READER_IDLE;
            DL_APPEND(readers, self);
        }
        pthread_mutex_unlock(&lock);
    }
    return pj_read_try_begin();
}

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

void pj_grace_period_begin(void) {
    atomic_thread_fence(memory_order_seq_cst);
    began_at = now();
    has_seen_readers = false;
}

bool pj_grace_period_is_over(void) {
    if (!has_seen_readers && !pj_system_barrier() &&
        now() - began_at < PJ_STORE_DELAY_NANOSECONDS) {
        return false;
    }
    bool is_over = true;
    pthread_mutex_lock(&lock);
    cache_reader *each;
    DL_FOREACH(readers, each) {
        pj_reader_state reading = PJ_READER_READING;
        if (!has_seen_readers) {
            atomic_compare_exchange_strong(each->state, &reading, PJ_READER_AWAITED);
        }
        is_over &= *each->state != PJ_READER_AWAITED;
    }
    pthread_mutex_unlock(&lock);
    has_seen_readers = true;
    return is_over;
}
