/* Assertions for natives that Java tests call. */
#ifndef PJ_TESTS_CORE_CHECK_H
#define PJ_TESTS_CORE_CHECK_H

#include <prejni/prejni.h>

#include <stdio.h>
#include <stdlib.h>

#define PACKAGE "org/prejni/tests/core/"
#define NATIVE(type, name) JNIEXPORT type JNICALL Java_org_prejni_tests_core_##name
#define COUNT(array) (sizeof(array) / sizeof *(array))

#define CHECK(condition) check(env, condition, #condition, __FILE__, __LINE__)
/* The expression throws an exception of this class, which is then cleared. */
#define CHECK_THROWS(class_name, expression) ((void)(expression), CHECK(threw(env, class_name)))

/* Fails on a pending exception too. It ends the process, because C cannot unwind the test. */
static inline void check(JNIEnv *env, bool holds, const char *text, const char *file, int line) {
    if ((*env)->ExceptionCheck(env) || !holds) {
        (*env)->ExceptionDescribe(env);
        fprintf(stderr, "%s:%d: failed: %s\n", file, line, text);
        _Exit(1);
    }
}

static inline bool threw(JNIEnv *env, const char *class_name) {
    jthrowable thrown = (*env)->ExceptionCheck(env) ? (*env)->ExceptionOccurred(env) : NULL;
    (*env)->ExceptionClear(env);
    jclass expected = (*env)->FindClass(env, class_name);
    bool fits = thrown != NULL && (*env)->IsInstanceOf(env, thrown, expected);
    (*env)->DeleteLocalRef(env, expected);
    (*env)->DeleteLocalRef(env, thrown);
    return fits;
}

static inline JavaVM *vm_of(JNIEnv *env) {
    JavaVM *vm = NULL;
    (*env)->GetJavaVM(env, &vm);
    return vm;
}

#define ILLEGAL_ARGUMENT "java/lang/IllegalArgumentException"
#define ILLEGAL_STATE "java/lang/IllegalStateException"
#define NULL_POINTER "java/lang/NullPointerException"

#endif
