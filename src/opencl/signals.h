/* Decides which signal handlers a driver may install. */
#ifndef PJ_OPENCL_SIGNALS_H
#define PJ_OPENCL_SIGNALS_H

#include <signal.h>

/* `jvm` is the JVM's library, from dlopen. Call it before the others. */
void pj_signals_init(void *jvm);

/* Drivers call these in place of the C library's functions, also from their signal handlers. */
int pj_driver_sigaction(int number, const struct sigaction *wanted, struct sigaction *old);
sighandler_t pj_driver_signal(int number, sighandler_t handler);
int pj_driver_sigaltstack(const stack_t *wanted, stack_t *old);

#endif
