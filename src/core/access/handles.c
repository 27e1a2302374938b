/* The cold half of the inline accessors. */
#include <prejni/handles.h>

#include "core/access/java.h"

jclass prejni_pin_weak_(JNIEnv *env, uint64_t bits) {
    jclass klass = pj_new_local(env, prejni_row_of_(bits)->klass);
    if (klass == NULL) {
        pj_throw(env, PJ_ILLEGAL_STATE, "the class of a prejni handle has been unloaded");
    }
    return klass;
}

jclass prejni_class_of_(JNIEnv *env, uint64_t bits) {
    jclass klass = bits == 0 ? NULL : pj_new_local(env, prejni_row_of_(bits)->klass);
    if (klass != NULL && prejni_use_(env, bits) == NULL) {
        (*env)->DeleteLocalRef(env, klass);
        return NULL;
    }
    return klass;
}

void prejni_throw_misuse_(JNIEnv *env, uint64_t bits, prejni_type type) {
    static const char *const names[16] = {"nothing", "boolean", "byte",   "char",   "short", "int",
                                          "long",    "float",   "double", "object", "void"};
    prejni_type actual = prejni_type_(bits);
    if (bits == 0) {
        pj_throw(env, PJ_ILLEGAL_STATE,
                 "a prejni handle is not bound: its table is not, or its member is optional and "
                 "absent");
    } else if (actual == type) {
        pj_throw(env, PJ_NULL_POINTER, "a field or method of null was used from native code");
    } else if (names[actual] != NULL && names[type] != NULL) {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "a method that returns %s was called as %s",
                 names[actual], names[type]);
    } else {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "%s",
                 type == PREJNI_TYPE_THROWABLE_CLASS ? "prejni_throw needs a Throwable class"
                                                     : "a prejni handle is of the wrong kind");
    }
}
