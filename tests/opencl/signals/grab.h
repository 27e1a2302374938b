/* What the greedy driver and its parts share. Each has a copy of grab.c, as if of LLVM. */
#ifndef PJ_TESTS_OPENCL_SIGNALS_GRAB_H
#define PJ_TESTS_OPENCL_SIGNALS_GRAB_H

#include <stdbool.h>

/* Ends the process unless the condition holds. */
void require(bool condition, const char *complaint);

/*
 * Tries to take the JVM's signals in every way. It ends the process if that works for even a
 * moment, and otherwise prints "refused " and `when`.
 */
void grab(const char *when);

/* A part's one export: grabs from the part's code. */
__attribute__((visibility("default"))) void run_part(void);

#endif
