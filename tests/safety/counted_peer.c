/* A counted peer whose pointers are plain numbers, so that Java can keep the books. */
#include "safety.h"

#include <prejni/prejni.h>

#define OWNER PACKAGE "CountedPeer"

static prejni_counted_peer peer, absent, without_exception;
static prejni_static_method destroyed;
static prejni_method accept;

static const prejni_member members[] = {
    PREJNI_COUNTED_PEER(&peer, OWNER, "pointer", "java/sql/SQLException"),
    PREJNI_COUNTED_PEER(&absent, OWNER, "absent", "java/sql/SQLException", PREJNI_OPTIONAL),
    PREJNI_COUNTED_PEER(&without_exception, OWNER, "pointer", PACKAGE "Absent", PREJNI_OPTIONAL),
    PREJNI_METHOD(&destroyed, OWNER, "destroyed", "(JZ)V"),
    PREJNI_METHOD(&accept, "java/util/function/LongConsumer", "accept", "(J)V"),
};

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    static prejni_table *table;
    return prejni_bind(vm, members, COUNT(members), &table) == PREJNI_OK ? JNI_VERSION_1_6
                                                                         : JNI_ERR;
}

static void destroy(JNIEnv *env, void *pointer) {
    prejni_call_static_void(env, destroyed, (jlong)(intptr_t)pointer, JNI_FALSE);
}

static void destroy_otherwise(JNIEnv *env, void *pointer) {
    prejni_call_static_void(env, destroyed, (jlong)(intptr_t)pointer, JNI_TRUE);
}

NATIVE(jboolean, CountedPeer_close)(JNIEnv *env, jobject self, jboolean otherwise) {
    return prejni_peer_close(env, self, peer, otherwise ? destroy_otherwise : destroy);
}

NATIVE(void, CountedPeer_throwAndClose)(JNIEnv *env, jobject self, jthrowable thrown) {
    (*env)->Throw(env, thrown);
    REQUIRE(prejni_peer_close(env, self, peer, destroy));
}

NATIVE(jlong, CountedPeer_acquire)(JNIEnv *env, jobject self) {
    return (intptr_t)prejni_peer_acquire(env, self, peer);
}

NATIVE(void, CountedPeer_release)(JNIEnv *env, UNUSED jclass owner, jlong pointer) {
    prejni_peer_release(env, (void *)(intptr_t)pointer);
}

NATIVE(void, CountedPeer_use)(JNIEnv *env, jobject self, jobject user) {
    PREJNI_USE_PEER(char *, pointer, env, self, peer);
    if (pointer != NULL) {
        prejni_call_void(env, user, accept, (jlong)(intptr_t)pointer);
    }
}

NATIVE(void, CountedPeer_misuse)(JNIEnv *env, jobject self, jint way) {
    REQUIRE(!(way == 0   ? prejni_peer_acquire(env, NULL, peer) != NULL
              : way == 1 ? prejni_peer_close(env, NULL, peer, destroy)
              : way == 2 ? prejni_peer_close(env, self, peer, NULL)
              : way == 3 ? prejni_peer_acquire(env, self, absent) != NULL
              : way == 4 ? prejni_peer_close(env, self, absent, destroy)
                         : prejni_peer_acquire(env, self, without_exception) != NULL));
}

static const struct JNINativeInterface_ *real_functions;
static struct JNINativeInterface_ functions;
static jobject interruption;
static int reads_left;

static jlong JNICALL read_and_interrupt(JNIEnv *env, jobject object, jfieldID field) {
    jlong value = real_functions->GetLongField(env, object, field);
    if (--reads_left == 0) {
        *env = real_functions;
        prejni_call_void(env, interruption, accept, value);
        REQUIRE(!(*env)->ExceptionCheck(env));
    }
    return value;
}

/* Runs `action` right after the nth read of the field, as if the thread had been preempted. */
NATIVE(jlong, CountedPeer_acquireInterrupted)(JNIEnv *env, jobject self, jint nth, jobject action) {
    prejni_counted_peer through_jni = {{peer.field.bits & ~PREJNI_DIRECT_BIT}, peer.closed};
    interruption = action;
    reads_left = nth;
    real_functions = *env;
    functions = **env;
    functions.GetLongField = read_and_interrupt;
    *env = &functions;
    void *pointer = prejni_peer_acquire(env, self, through_jni);
    *env = real_functions;
    return (intptr_t)pointer;
}
