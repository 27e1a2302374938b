/* Ends a process whose exit handlers wait for a thread that is in the dead JVM. */
#include "core/os/os.h"

#ifndef _WIN32

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

#if PJ_GLIBC
#include <fcntl.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

/* The exit watchdog counts in ticks. */
enum {
    NANOS_PER_TICK = 100 * 1000 * 1000,
    TICKS_WAITING_FOR_JVM = 50,
    TICKS_WAITING_FOR_UNKNOWN = 300,
    TICKS_TO_FLUSH = 50,
    LONGEST_CHAIN_OF_WAITS = 8
};

static _Atomic(bool (*)(long)) thread_is_in_jvm;
static atomic_bool has_watchdog;
/* Written before the watchdog starts. */
static int exit_status;

static void sleep_ticks(int ticks) {
    for (int i = 0; i < ticks; i++) {
        struct timespec left = {0, NANOS_PER_TICK};
        while (nanosleep(&left, &left) != 0) {
            /* Interrupted by a signal. */
        }
    }
}

#if PJ_GLIBC

static long exiting_thread;

/* Leaves the buffer as it is on failure. */
static void read_file(const char *path, void *buffer, size_t size, off_t offset) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file >= 0) {
        (void)!pread(file, buffer, size, offset);
        close(file);
    }
}

enum {
    NOT_BLOCKED = -1,
    UNKNOWN_THREAD = 0
};

/* The thread that this one joins or whose mutex it wants, or one of the two values above. */
static long awaited_by(long thread) {
    char text[256] = "";
    char path[64];
    snprintf(path, sizeof path, "/proc/self/task/%ld/syscall", thread);
    read_file(path, text, sizeof text - 1, 0);
    if (text[0] == '\0') {
        return UNKNOWN_THREAD;
    }
    char *rest = text;
    long call = strtol(rest, &rest, 10);
    unsigned long address = strtoul(rest, &rest, 16);
    unsigned operation = (unsigned)strtoul(rest, &rest, 16);
    unsigned value = (unsigned)strtoul(rest, &rest, 16);
    unsigned long timeout = strtoul(rest, &rest, 16);
    if (call != SYS_futex || timeout != 0) {
        return NOT_BLOCKED;
    }
    /* glibc joins on a shared futex that holds the thread's ID, and a contended mutex holds 2. */
    int awaited = (operation & FUTEX_PRIVATE_FLAG) == 0 ? (int)value : UNKNOWN_THREAD;
    if (operation == FUTEX_WAIT_PRIVATE && value == 2) {
        read_file("/proc/self/mem", &awaited, sizeof awaited,
                  (off_t)(address + offsetof(pthread_mutex_t, __data.__owner)));
    }
    return awaited > 0 ? awaited : UNKNOWN_THREAD;
}

/* For how many ticks the exit may stay as it is now; 0 if it is only slow. */
static int ticks_allowed(bool (*is_in_jvm)(long)) {
    long thread = exiting_thread;
    for (int i = 0; i < LONGEST_CHAIN_OF_WAITS && thread != UNKNOWN_THREAD; i++) {
        thread = awaited_by(thread);
        if (thread == NOT_BLOCKED) {
            return 0;
        }
        if (thread != UNKNOWN_THREAD && is_in_jvm(thread)) {
            return TICKS_WAITING_FOR_JVM;
        }
    }
    return TICKS_WAITING_FOR_UNKNOWN;
}

#else

/* Nothing says here what a thread waits for. */
static int ticks_allowed(bool (*is_in_jvm)(long)) {
    (void)is_in_jvm;
    return TICKS_WAITING_FOR_UNKNOWN;
}

#endif

static void *flush_and_exit(void *unused) {
    (void)unused;
    fflush(NULL);
    _Exit(exit_status);
}

static void *watch_exit(void *unused) {
    bool (*is_in_jvm)(long) = atomic_load(&thread_is_in_jvm);
    int blocked = 0;
    int allowed;
    do {
        sleep_ticks(1);
        if (!is_in_jvm(PJ_ANY_THREAD)) {
            return unused;
        }
        allowed = ticks_allowed(is_in_jvm);
        blocked = allowed == 0 ? 0 : blocked + 1;
    } while (blocked <= allowed);

    pj_print_error("prejni: a callback was still running when the JVM ended, and an exit handler "
                   "is blocked; skipping the rest of them\n");
    exit_status = exit_status == 0 ? EXIT_FAILURE : exit_status;
    /* Flushing takes each stream's lock, which the thread in the JVM may hold. */
    pthread_t flusher;
    if (pthread_create(&flusher, NULL, flush_and_exit, NULL) == 0) {
        sleep_ticks(TICKS_TO_FLUSH);
    }
    _Exit(exit_status);
}

/* Whether this is the first exit handler to find a thread in the JVM. */
static bool needs_watchdog(void) {
    return atomic_load(&thread_is_in_jvm)(PJ_ANY_THREAD) && !atomic_exchange(&has_watchdog, true);
}

static void start_watchdog(void) {
    pthread_t watchdog;
    if (pthread_create(&watchdog, NULL, watch_exit, NULL) == 0) {
        pthread_detach(watchdog);
    }
}

#if PJ_GLIBC

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's name, behind atexit */
__attribute__((visibility("default"))) int __cxa_atexit(void (*function)(void *data, int status),
                                                        void *data, void *library);
/* NOLINTEND(bugprone-reserved-identifier) */

static void on_process_exit(void *unused, int status) {
    (void)unused;
    if (needs_watchdog()) {
        exiting_thread = pj_thread_id();
        exit_status = status;
        start_watchdog();
    }
}

/* atexit hides the status, and on_exit would call into a library that has been unloaded. */
void pj_at_process_exit(bool (*is_in_jvm)(long thread)) {
    atomic_store(&thread_is_in_jvm, is_in_jvm);
    __cxa_atexit(on_process_exit, NULL, &__dso_handle);
}

#else

static void on_process_exit(void) {
    if (needs_watchdog()) {
        start_watchdog();
    }
}

void pj_at_process_exit(bool (*is_in_jvm)(long thread)) {
    atomic_store(&thread_is_in_jvm, is_in_jvm);
    atexit(on_process_exit);
}

#endif
#endif
