/* What the core needs of the system beyond C11 and POSIX threads. One file a system has it. */
#ifndef PJ_CORE_OS_OS_H
#define PJ_CORE_OS_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef void pj_function(void);

/* A function of a library that is already loaded and never unloads, or NULL. */
pj_function *pj_find_loaded(const char *library, const char *name);

/*
 * Has the calling thread run `function` as it ends, and keeps this library mapped until then. A
 * thread asks once. `data` may point into a PJ_THREAD_LOCAL variable.
 */
bool pj_at_thread_end(void (*function)(void *), void *data);

/*
 * Has exit, and the unloading of this library, call `may_hang`; it is the same function each time.
 * If it says yes, and still does five seconds later, the process ends without its other handlers.
 */
void pj_at_process_exit(bool (*may_hang)(void));

/* The calling thread's name and number, in printable ASCII. */
void pj_describe_thread(char *buffer, size_t size);
void pj_name_thread(const char *name);

/*
 * Declare a variable PJ_THREAD_LOCAL, and reach it only through pj_own_copy(&variable).
 * Memory from pj_aligned_alloc goes back through pj_aligned_free.
 */
#ifdef _WIN32
/* GCC's _Thread_local is emulated there, and may be freed before pj_at_thread_end's call. */
#define PJ_THREAD_LOCAL __attribute__((section(".tls$PREJNI")))
void *pj_own_copy(void *variable);
void *pj_aligned_alloc(size_t alignment, size_t size);
void pj_aligned_free(void *memory);
#else
#define PJ_THREAD_LOCAL _Thread_local
#define pj_own_copy(variable) ((void *)(variable))
#define pj_aligned_alloc aligned_alloc
#define pj_aligned_free free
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
static inline void pj_relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
