/* All of JNI's function table, as lists for macros, and each function's place in it. */
#ifndef PJ_AGENT_REPORT_JNI_FUNCTIONS_H
#define PJ_AGENT_REPORT_JNI_FUNCTIONS_H

#include "cache/lookup.h"

#include <jvmti.h>
#include <stddef.h>

/* clang-format off */
#define PJ_FIELD_FUNCTIONS(X, Type, type)                                                          \
    X(Get##Type##Field, type, 2, jobject, jfieldID)                                                \
    X(Set##Type##Field, void, 3, jobject, jfieldID, type)                                          \
    X(GetStatic##Type##Field, type, 2, jclass, jfieldID)                                           \
    X(SetStatic##Type##Field, void, 3, jclass, jfieldID, type)

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define PJ_PRIMITIVE_FUNCTIONS(X, Type, type)                                                      \
    PJ_FIELD_FUNCTIONS(X, Type, type)                                                              \
    X(New##Type##Array, jarray, 1, jsize)                                                          \
    X(Get##Type##ArrayElements, type *, 2, jarray, jboolean *)                                     \
    X(Release##Type##ArrayElements, void, 3, jarray, type *, jint)                                 \
    X(Get##Type##ArrayRegion, void, 4, jarray, jsize, jsize, type *)                               \
    X(Set##Type##ArrayRegion, void, 4, jarray, jsize, jsize, const type *)
/* NOLINTEND(bugprone-macro-parentheses) */

#define PJ_FOR_PRIMITIVES(LIST, X)                                                                 \
    LIST(X, Boolean, jboolean) LIST(X, Byte, jbyte) LIST(X, Char, jchar) LIST(X, Short, jshort)    \
    LIST(X, Int, jint) LIST(X, Long, jlong) LIST(X, Float, jfloat) LIST(X, Double, jdouble)

/* X(name, result, how many parameters follow the JNIEnv, their types): JDK 8's, but those below. */
#define PJ_PLAIN_FUNCTIONS(X)                                                                      \
    X(GetVersion, jint, 0, )                                                                       \
    X(DefineClass, jclass, 4, const char *, jobject, const jbyte *, jsize)                         \
    X(FromReflectedMethod, jmethodID, 1, jobject)                                                  \
    X(FromReflectedField, jfieldID, 1, jobject)                                                    \
    X(ToReflectedMethod, jobject, 3, jclass, jmethodID, jboolean)                                  \
    X(ToReflectedField, jobject, 3, jclass, jfieldID, jboolean)                                    \
    X(GetSuperclass, jclass, 1, jclass)                                                            \
    X(IsAssignableFrom, jboolean, 2, jclass, jclass)                                               \
    X(Throw, jint, 1, jthrowable)                                                                  \
    X(ThrowNew, jint, 2, jclass, const char *)                                                     \
    X(ExceptionOccurred, jthrowable, 0, )                                                          \
    X(ExceptionDescribe, void, 0, )                                                                \
    X(ExceptionClear, void, 0, )                                                                   \
    X(ExceptionCheck, jboolean, 0, )                                                               \
    X(FatalError, void, 1, const char *)                                                           \
    X(PushLocalFrame, jint, 1, jint)                                                               \
    X(PopLocalFrame, jobject, 1, jobject)                                                          \
    X(EnsureLocalCapacity, jint, 1, jint)                                                          \
    X(NewLocalRef, jobject, 1, jobject)                                                            \
    X(DeleteLocalRef, void, 1, jobject)                                                            \
    X(NewGlobalRef, jobject, 1, jobject)                                                           \
    X(DeleteGlobalRef, void, 1, jobject)                                                           \
    X(NewWeakGlobalRef, jweak, 1, jobject)                                                         \
    X(DeleteWeakGlobalRef, void, 1, jweak)                                                         \
    X(GetObjectRefType, jobjectRefType, 1, jobject)                                                \
    X(IsSameObject, jboolean, 2, jobject, jobject)                                                 \
    X(AllocObject, jobject, 1, jclass)                                                             \
    X(GetObjectClass, jclass, 1, jobject)                                                          \
    X(IsInstanceOf, jboolean, 2, jobject, jclass)                                                  \
    X(NewString, jstring, 2, const jchar *, jsize)                                                 \
    X(GetStringLength, jsize, 1, jstring)                                                          \
    X(GetStringChars, const jchar *, 2, jstring, jboolean *)                                       \
    X(ReleaseStringChars, void, 2, jstring, const jchar *)                                         \
    X(GetStringRegion, void, 4, jstring, jsize, jsize, jchar *)                                    \
    X(NewStringUTF, jstring, 1, const char *)                                                      \
    X(GetStringUTFLength, jsize, 1, jstring)                                                       \
    X(GetStringUTFChars, const char *, 2, jstring, jboolean *)                                     \
    X(ReleaseStringUTFChars, void, 2, jstring, const char *)                                       \
    X(GetStringUTFRegion, void, 4, jstring, jsize, jsize, char *)                                  \
    X(GetStringCritical, const jchar *, 2, jstring, jboolean *)                                    \
    X(ReleaseStringCritical, void, 2, jstring, const jchar *)                                      \
    X(GetArrayLength, jsize, 1, jarray)                                                            \
    X(NewObjectArray, jarray, 3, jsize, jclass, jobject)                                           \
    X(GetObjectArrayElement, jobject, 2, jarray, jsize)                                            \
    X(SetObjectArrayElement, void, 3, jarray, jsize, jobject)                                      \
    X(GetPrimitiveArrayCritical, void *, 2, jarray, jboolean *)                                    \
    X(ReleasePrimitiveArrayCritical, void, 3, jarray, void *, jint)                                \
    X(RegisterNatives, jint, 3, jclass, const JNINativeMethod *, jint)                             \
    X(UnregisterNatives, jint, 1, jclass)                                                          \
    X(MonitorEnter, jint, 1, jobject)                                                              \
    X(MonitorExit, jint, 1, jobject)                                                               \
    X(GetJavaVM, jint, 1, JavaVM **)                                                               \
    X(NewDirectByteBuffer, jobject, 2, void *, jlong)                                              \
    X(GetDirectBufferAddress, void *, 1, jobject)                                                  \
    X(GetDirectBufferCapacity, jlong, 1, jobject)                                                  \
    PJ_FIELD_FUNCTIONS(X, Object, jobject)                                                         \
    PJ_FOR_PRIMITIVES(PJ_PRIMITIVE_FUNCTIONS, X)

/* Likewise those of later JDKs, which the headers may lack, in the table's order. */
#define PJ_NEWER_FUNCTIONS(X)                                                                      \
    X(GetModule, jobject, 1, jclass)                                                               \
    X(IsVirtualThread, jboolean, 1, jobject)                                                       \
    X(GetStringUTFLengthAsLong, jlong, 1, jstring)

#define PJ_CALLS_OF_TYPE(X, Type, type)                                                            \
    X(Call##Type##Method, type, 3, jobject, jmethodID)                                             \
    X(CallNonvirtual##Type##Method, type, 4, jobject, jclass, jmethodID)                           \
    X(CallStatic##Type##Method, type, 3, jclass, jmethodID)

/* Each stands for three neighbours: itself, V and A. The last parameter's type is left out. */
#define PJ_CALL_FUNCTIONS(X)                                                                       \
    X(NewObject, jobject, 3, jclass, jmethodID)                                                    \
    PJ_CALLS_OF_TYPE(X, Object, jobject)                                                           \
    PJ_CALLS_OF_TYPE(X, Void, void)                                                                \
    PJ_FOR_PRIMITIVES(PJ_CALLS_OF_TYPE, X)

/* In the order of pj_lookup_function. */
#define PJ_LOOKUP_NAMES(X)                                                                         \
    X(GetFieldID, ) X(GetStaticFieldID, ) X(GetMethodID, ) X(GetStaticMethodID, ) X(FindClass, )
/* clang-format on */

#define PJ_SLOT_OF(Name, ...) PJ_SLOT_##Name = offsetof(jniNativeInterface, Name) / sizeof(void *),
#define PJ_SLOTS_OF_CALL(Name, ...) PJ_SLOT_OF(Name, ) PJ_SLOT_OF(Name##V, ) PJ_SLOT_OF(Name##A, )
#define PJ_NEXT_SLOT(Name, ...) PJ_SLOT_##Name,

typedef enum {
    /* clang-format off */
    PJ_PLAIN_FUNCTIONS(PJ_SLOT_OF)
    PJ_LOOKUP_NAMES(PJ_SLOT_OF)
    PJ_CALL_FUNCTIONS(PJ_SLOTS_OF_CALL)
    PJ_LAST_SLOT_OF_JDK_8 = PJ_SLOT_GetObjectRefType,
    PJ_NEWER_FUNCTIONS(PJ_NEXT_SLOT)
    PJ_SLOTS
    /* clang-format on */
} pj_slot;

/* Whether it is a form of Call...Method or NewObject. */
static inline bool pj_is_java_call(pj_slot slot) {
    return (slot >= PJ_SLOT_NewObject && slot <= PJ_SLOT_NewObjectA) ||
           (slot >= PJ_SLOT_CallObjectMethod && slot <= PJ_SLOT_CallNonvirtualVoidMethodA) ||
           (slot >= PJ_SLOT_CallStaticObjectMethod && slot <= PJ_SLOT_CallStaticVoidMethodA);
}

const char *pj_slot_name(pj_slot slot);
pj_slot pj_lookup_slot(pj_lookup_function function);

#endif
