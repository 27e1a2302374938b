/* What the core needs of the system beyond C11 and POSIX threads. */
#ifndef PJ_CORE_OS_OS_H
#define PJ_CORE_OS_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#if defined(__linux__) && defined(__GLIBC__)
#define PJ_GLIBC 1
/* NOLINTNEXTLINE(bugprone-reserved-identifier): how glibc tells this library from others */
extern void *__dso_handle __attribute__((visibility("hidden")));
#else
#define PJ_GLIBC 0
#endif

typedef void pj_function(void);

/* A function of a library that is already loaded and never unloads, or NULL. */
pj_function *pj_find_loaded(const char *library, const char *name);

/*
 * Has the calling thread run `function` as it ends, and keeps this library mapped until then. It is
 * the same function each time, and a thread asks once. Some systems, such as macOS, have freed the
 * thread's PJ_THREAD_LOCAL variables by then: the function finds new ones, all zeros.
 */
bool pj_at_thread_end(pj_function *function);

enum {
    PJ_ANY_THREAD = 0,
    PJ_THREAD_NAME_SIZE = 17
};

/*
 * Has exit, and the unloading of this library, call `is_in_jvm(PJ_ANY_THREAD)`; it is the same
 * function each time. While that says yes, a later exit handler that waits for ever ends the
 * process, without the other handlers.
 */
void pj_at_process_exit(bool (*is_in_jvm)(long thread));

/* Tells the calling thread from others; never PJ_ANY_THREAD. A thread asks once. */
long pj_thread_id(void);

/* For the calling thread. Getting writes only the name's bytes, so start from zeros. */
void pj_get_thread_name(char name[PJ_THREAD_NAME_SIZE]);
void pj_set_thread_name(const char *name);

/* Writes to standard error without stdio's lock, which a thread in a dead JVM may hold. */
void pj_print_error(const char *line);

/* Zeroed pages, or NULL. Unmapping gives them back to the system at once. */
void *pj_map_pages(size_t size);
void pj_unmap_pages(void *pages, size_t size);

/* The alignment is a power of two, and at least a pointer's. NULL on failure. */
void *pj_aligned_alloc(size_t alignment, size_t size);
void pj_aligned_free(void *memory);

/* Declare a variable PJ_THREAD_LOCAL, and reach it only through pj_thread_local(&variable). */
#if defined(_WIN32) && defined(__x86_64__) && !defined(__clang__)
/* GCC's _Thread_local is emulated there, and slow. */
#define PJ_THREAD_LOCAL __attribute__((section(".tls$PREJNI")))
void *pj_thread_local(void *variable);
#else
#define PJ_THREAD_LOCAL _Thread_local
#define pj_thread_local(variable) ((void *)(variable))
#endif

/* Asks for the only copy of a cache line. On x86-64, compilers ask for a shared one by default. */
static inline void pj_prefetch_to_write(const void *address) {
#if defined(__x86_64__)
    __asm__ volatile("prefetchw %0" : : "m"(*(const char *)address));
#else
    __builtin_prefetch(address, 1);
#endif
}

/* Tells the processor that this is a spin-wait. */
static inline void pj_spin_pause(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
