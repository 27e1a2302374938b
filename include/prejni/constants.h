/*
 * Constants: static final fields.
 *
 *   jT prejni_get_T_constant(JNIEnv *, prejni_T_constant)
 *
 * A primitive is read once and then served from memory, with or without the agent. One that its
 * class's initialiser has yet to assign reads as 0, as in JNI, and is not cached until then.
 */
#ifndef PREJNI_CONSTANTS_H
#define PREJNI_CONSTANTS_H

#include <prejni/fields.h>

PREJNI_BEGIN_

#define PREJNI_CONSTANT_GETTER_(name, type, Name, TYPE, member)                                    \
    PREJNI_INLINE_ type prejni_get_##name##_constant(JNIEnv *env,                                  \
                                                     prejni_##name##_constant constant) {          \
        return prejni_constant_(env, constant.bits).member;                                        \
    }
PREJNI_PRIMITIVES(PREJNI_CONSTANT_GETTER_)

/* A new local reference. Making one costs as much as reading the field, so nothing is kept. */
PREJNI_INLINE_ jobject prejni_get_object_constant(JNIEnv *env, prejni_object_constant constant) {
    return prejni_jni_get_static_object_(env, constant.bits);
}

PREJNI_END_

#endif
