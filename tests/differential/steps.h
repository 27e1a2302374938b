/* Random steps over the JNI functions, which write all that they see to a trace. One thread runs at
 * a time. */
#ifndef PJ_TESTS_DIFFERENTIAL_STEPS_H
#define PJ_TESTS_DIFFERENTIAL_STEPS_H

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define NATIVE(type, name) JNIEXPORT type JNICALL Java_org_prejni_tests_differential_Program_##name
#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

#define PRIMITIVES(X)                                                                              \
    X(Boolean, jboolean, z, 'Z')                                                                   \
    X(Byte, jbyte, b, 'B')                                                                         \
    X(Char, jchar, c, 'C')                                                                         \
    X(Short, jshort, s, 'S')                                                                       \
    X(Int, jint, i, 'I')                                                                           \
    X(Long, jlong, j, 'J')                                                                         \
    X(Float, jfloat, f, 'F')                                                                       \
    X(Double, jdouble, d, 'D')

/* As in Samples.Kind. */
typedef enum {
    BooleanArray,
    ByteArray,
    CharArray,
    ShortArray,
    IntArray,
    LongArray,
    FloatArray,
    DoubleArray,
    OBJECT_ARRAY,
    STRING,
    FIELDS,
    CALLEE,
    SHAPE,
    CLASS,
    BUFFER,
    REFERENCE,
    ANY
} kind;

/* Calls a JNI function and counts the call. The arguments must not call one themselves. */
#define JNI(name, ...) (COUNTED(name), (*env)->name(env, __VA_ARGS__))
#define JNI0(name) (COUNTED(name), (*env)->name(env))
#define COUNTED(name) count_call(offsetof(jniNativeInterface, name) / sizeof(void *), #name)
#define TRACE(...) fprintf(trace, __VA_ARGS__)

/* served.c */
void count_call(size_t index, const char *name);
/* Spoils the trace if the agent served the last call itself. */
void expect_passed_on(JNIEnv *env);

/* program.c */
extern FILE *trace;
extern jvmtiEnv *jvmti;
extern jclass program;
uint64_t random_bits(void);
int below(int limit);
/* A local, global or weak reference to an object of the kind. */
jobject pick(JNIEnv *env, kind wanted);
/* Sometimes NULL, or a weak reference that has been cleared. */
jobject pick_or_null(JNIEnv *env, kind wanted);
/* Traces the object, and keeps the local reference for later steps. */
void show(JNIEnv *env, jobject reference, kind its_kind);
void show_bytes(const void *bytes, size_t size);
/* A class that has not been initialised, and whose initialiser may throw. */
jclass new_lazy_class(JNIEnv *env);

/* data_steps.c */
void field_step(JNIEnv *env);
void array_step(JNIEnv *env);
void object_array_step(JNIEnv *env);
void critical_step(JNIEnv *env);
void string_step(JNIEnv *env);
void new_string_step(JNIEnv *env);
void buffer_step(JNIEnv *env);
void type_step(JNIEnv *env);

/* call_steps.c */
void call_step(JNIEnv *env);
void new_object_step(JNIEnv *env);
bool is_callee(jmethodID id);

#endif
