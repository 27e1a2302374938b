/* Loading: the table of handles, the dispatcher, and the ICD loader. */
#include "binding.h"
#include "driver_libraries.h"

#include <dlfcn.h>

#define PACKAGE "org/prejni/opencl/"
#define FOREIGN "jdk/internal/foreign/"

pj_handles pj_ids;
prejni_dispatcher *pj_dispatcher;

/* The jar's reachability-metadata.json lists the same members, but for those of JDK 21 on. */
static const prejni_member members[] = {
    PREJNI_CLASS(&pj_ids.native, PACKAGE "internal/driver/Native"),
    PREJNI_CLASS(&pj_ids.out_of_memory, "java/lang/OutOfMemoryError"),
    PREJNI_OBJECT_FIELD(&pj_ids.dispatcher, PACKAGE "internal/driver/Native", "DISPATCHER",
                        "Lorg/prejni/dispatch/Dispatcher;"),
    PREJNI_FIELD(&pj_ids.buffer_address, "java/nio/Buffer", "address"),
    PREJNI_METHOD(&pj_ids.buffer_base, "java/nio/Buffer", "base", "()Ljava/lang/Object;"),
    PREJNI_METHOD(&pj_ids.segment_base, FOREIGN "AbstractMemorySegmentImpl", "unsafeGetBase",
                  "()Ljava/lang/Object;", PREJNI_OPTIONAL),
    PREJNI_METHOD(&pj_ids.acquire_scope, FOREIGN "MemorySessionImpl", "acquire0", "()V",
                  PREJNI_OPTIONAL),
    PREJNI_METHOD(&pj_ids.release_scope, FOREIGN "MemorySessionImpl", "release0", "()V",
                  PREJNI_OPTIONAL),
};
PREJNI_CHECKABLE(members);

static prejni_table *table;
static void *loader;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    JNIEnv *env = NULL;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK ||
        prejni_bind(vm, members, sizeof members / sizeof *members, &table) != PREJNI_OK) {
        return JNI_ERR;
    }
    jobject dispatcher = prejni_get_object_constant(env, pj_ids.dispatcher);
    if (prejni_dispatcher_open(env, dispatcher, &pj_dispatcher) != PREJNI_OK) {
        prejni_unbind(table);
        return JNI_ERR;
    }
    /*
     * Drivers keep pointers into this library and cannot be made to forget them, so it must never
     * be unloaded. This reference keeps its class loader alive.
     */
    static volatile jobject kept;
    jclass native = prejni_class_of(env, pj_ids.native);
    kept = native == NULL ? NULL : (*env)->NewGlobalRef(env, native);
    if (kept == NULL) {
        prejni_throw(env, pj_ids.out_of_memory, "no room for a global reference");
        prejni_dispatcher_close(pj_dispatcher);
        prejni_unbind(table);
        return JNI_ERR;
    }
    loader = pj_open_icd_loader(vm);
    if (loader != NULL) {
        pj_launch_init(loader);
    }
    return JNI_VERSION_1_8;
}

PJ_NATIVE(jlong, function, jstring name) {
    if (loader == NULL) {
        return 0;
    }
    const char *text = (*env)->GetStringUTFChars(env, name, NULL);
    if (text == NULL) {
        /* Otherwise the function would pass for missing. */
        prejni_throw(env, pj_ids.out_of_memory, "no room for a function's name");
        return 0;
    }
    void *function = dlsym(loader, text);
    (*env)->ReleaseStringUTFChars(env, name, text);
    return PJ_WORD(function);
}
