/* The driver's threads, which it joins in an atexit handler. */
#include "stub.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    STORM_THREADS = 2
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
/* Under the lock. The oldest job is first. */
static stub_job *jobs;
static bool is_paused;
static pthread_t threads[1 + STORM_THREADS];
static int thread_count;

static atomic_bool is_exiting;
static _Atomic(stub_object *) storm_context;

void stub_lock(void) {
    pthread_mutex_lock(&lock);
}

void stub_unlock(void) {
    pthread_cond_signal(&changed);
    pthread_mutex_unlock(&lock);
}

void stub_submit(const stub_job *job) {
    stub_job *copy = stub_copy(job, sizeof *job);
    stub_lock();
    stub_job **end = &jobs;
    while (*end != NULL) {
        end = &(*end)->next;
    }
    *end = copy;
    stub_unlock();
}

void stub_pause(bool paused) {
    stub_lock();
    is_paused = paused;
    stub_unlock();
}

static bool is_ready(const stub_job *job) {
    bool ready = job->after == NULL || job->after->status <= CL_COMPLETE;
    for (cl_uint i = 0; i < job->wait_count; i++) {
        ready &= job->waits[i]->status <= CL_COMPLETE;
    }
    return ready;
}

/* NULL once the process exits. */
static stub_job *await_job(void) {
    stub_job *job = NULL;
    stub_lock();
    while (job == NULL && !is_exiting) {
        stub_job **link = &jobs;
        while (*link != NULL && !is_ready(*link)) {
            link = &(*link)->next;
        }
        if (is_paused || *link == NULL) {
            pthread_cond_wait(&changed, &lock);
        } else {
            job = *link;
            *link = job->next;
        }
    }
    stub_unlock();
    return job;
}

static void *work(void *unused) {
    for (stub_job *job; (job = await_job()) != NULL; free(job)) {
        job->run(job);
        if (job->used != NULL) {
            stub_release(job->used);
        }
        stub_release(job->subject);
    }
    return NULL;
}

static void *rage(void *unused) {
    while (!is_exiting) {
        stub_report(storm_context, "storm", NULL, 0);
        sched_yield();
    }
    stub_report(storm_context, "a last word from a thread that is being joined", NULL, 0);
    return NULL;
}

static void spawn(void *(*body)(void *)) {
    stub_lock();
    stub_require(thread_count <= STORM_THREADS &&
                     pthread_create(&threads[thread_count++], NULL, body, NULL) == 0,
                 "a thread could not be started");
    stub_unlock();
}

static void join_all(void) {
    stub_lock();
    is_exiting = true;
    int count = thread_count;
    stub_unlock();
    if (storm_context != NULL) {
        stub_report(storm_context, "a last word from the exiting thread", NULL, 0);
    }
    for (int i = 0; i < count; i++) {
        pthread_join(threads[i], NULL);
    }
    printf("stub driver: joined %d\n", count);
}

void stub_start(void) {
    spawn(work);
    atexit(join_all);
}

void stub_storm(stub_object *context) {
    storm_context = stub_retain(context);
    for (int i = 0; i < STORM_THREADS; i++) {
        spawn(rage);
    }
}
