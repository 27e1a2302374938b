/* A binding that is unloaded with its loader. It has a table, callbacks and a dispatcher. */
#include "safety.h"

#include <prejni/prejni.h>
#include <semaphore.h>

#define PLUGIN PACKAGE "Plugin"

static struct {
    prejni_long_field value;
    prejni_static_long_field shared;
    prejni_method on_call;
} ids;

static const prejni_member members[] = {
    PREJNI_FIELD(&ids.value, PLUGIN, "value"),
    PREJNI_FIELD(&ids.shared, PLUGIN, "shared"),
    PREJNI_METHOD(&ids.on_call, PLUGIN, "onCall", "()V"),
};

static prejni_table *table;
static prejni_callbacks *callbacks;
static prejni_dispatcher *dispatcher;
static prejni_token method_token, inline_token, queued_token;
/* The host's. */
static sem_t *unloaded;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    return prejni_bind(vm, members, COUNT(members), &table) == PREJNI_OK ? JNI_VERSION_1_8
                                                                         : JNI_ERR;
}

JNIEXPORT void JNICALL JNI_OnUnload(UNUSED JavaVM *vm, UNUSED void *reserved) {
    prejni_dispatcher_close(dispatcher);
    prejni_callbacks_free(callbacks);
    prejni_unbind(table);
    REQUIRE(!prejni_is_bound(ids.value));
    sem_post(unloaded);
}

/* Runs on the host's threads. */
static void call_back(void) {
    REQUIRE(prejni_callback_call(callbacks, method_token, NULL, NULL) == PREJNI_OK);
    REQUIRE(prejni_dispatch(dispatcher, inline_token, 0, 0, 0, NULL) == PREJNI_OK);
    REQUIRE(prejni_dispatch(dispatcher, queued_token, 0, 0, 0, NULL) == PREJNI_OK);
}

NATIVE(jlong, Plugin_open)
(JNIEnv *env, jobject self, jobject object, jlong inlined, jlong queued, jlong semaphore) {
    unloaded = (sem_t *)(intptr_t)semaphore;
    inline_token = (prejni_token)(intptr_t)inlined;
    queued_token = (prejni_token)(intptr_t)queued;
    REQUIRE(prejni_dispatcher_open(env, object, &dispatcher) == PREJNI_OK);
    REQUIRE(prejni_callbacks_new(env, NULL, NULL, &callbacks) == PREJNI_OK);
    method_token = prejni_callback_add(env, callbacks, self, ids.on_call, 0);
    REQUIRE(method_token != NULL);
    return (jlong)(intptr_t)call_back;
}

NATIVE(jboolean, Plugin_swapFields)(JNIEnv *env, jobject self) {
    jlong value = prejni_get_long(env, self, ids.value);
    prejni_set_long(env, self, ids.value, prejni_get_static_long(env, ids.shared));
    prejni_set_static_long(env, ids.shared, value);
    return prejni_is_direct(ids.value) && prejni_is_direct(ids.shared);
}

/* The token keeps the plugin, and so its loader, alive. */
NATIVE(void, Plugin_cancel)(UNUSED JNIEnv *env, UNUSED jobject self) {
    REQUIRE(prejni_callback_cancel(callbacks, method_token));
}
