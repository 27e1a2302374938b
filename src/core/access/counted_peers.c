/* Peers that may be closed while they are in use. */
#include <prejni/peers.h>

#include "core/access/java.h"
#include "core/access/peer_users.h"

#include <stdlib.h>

static void run_destructors(JNIEnv *env, void *pointer, pj_close *due) {
    while (due != NULL) {
        pj_close taken = *due;
        free(due);
        jthrowable earlier = pj_take_exception(env);
        taken.destroy(env, pointer);
        if (earlier != NULL) {
            pj_suppress_pending(env, earlier);
            pj_restore_exception(env, earlier);
        }
        due = taken.next;
    }
}

void *prejni_peer_acquire(JNIEnv *env, jobject object, prejni_counted_peer peer) {
    const prejni_long_field field = {peer.field.bits};
    for (;;) {
        void *pointer = prejni_peer_get_or_throw(env, object, peer.field, peer.closed);
        if (pointer == NULL) {
            return NULL;
        }
        if (!pj_add_peer_user(pointer)) {
            pj_throw_no_memory(env);
            return NULL;
        }
        /* A close between the first read and the count has missed this user, and freed it. */
        if ((void *)(intptr_t)prejni_get_long(env, object, field) == pointer) {
            return pointer;
        }
        prejni_peer_release(env, pointer);
        if ((*env)->ExceptionCheck(env)) {
            return NULL;
        }
    }
}

void prejni_peer_release(JNIEnv *env, void *pointer) {
    pj_close *due = NULL;
    if (pointer != NULL && !pj_remove_peer_user(pointer, &due)) {
        pj_throw(env, PJ_ILLEGAL_STATE, "prejni_peer_release: the pointer is not acquired");
    } else if (due != NULL) {
        run_destructors(env, pointer, due);
    }
}

bool prejni_peer_close(JNIEnv *env, jobject object, prejni_counted_peer peer,
                       prejni_peer_destructor *destroy) {
    if (destroy == NULL) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "prejni_peer_close: the destructor is NULL");
        return false;
    }
    /* Allocated first: once the field is 0, nothing may fail. */
    pj_close *closing = malloc(sizeof *closing);
    if (closing == NULL) {
        pj_throw_no_memory(env);
        return false;
    }
    closing->destroy = destroy;
    void *pointer = prejni_peer_take(env, object, peer.field);
    if (pointer == NULL) {
        free(closing);
        return false;
    }
    run_destructors(env, pointer, pj_close_when_unused(pointer, closing));
    return true;
}
