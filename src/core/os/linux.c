#include "core/os/os.h"

#include "support/segments.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's names, behind thread_local and atexit */
extern void *__dso_handle __attribute__((visibility("hidden")));
int __cxa_thread_atexit_impl(void (*function)(void *), void *data, void *library);
int __cxa_atexit(void (*function)(void *data, int status), void *data, void *library);
/* NOLINTEND(bugprone-reserved-identifier) */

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
static long exiting_thread;
static int exit_status;

/* 0 if the object's dynamic section lacks the tag. */
static uintptr_t dynamic_value(const struct dl_phdr_info *object, ElfW(Sword) tag) {
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type != PT_DYNAMIC) {
            continue;
        }
        const ElfW(Dyn) *entry = (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
        for (; entry->d_tag != DT_NULL; entry++) {
            if (entry->d_tag == tag) {
                return entry->d_un.d_val;
            }
        }
    }
    return 0;
}

static int has_soname(struct dl_phdr_info *object, size_t size, void *wanted) {
    (void)size;
    uintptr_t offset = dynamic_value(object, DT_SONAME);
    uintptr_t name = dynamic_value(object, DT_STRTAB) + offset;
    /* The dynamic linker relocates the section only where it can write to it. */
    name += pj_is_in_segments(object, name) ? 0 : object->dlpi_addr;
    return offset != 0 && pj_is_in_segments(object, name) &&
           strcmp((const char *)name, wanted) == 0;
}

pj_function *pj_find_loaded(const char *library, const char *name) {
    /* For a library that is not loaded, even RTLD_NOLOAD searches the disk. */
    void *handle = dl_iterate_phdr(has_soname, (void *)(uintptr_t)library) == 0
                       ? NULL
                       : dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (handle == NULL) {
        return NULL;
    }
    void *symbol = dlsym(handle, name);
    dlclose(handle);
    pj_function *function;
    memcpy(&function, &symbol, sizeof function);
    return function;
}

/* A pthread key would call into a library that has been unloaded, and keys run out. */
bool pj_at_thread_end(void (*function)(void *), void *data) {
    return __cxa_thread_atexit_impl(function, data, &__dso_handle) == 0;
}

static void sleep_ticks(int ticks) {
    for (int i = 0; i < ticks; i++) {
        struct timespec left = {0, NANOS_PER_TICK};
        while (nanosleep(&left, &left) != 0) {
            /* Interrupted by a signal. */
        }
    }
}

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

static void on_process_exit(void *unused, int status) {
    (void)unused;
    if (atomic_load(&thread_is_in_jvm)(PJ_ANY_THREAD) && !atomic_exchange(&has_watchdog, true)) {
        exiting_thread = pj_thread_id();
        exit_status = status;
        pthread_t watchdog;
        if (pthread_create(&watchdog, NULL, watch_exit, NULL) == 0) {
            pthread_detach(watchdog);
        }
    }
}

/* atexit hides the status, and on_exit would call into a library that has been unloaded. */
void pj_at_process_exit(bool (*is_in_jvm)(long thread)) {
    atomic_store(&thread_is_in_jvm, is_in_jvm);
    __cxa_atexit(on_process_exit, NULL, &__dso_handle);
}

long pj_thread_id(void) {
    return syscall(SYS_gettid);
}

void pj_get_thread_name(char name[PJ_THREAD_NAME_SIZE]) {
    prctl(PR_GET_NAME, name);
}

void pj_set_thread_name(const char *name) {
    prctl(PR_SET_NAME, name);
}

void pj_print_error(const char *line) {
    (void)!write(STDERR_FILENO, line, strlen(line));
}

void *pj_map_pages(size_t size) {
    void *pages =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void pj_unmap_pages(void *pages, size_t size) {
    munmap(pages, size);
}
