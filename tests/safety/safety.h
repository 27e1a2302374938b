/* What the native halves of the safety tests share. */
#ifndef PJ_TESTS_SAFETY_H
#define PJ_TESTS_SAFETY_H

#include <jni.h>
#include <stdio.h>
#include <stdlib.h>

#define PACKAGE "org/prejni/tests/safety/"
#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define UNUSED __attribute__((unused))
#define NATIVE(type, name) JNIEXPORT type JNICALL Java_org_prejni_tests_safety_##name

/* Ends the process with status 3. Unlike an exception, it works on any thread and during exit. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition);                \
            _Exit(3);                                                                              \
        }                                                                                          \
    } while (0)

#endif
