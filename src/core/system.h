/* What the core needs of the system beyond C11 and POSIX threads. One file a system has it. */
#ifndef PJ_CORE_SYSTEM_H
#define PJ_CORE_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

typedef void pj_function(void);

/* A function of a library that is already loaded and never unloads, or NULL. */
pj_function *pj_find_loaded(const char *library, const char *name);

/* Has the calling thread run `function` as it ends, and keeps this library mapped until then. */
bool pj_at_thread_end(void (*function)(void *), void *data);

/* The calling thread's name and number, in printable ASCII. */
void pj_describe_thread(char *buffer, size_t size);
void pj_name_thread(const char *name);

/* Tells the processor that this is a spin-wait. */
static inline void pj_relax(void) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

#endif
