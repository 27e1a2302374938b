/* A counting semaphore that starts at 0. The last waiter may destroy it as soon as it wakes. */
#ifndef PJ_CORE_OS_SEMAPHORES_H
#define PJ_CORE_OS_SEMAPHORES_H

#if defined(__linux__) || defined(_WIN32)

#include <semaphore.h>

typedef sem_t pj_semaphore;

static inline void pj_semaphore_init(pj_semaphore *semaphore) {
    sem_init(semaphore, 0, 0);
}

static inline void pj_semaphore_post(pj_semaphore *semaphore) {
    sem_post(semaphore);
}

static inline void pj_semaphore_wait(pj_semaphore *semaphore) {
    while (sem_wait(semaphore) != 0) {
        /* Interrupted by a signal. */
    }
}

static inline void pj_semaphore_destroy(pj_semaphore *semaphore) {
    sem_destroy(semaphore);
}

#else

#include <pthread.h>

/* macOS has no unnamed semaphores. */
typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t posted;
    unsigned count;
} pj_semaphore;

static inline void pj_semaphore_init(pj_semaphore *semaphore) {
    pthread_mutex_init(&semaphore->lock, NULL);
    pthread_cond_init(&semaphore->posted, NULL);
    semaphore->count = 0;
}

static inline void pj_semaphore_post(pj_semaphore *semaphore) {
    pthread_mutex_lock(&semaphore->lock);
    semaphore->count++;
    pthread_cond_signal(&semaphore->posted);
    pthread_mutex_unlock(&semaphore->lock);
}

static inline void pj_semaphore_wait(pj_semaphore *semaphore) {
    pthread_mutex_lock(&semaphore->lock);
    while (semaphore->count == 0) {
        pthread_cond_wait(&semaphore->posted, &semaphore->lock);
    }
    semaphore->count--;
    pthread_mutex_unlock(&semaphore->lock);
}

static inline void pj_semaphore_destroy(pj_semaphore *semaphore) {
    pthread_cond_destroy(&semaphore->posted);
    pthread_mutex_destroy(&semaphore->lock);
}

#endif
#endif
