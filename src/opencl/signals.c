/*
 * The JVM implements null checks, safepoints and division by zero with signal handlers, which a
 * driver's copy of LLVM replaces with its crash reporter. So a driver gets only the signals that
 * nobody handles or ignores. For the others it is told that it succeeded, and nothing changes.
 *
 * SIGFPE is shared, with the JVM asked first: a kernel may divide by zero, and on a CPU that would
 * otherwise end the process.
 */
#include "signals.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

typedef void signal_action(int, siginfo_t *, void *);

static int (*jvm_handle_signal)(int, siginfo_t *, void *, int abort_if_unknown);
/* With libjsig the JVM calls other handlers itself, and ours would call it back for ever. */
static bool jvm_chains;

static _Atomic(signal_action *) driver_on_fpe;
/* What a driver last installed for each signal, and so may replace. */
static _Atomic(sighandler_t) installed[NSIG];

void pj_signals_init(void *jvm) {
    jvm_handle_signal = jvm == NULL ? NULL : dlsym(jvm, "JVM_handle_linux_signal");
    jvm_chains = dlsym(RTLD_DEFAULT, "JVM_begin_signal_setting") != NULL;
}

static void on_fpe(int number, siginfo_t *info, void *context) {
    if (!jvm_handle_signal(number, info, context, false)) {
        /* A handler that takes only the number ignores the other two registers. */
        signal_action *handler = driver_on_fpe;
        handler(number, info, context);
    }
}

/* Resuming a kernel takes its registers, so a handler without them displaces no other driver's. */
static bool may_resume_kernels(const struct sigaction *wanted) {
    return wanted->sa_handler != SIG_DFL && wanted->sa_handler != SIG_IGN &&
           ((wanted->sa_flags & SA_SIGINFO) || driver_on_fpe == NULL);
}

/* A driver passes on what it cannot handle to `old`, which therefore must never be on_fpe. */
static void share_fpe(const struct sigaction *wanted, struct sigaction *old) {
    bool shares = wanted != NULL && jvm_handle_signal != NULL && may_resume_kernels(wanted);
    signal_action *previous =
        shares ? atomic_exchange(&driver_on_fpe, wanted->sa_sigaction) : driver_on_fpe;
    if (previous != NULL) {
        old->sa_sigaction = previous;
    }
    if (shares && jvm_chains) {
        sigaction(SIGFPE, wanted, NULL);
    } else if (shares && previous == NULL) {
        struct sigaction chain = {.sa_sigaction = on_fpe, .sa_flags = SA_SIGINFO | SA_RESTART};
        sigemptyset(&chain.sa_mask);
        sigaction(SIGFPE, &chain, NULL);
    }
}

static bool is_free(int number, const struct sigaction *current) {
    return current->sa_handler == SIG_DFL || current->sa_handler == installed[number];
}

static int install_if_free(int number, const struct sigaction *wanted, struct sigaction *current) {
    if (!is_free(number, current)) {
        return 0;
    }
    if (sigaction(number, wanted, current) != 0) {
        return -1;
    }
    if (!is_free(number, current)) {
        /* Another thread took it since the query. */
        return sigaction(number, current, NULL);
    }
    installed[number] = wanted->sa_handler;
    return 0;
}

int pj_driver_sigaction(int number, const struct sigaction *wanted, struct sigaction *old) {
    /* `wanted` and `old` may be the same. The query also checks the number. */
    struct sigaction current;
    if (sigaction(number, NULL, &current) != 0) {
        return -1;
    }
    /* A handler for one use reports a crash, which is the JVM's job. */
    if (wanted != NULL && ((unsigned)wanted->sa_flags & SA_RESETHAND)) {
        wanted = NULL;
    }
    if (number == SIGFPE) {
        share_fpe(wanted, &current);
    } else if (wanted != NULL && install_if_free(number, wanted, &current) != 0) {
        return -1;
    }
    if (old != NULL) {
        *old = current;
    }
    return 0;
}

sighandler_t pj_driver_signal(int number, sighandler_t handler) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigemptyset(&action.sa_mask);
    return pj_driver_sigaction(number, &action, &action) == 0 ? action.sa_handler : SIG_ERR;
}

/* The stack serves a crash reporter that is never called, and the thread may have one already. */
int pj_driver_sigaltstack(const stack_t *wanted, stack_t *old) {
    (void)wanted;
    return sigaltstack(NULL, old);
}
