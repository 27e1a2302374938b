/* A binding to a C thread that ticks: queued callbacks report, and an inline one can stop it. */
#include <prejni/prejni.h>

#include <pthread.h>
#include <time.h>

static prejni_dispatcher *dispatcher;

typedef struct {
    prejni_dispatch_token on_tick;
    prejni_dispatch_token go_on;
} ticker;

static void *tick(void *data) {
    const ticker *self = data;
    jlong going = 1;
    for (jlong count = 1; going; count++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        prejni_dispatch(dispatcher, self->on_tick, count, 0, 0, NULL);
        prejni_dispatch(dispatcher, self->go_on, count, 0, 0, &going);
    }
    return NULL;
}

JNIEXPORT void JNICALL Java_Ticker_open(JNIEnv *env, jclass klass, jobject object) {
    (void)klass;
    prejni_dispatcher_open(env, object, &dispatcher);
}

JNIEXPORT jboolean JNICALL Java_Ticker_run(JNIEnv *env, jclass klass, jlong on_tick, jlong go_on) {
    (void)env;
    (void)klass;
    ticker self = {(prejni_dispatch_token)(intptr_t)on_tick,
                   (prejni_dispatch_token)(intptr_t)go_on};
    pthread_t thread;
    return pthread_create(&thread, NULL, tick, &self) == 0 && pthread_join(thread, NULL) == 0;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {
    (void)vm;
    (void)reserved;
    prejni_dispatcher_close(dispatcher);
}
