#include "grab.h"

#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

void require(bool condition, const char *complaint) {
    if (!condition) {
        dprintf(STDERR_FILENO, "greedy driver: %s\n", complaint);
        _exit(3);
    }
}

static void report_crash(int number) {
    (void)number;
    _exit(4);
}

/* Asks the kernel, past any redirection. The handler is the first word of the answer. */
static uintptr_t handler_of(int number) {
    uintptr_t action[4] = {0};
    require(syscall(SYS_rt_sigaction, number, NULL, action, sizeof(uint64_t)) == 0, "no answer");
    return action[0];
}

static void grab_signal(int number, const char *when) {
    uintptr_t before = handler_of(number);
    struct sigaction action = {.sa_handler = report_crash};
    require(sigaction(number, &action, NULL) == 0 && handler_of(number) == before, when);
    require(signal(number, report_crash) != SIG_ERR && handler_of(number) == before, when);
    require(sysv_signal(number, report_crash) != SIG_ERR && handler_of(number) == before, when);
    require(signal(number, SIG_DFL) != SIG_ERR && handler_of(number) == before, when);
}

static void grab_stack(const char *when) {
    static char memory[1 << 16];
    stack_t now = {0};
    require(sigaltstack(&(stack_t){.ss_sp = memory, .ss_size = sizeof memory}, NULL) == 0, when);
    require(syscall(SYS_sigaltstack, NULL, &now) == 0 && now.ss_sp != memory, when);
}

void grab(const char *when) {
    static const int taken[] = {SIGSEGV, SIGBUS, SIGILL, SIGPIPE, SIGUSR2};
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++) {
        grab_signal(taken[i], when);
    }
    grab_stack(when);
    dprintf(STDOUT_FILENO, "refused %s\n", when);
}
