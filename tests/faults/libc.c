/*
 * The C library's allocators, and its functions that allocate for their caller. Those run for
 * real, so each of their own allocations fails in turn. No header of theirs is included, since
 * they are defined here with the one signature.
 */
#include "libc.h"
#include "faults.h"

#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <stdarg.h>

enum {
    /* In new and in freed blocks: no valid pointer, and no terminator. */
    POISON = 0xa5
};

/* The function of the C library's that this thread is in on prejni's behalf. */
static FAULTS_LOCAL const char *acting_in;

static const char *charged_to(const char *function, const void *caller) {
    return acting_in != NULL ? acting_in : faults_subject_at(caller) != NULL ? function : NULL;
}

static bool refuses(const char *function) {
    if (function == NULL || !faults_strike(function)) {
        return false;
    }
    errno = ENOMEM;
    return true;
}

static void *enter(const char *function, void *block, size_t size, size_t initialised) {
    if (function != NULL && block != NULL) {
        if (initialised < size) {
            __builtin_memset((char *)block + initialised, POISON, size - initialised);
        }
        faults_enter(FAULTS_BLOCK, block, size, function);
    }
    return block;
}

FAULTS_API void *malloc(size_t size) {
    const char *function = charged_to("malloc", FAULTS_CALLER);
    return refuses(function) ? NULL : enter(function, __libc_malloc(size), size, 0);
}

FAULTS_API void *calloc(size_t count, size_t size) {
    const char *function = charged_to("calloc", FAULTS_CALLER);
    return refuses(function) ? NULL
                             : enter(function, __libc_calloc(count, size), count * size, SIZE_MAX);
}

FAULTS_API void *aligned_alloc(size_t alignment, size_t size) {
    const char *function = charged_to("aligned_alloc", FAULTS_CALLER);
    return refuses(function) ? NULL : enter(function, __libc_memalign(alignment, size), size, 0);
}

FAULTS_API int posix_memalign(void **block, size_t alignment, size_t size) {
    const char *function = charged_to("posix_memalign", FAULTS_CALLER);
    *block = refuses(function) ? NULL : enter(function, __libc_memalign(alignment, size), size, 0);
    return *block == NULL ? ENOMEM : 0;
}

FAULTS_API void *realloc(void *block, size_t size) {
    const char *function = charged_to("realloc", FAULTS_CALLER);
    if (refuses(function)) {
        return NULL;
    }
    size_t kept = block == NULL ? 0 : SIZE_MAX;
    faults_strike_out(FAULTS_BLOCK, block, &kept);
    return enter(function, __libc_realloc(block, size), size, kept);
}

FAULTS_API void free(void *block) {
    size_t size;
    if (block != NULL && faults_strike_out(FAULTS_BLOCK, block, &size)) {
        __builtin_memset(block, POISON, size);
    }
    __libc_free(block);
}

/* Declares `next`, the C library's own function of this name. */
#define FIND_NEXT(symbol)                                                                          \
    static _Atomic(faults_function *) next;                                                        \
    if (next == NULL) {                                                                            \
        next = (faults_function *)dlsym(RTLD_NEXT, symbol);                                        \
    }

#define WRAPPER(name)                                                                              \
    FAULTS_API faults_function wrap_##name __asm__(#name);                                         \
    word wrap_##name(word a, word b, word c, word d, word e, word f)

#define ALLOCATES(name)                                                                            \
    WRAPPER(name) {                                                                                \
        FIND_NEXT(#name)                                                                           \
        const char *outer = acting_in;                                                             \
        acting_in = charged_to(#name, FAULTS_CALLER);                                              \
        word result = next(a, b, c, d, e, f);                                                      \
        acting_in = outer;                                                                         \
        return result;                                                                             \
    }

ALLOCATES(strndup)
ALLOCATES(reallocarray)
ALLOCATES(realpath)
ALLOCATES(scandir)
ALLOCATES(fts_read)
ALLOCATES(fopen)
ALLOCATES(tmpfile)

/*
 * json-c before 0.17 crashes if it cannot copy a key, so that one call never fails. Its parser is
 * the only code here that sets a locale for its thread.
 */
FAULTS_API char *strdup(const char *string) {
    const char *function = charged_to("strdup", FAULTS_CALLER);
    size_t size = __builtin_strlen(string) + 1;
    bool fails = function != NULL && uselocale(0) == LC_GLOBAL_LOCALE && refuses(function);
    char *copy = fails ? NULL : enter(function, __libc_malloc(size), size, size);
    return copy == NULL ? NULL : __builtin_memcpy(copy, string, size);
}

FAULTS_API int wrap_asprintf(char **text, const char *format, ...) __asm__("asprintf");

int wrap_asprintf(char **text, const char *format, ...) {
    FIND_NEXT("vasprintf")
    va_list arguments;
    va_start(arguments, format);
    const char *outer = acting_in;
    acting_in = charged_to("asprintf", FAULTS_CALLER);
    int length = ((int (*)(char **, const char *, va_list))(void *)next)(text, format, arguments);
    acting_in = outer;
    va_end(arguments);
    return length;
}

/* What these allocate is the C library's to keep, so they fail as a whole. */
#define REFUSES(name, result)                                                                      \
    WRAPPER(name) {                                                                                \
        FIND_NEXT(#name)                                                                           \
        return faults_subject_at(FAULTS_CALLER) != NULL && refuses(#name)                          \
                   ? (word)(result)                                                                \
                   : next(a, b, c, d, e, f);                                                       \
    }

/* Its own allocations are not failed, since glibc 2.36 crashes on two of them. */
REFUSES(fts_open, 0)
REFUSES(mmap, -1)
REFUSES(pthread_create, EAGAIN)
REFUSES(pthread_key_create, EAGAIN)
REFUSES(pthread_setspecific, ENOMEM)
REFUSES(__cxa_thread_atexit_impl, -1)
