/* Status codes, and the macros that the other headers share. */
#ifndef PREJNI_BASE_H
#define PREJNI_BASE_H

#include <jni.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* libprejni.a hides its symbols, so that copies in one process keep apart. */
#if defined(_WIN32) && defined(PREJNI_BUILDING_SHARED)
#define PREJNI_API __declspec(dllexport)
#elif defined(_WIN32)
/* MinGW imports functions and data from a DLL unasked, so one header serves both libraries. */
#define PREJNI_API
#elif defined(PREJNI_BUILDING_STATIC)
#define PREJNI_API __attribute__((visibility("hidden")))
#elif defined(PREJNI_BUILDING_SHARED)
#define PREJNI_API __attribute__((visibility("default")))
#else
#define PREJNI_API
#endif

/* On MinGW, "printf" means Microsoft's old formats, and prejni uses C99's. */
#if defined(__MINGW32__) && !defined(__clang__)
#define PREJNI_PRINTF_ gnu_printf
#else
#define PREJNI_PRINTF_ printf
#endif

#define PREJNI_INLINE_ static inline __attribute__((always_inline, unused))
#define PREJNI_LIKELY_(condition) __builtin_expect(!!(condition), 1)

#ifdef __cplusplus
#define PREJNI_BEGIN_ extern "C" {
#define PREJNI_END_ }
#define PREJNI_JNI_(env) ((env)->functions)
#else
#define PREJNI_BEGIN_
#define PREJNI_END_
#define PREJNI_JNI_(env) (*(env))
#endif

PREJNI_BEGIN_

#define PREJNI_STATUSES_(X)                                                                        \
    X(PREJNI_OK, "done")                                                                           \
    X(PREJNI_MISMATCH, "the classes do not match the table")                                       \
    X(PREJNI_EXCEPTION, "a Java exception was thrown")                                             \
    X(PREJNI_NO_MEMORY, "out of memory")                                                           \
    X(PREJNI_BAD_ARGUMENT, "bad argument")                                                         \
    X(PREJNI_NO_VM, "this thread cannot enter the JVM")                                            \
    X(PREJNI_SPENT, "the token is spent")                                                          \
    X(PREJNI_STOPPED, "the visitor stopped the walk")

#define PREJNI_STATUS_NAME_(name, text) name,
typedef enum {
    PREJNI_STATUSES_(PREJNI_STATUS_NAME_)
} prejni_status;

/* A status in words. The string is static. */
PREJNI_API const char *prejni_status_text(prejni_status status);

/* Either kind of token (see tokens.h), as a driver passes it. */
typedef void *prejni_token;

PREJNI_END_

#endif
