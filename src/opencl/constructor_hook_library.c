/*
 * A library of its own, which constructor_hook.c loads with RTLD_GLOBAL. The binding's library
 * cannot be global: its JNI_OnLoad would take the place of other libraries'.
 */
#include "constructor_hook.h"

#include <stddef.h>

static _Thread_local pj_constructor_hook *current;

/* Every copy of the binding in the process uses the first of these, whatever its release. */
__attribute__((visibility("default"))) pj_constructor_hook *
prejni_swap_constructor_hook(pj_constructor_hook *hook) {
    pj_constructor_hook *previous = current;
    current = hook;
    return previous;
}

/* The C library's start files make each library's _init call this, if it exists, for gprof. */
__attribute__((visibility("default"))) void on_library_init(void) __asm__("__gmon_start__");

void on_library_init(void) {
    if (current != NULL) {
        current(__builtin_return_address(0));
    }
}
