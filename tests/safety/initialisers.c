/* A library whose table names both of the classes that load it. */
#include "safety.h"

#include <prejni/prejni.h>

#define LEFT PACKAGE "Initialisers$Left"
#define RIGHT PACKAGE "Initialisers$Right"

static prejni_static_int_field left, right;
static prejni_table *table;

static const prejni_member members[] = {
    PREJNI_FIELD(&left, LEFT, "value"),
    PREJNI_FIELD(&right, RIGHT, "value"),
};

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    JNIEnv *env;
    REQUIRE((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) == JNI_OK);
    prejni_options options = PREJNI_OPTIONS_INIT;
    options.at_first_use = true;
    /* Either class may be in its initialiser on the other thread. */
    REQUIRE(prejni_loader_of(env, LEFT) != NULL);
    options.loader = prejni_loader_of(env, RIGHT);
    REQUIRE(prejni_bind_with(vm, members, COUNT(members), &options, &table) == PREJNI_OK);
    return JNI_VERSION_1_8;
}

NATIVE(jint, Initialisers_sum)(JNIEnv *env, UNUSED jclass owner) {
    if (!prejni_ready(env, table)) {
        return 0;
    }
    return prejni_get_static_int(env, left) + prejni_get_static_int(env, right);
}
