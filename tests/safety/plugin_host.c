/* Stands for a driver that outlives its bindings: it lends them threads. It uses no prejni. */
#include "safety.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdint.h>

typedef struct {
    pthread_t thread;
    sem_t start, done;
    /* NULL ends the thread. */
    void (*job)(void);
} worker;

static sem_t unloaded;

static void await(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0) {
    }
}

static void *work(void *data) {
    worker *self = data;
    for (await(&self->start); self->job != NULL; await(&self->start)) {
        self->job();
        sem_post(&self->done);
    }
    return NULL;
}

JNIEXPORT jint JNICALL JNI_OnLoad(UNUSED JavaVM *vm, UNUSED void *reserved) {
    sem_init(&unloaded, 0, 0);
    return JNI_VERSION_1_8;
}

NATIVE(jlong, Reloading_startThread)(UNUSED JNIEnv *env, UNUSED jclass owner) {
    worker *self = calloc(1, sizeof *self);
    REQUIRE(self != NULL);
    sem_init(&self->start, 0, 0);
    sem_init(&self->done, 0, 0);
    REQUIRE(pthread_create(&self->thread, NULL, work, self) == 0);
    return (jlong)(intptr_t)self;
}

NATIVE(void, Reloading_runOn)(UNUSED JNIEnv *env, UNUSED jclass owner, jlong thread, jlong job) {
    worker *self = (worker *)(intptr_t)thread;
    self->job = (void (*)(void))(intptr_t)job;
    sem_post(&self->start);
    await(&self->done);
}

NATIVE(void, Reloading_endThread)(UNUSED JNIEnv *env, UNUSED jclass owner, jlong thread) {
    worker *self = (worker *)(intptr_t)thread;
    self->job = NULL;
    sem_post(&self->start);
    pthread_join(self->thread, NULL);
    free(self);
}

NATIVE(jlong, Reloading_unloadSemaphore)(UNUSED JNIEnv *env, UNUSED jclass owner) {
    return (jlong)(intptr_t)&unloaded;
}

NATIVE(void, Reloading_awaitUnload)(UNUSED JNIEnv *env, UNUSED jclass owner) {
    await(&unloaded);
}
