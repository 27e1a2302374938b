#include <prejni/classes.h>
#include <prejni/methods.h>
#include <prejni/peers.h>

#include "core/access/classes.h"
#include "core/access/java.h"
#include "core/access/unsafe.h"

void prejni_throw_closed_as_(JNIEnv *env, jobject object, prejni_class closed) {
    if ((*env)->ExceptionCheck(env)) {
        return;
    }
    pj_text name = {0};
    jclass klass = (*env)->GetObjectClass(env, object);
    pj_add_string_result(env, &name, klass, "getName");
    (*env)->DeleteLocalRef(env, klass);
    if (prejni_is_bound(closed)) {
        prejni_throw(env, closed, "%s is closed", pj_text_string(&name));
    } else {
        pj_throw(env, PJ_ILLEGAL_STATE, "%s is closed", pj_text_string(&name));
    }
    pj_text_free(&name);
}

void prejni_throw_closed_(JNIEnv *env, jobject object) {
    prejni_throw_closed_as_(env, object, (prejni_class){0});
}

/* Both paths end in the processor's exchange. A monitor would not exclude the direct path. */
void *prejni_peer_take(JNIEnv *env, jobject object, prejni_peer peer) {
    jlong taken = 0;
    prejni_held_ held;
    if (prejni_hold_object_(env, object, peer.bits, &held)) {
        taken = __atomic_exchange_n(&PREJNI_IN_HEAP_(jlong, held, peer.bits), 0, __ATOMIC_SEQ_CST);
        prejni_leave_gate_(env, held);
    } else if (prejni_check_(env, object, peer.bits, PREJNI_TYPE_LONG) != NULL) {
        /* Cleaning up after a throw works on the direct path, so it must here. */
        jthrowable pending = pj_take_exception(env);
        jlong offset =
            __atomic_load_n(&prejni_row_of_(peer.bits)->extra.unsafe_offset, __ATOMIC_RELAXED);
        taken = pj_unsafe_exchange(env, object, offset, 0);
        pj_restore_exception(env, pending);
    }
    return (void *)(intptr_t)taken;
}

/* Checks the peer and makes its first use: nothing may fail once there is an object. */
static bool prepare_peer(JNIEnv *env, prejni_constructor constructor, prejni_peer peer) {
    jclass made = prejni_pin_(env, constructor.bits, PREJNI_TYPE_CONSTRUCTOR);
    if (made == NULL) {
        return false;
    }
    jclass holder = prejni_pin_(env, peer.bits, PREJNI_TYPE_LONG);
    bool fits = holder != NULL && (holder == made || (*env)->IsAssignableFrom(env, made, holder));
    prejni_unpin_(env, peer.bits, holder);
    prejni_unpin_(env, constructor.bits, made);
    if (!fits) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT,
                 "prejni_peer_new: the constructor's class lacks the peer");
    }
    return fits && prejni_use_(env, peer.bits) != NULL;
}

/* `object` is a constructor's result, which is no good if that threw. */
static jobject open_peer(JNIEnv *env, jobject object, prejni_peer peer, void *pointer) {
    if ((*env)->ExceptionCheck(env)) {
        return NULL;
    }
    prejni_peer_set(env, object, peer, pointer);
    return object;
}

jobject(prejni_peer_new)(JNIEnv *env, prejni_peer peer, void *pointer,
                         prejni_constructor constructor, ...) {
    if (!prepare_peer(env, constructor, peer)) {
        return NULL;
    }
    va_list arguments;
    va_start(arguments, constructor);
    jobject object = pj_construct(env, constructor, arguments);
    va_end(arguments);
    return open_peer(env, object, peer, pointer);
}

jobject prejni_peer_new_a(JNIEnv *env, prejni_peer peer, void *pointer,
                          prejni_constructor constructor, const jvalue *arguments) {
    return prepare_peer(env, constructor, peer)
               ? open_peer(env, prejni_new_a(env, constructor, arguments), peer, pointer)
               : NULL;
}
