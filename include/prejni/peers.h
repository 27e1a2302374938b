/*
 * Native peers: a Java object that keeps a C pointer in a long field, which is 0 once closed.
 * Declare the field with PREJNI_FIELD and a prejni_peer slot.
 *
 * A prejni_peer does not count its users. If one thread or a callback may close it while the
 * pointer is still in use, declare a prejni_counted_peer.
 */
#ifndef PREJNI_PEERS_H
#define PREJNI_PEERS_H

#include <prejni/fields.h>
#include <prejni/internal/conversions.h>
#include <prejni/members.h>

PREJNI_BEGIN_

PREJNI_API void prejni_throw_closed_(JNIEnv *env, jobject object) __attribute__((cold));
PREJNI_API void prejni_throw_closed_as_(JNIEnv *env, jobject object, prejni_class closed)
    __attribute__((cold));

/* The pointer; or NULL with an exception pending, which after close is IllegalStateException. */
PREJNI_INLINE_ void *prejni_peer_get(JNIEnv *env, jobject object, prejni_peer peer) {
    prejni_long_field field = {peer.bits};
    void *pointer = (void *)(intptr_t)prejni_get_long(env, object, field);
    if (!PREJNI_LIKELY_(pointer != NULL)) {
        prejni_throw_closed_(env, object);
    }
    return pointer;
}

/* Likewise, but after close it throws `closed`, as prejni_throw does, if that is bound. */
PREJNI_INLINE_ void *prejni_peer_get_or_throw(JNIEnv *env, jobject object, prejni_peer peer,
                                              prejni_class closed) {
    prejni_long_field field = {peer.bits};
    /* The test follows the cast: a 32-bit JVM may clear one half of the field before the other. */
    void *pointer = (void *)(intptr_t)prejni_get_long(env, object, field);
    if (!PREJNI_LIKELY_(pointer != NULL)) {
        prejni_throw_closed_as_(env, object, closed);
    }
    return pointer;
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
 * Runs the constructor with the remaining arguments, as prejni_new does, then stores the pointer.
 * Returns NULL with an exception pending, and the caller still owns the pointer, if that fails.
 */
PREJNI_API jobject prejni_peer_new(JNIEnv *env, prejni_peer peer, void *pointer,
                                   prejni_constructor constructor, ...);
PREJNI_API jobject prejni_peer_new_a(JNIEnv *env, prejni_peer peer, void *pointer,
                                     prejni_constructor constructor, const jvalue *arguments);
PREJNI_CONVERTING_(prejni_peer_new, jobject,
                   (JNIEnv * env, prejni_peer peer, void *pointer, prejni_constructor constructor),
                   (env, peer, pointer, constructor), constructor)
#define prejni_peer_new(...) PREJNI_AFTER_4_(prejni_peer_new, __VA_ARGS__)

/* A peer that counts its users. Open it with prejni_peer_set or prejni_peer_new on `field`. */
typedef struct {
    prejni_peer field;
    /* What a use after close throws. It needs a constructor that takes a String. */
    prejni_class closed;
} prejni_counted_peer;

/* PREJNI_COUNTED_PEER(&slot, class, name, exception's class) is two members of a table. */
#define PREJNI_COUNTED_PEER(slot, class_name, name, ...)                                           \
    PREJNI_COUNTED_PEER_(slot, class_name, name, __VA_ARGS__, 0, 0)
#define PREJNI_COUNTED_PEER_(slot, class_name, name, exception, flags, ...)                        \
    PREJNI_FIELD(&(slot)->field, class_name, name, flags),                                         \
        PREJNI_CLASS(&(slot)->closed, exception, flags)

/*
 * Frees what a peer pointed to. It runs with no exception pending and no lock held. What it throws
 * is left to the call that ran it, or added as suppressed to an exception that was pending there.
 */
typedef void prejni_peer_destructor(JNIEnv *env, void *pointer);

/* The pointer, which stays valid until prejni_peer_release; or NULL with an exception pending. */
PREJNI_API void *prejni_peer_acquire(JNIEnv *env, jobject object, prejni_counted_peer peer);

/*
 * Ends one prejni_peer_acquire, on any thread, and does nothing for NULL. It may run the
 * destructor, so it must not be inside a critical region. An exception may be pending.
 */
PREJNI_API void prejni_peer_release(JNIEnv *env, void *pointer);

/*
 * Sets the field to 0 and never waits: `destroy` runs now if the pointer has no users, and else
 * when the last one leaves. An exception may be pending. Returns false if the peer was closed
 * already; or if it stays open, and then an exception is pending.
 */
PREJNI_API bool prejni_peer_close(JNIEnv *env, jobject object, prejni_counted_peer peer,
                                  prejni_peer_destructor *destroy);

typedef struct {
    JNIEnv *env;
    void *pointer;
} prejni_peer_use_;

PREJNI_INLINE_ void prejni_end_peer_use_(const prejni_peer_use_ *use) {
    prejni_peer_release(use->env, use->pointer);
}

/* Declares `type name` as prejni_peer_acquire's result, and releases it at the end of the block. */
#define PREJNI_USE_PEER(type, name, env, object, peer)                                             \
    __attribute__((cleanup(prejni_end_peer_use_)))                                                 \
    const prejni_peer_use_ prejni_use_of_##name = {env, prejni_peer_acquire(env, object, peer)};   \
    type name = (type)prejni_use_of_##name.pointer /* NOLINT(bugprone-macro-parentheses) */

PREJNI_END_

#endif
