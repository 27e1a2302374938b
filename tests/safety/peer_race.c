/* A peer whose pointers are serial numbers, so that Java can tell who took which. */
#include "safety.h"

#include <prejni/prejni.h>

static prejni_peer peer;

static const prejni_member members[] = {PREJNI_FIELD(&peer, PACKAGE "PeerRace", "peer")};

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    static prejni_table *table;
    return prejni_bind(vm, members, COUNT(members), &table) == PREJNI_OK ? JNI_VERSION_1_8
                                                                         : JNI_ERR;
}

NATIVE(jboolean, PeerRace_isDirect)(JNIEnv *env, UNUSED jclass owner) {
    return prejni_why_not_direct(env) == NULL && prejni_is_direct(peer);
}

NATIVE(void, PeerRace_open)(JNIEnv *env, jobject self, jlong serial) {
    prejni_peer_set(env, self, peer, (void *)(intptr_t)serial);
}

/* Without its direct bit, a handle goes the way of a thread whose gate is closed. */
NATIVE(jlong, PeerRace_take)(JNIEnv *env, jobject self, jboolean direct) {
    prejni_peer handle = {direct ? peer.bits : peer.bits & ~PREJNI_DIRECT_BIT};
    return (jlong)(intptr_t)prejni_peer_take(env, self, handle);
}
