/*
 * Native peers: a Java object that keeps a C pointer in a long field, which is 0 once closed.
 * Declare the field with PREJNI_FIELD and a prejni_peer slot.
 *
 * A peer does not count its users. If one thread may close it while another still works with the
 * pointer, the binding has to keep the two apart.
 */
#ifndef PREJNI_PEERS_H
#define PREJNI_PEERS_H

#include <prejni/fields.h>

PREJNI_BEGIN_

PREJNI_API void prejni_throw_closed_(JNIEnv *env, jobject object) __attribute__((cold));

/* The pointer; or NULL with an exception pending, which after close is IllegalStateException. */
PREJNI_INLINE_ void *prejni_peer_get(JNIEnv *env, jobject object, prejni_peer peer) {
    prejni_long_field field = {peer.bits};
    jlong address = prejni_get_long(env, object, field);
    if (!PREJNI_LIKELY_(address != 0)) {
        prejni_throw_closed_(env, object);
    }
    return (void *)(intptr_t)address;
}

PREJNI_INLINE_ void prejni_peer_set(JNIEnv *env, jobject object, prejni_peer peer, void *pointer) {
    prejni_long_field field = {peer.bits};
    prejni_set_long(env, object, field, (jlong)(intptr_t)pointer);
}

/*
 * Closes the peer. Of all the threads that try, one gets the pointer and frees it; the others get
 * NULL and no exception.
 */
PREJNI_API void *prejni_peer_take(JNIEnv *env, jobject object, prejni_peer peer);

/*
 * Runs the constructor with the remaining arguments, then stores the pointer. Returns NULL with an
 * exception pending, and the caller still owns the pointer, if that fails.
 */
PREJNI_API jobject prejni_peer_new(JNIEnv *env, prejni_peer peer, void *pointer,
                                   prejni_constructor constructor, ...);

PREJNI_END_

#endif
