/* What the files of the binding's native half share. The logic is in Java: see Native.java. */
#ifndef PJ_OPENCL_BINDING_H
#define PJ_OPENCL_BINDING_H

#include <prejni/prejni.h>

/* Defines a static method of the class Native. */
#define PJ_NATIVE(type, name, ...)                                                                 \
    JNIEXPORT type JNICALL Java_org_prejni_opencl_internal_driver_Native_##name(                   \
        __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass native, __VA_ARGS__)

#define PJ_POINTER(word) ((void *)(intptr_t)(word))
#define PJ_WORD(pointer) ((jlong)(intptr_t)(pointer))

typedef struct {
    prejni_class native;
    prejni_class out_of_memory;
    prejni_object_constant dispatcher;
    prejni_long_field buffer_address;
    prejni_method buffer_base;
    prejni_method segment_base;
    prejni_method acquire_scope;
    prejni_method release_scope;
} pj_handles;

/* Both are set while the library loads, and stay for the life of the process. */
extern pj_handles pj_ids;
extern prejni_dispatcher *pj_dispatcher;

/* Room for a copy of a Java array: on the stack while it is small. */
typedef struct {
    jlong *words;
    jlong small[128];
} pj_scratch;

/* Copies the first `count` words. False, with an exception pending, if there is no room. */
bool pj_scratch_fill(JNIEnv *env, pj_scratch *scratch, jlongArray array, jsize count);
void pj_scratch_free(pj_scratch *scratch);

/* Finds the functions that a launch calls. */
void pj_launch_init(void *loader);

#endif
