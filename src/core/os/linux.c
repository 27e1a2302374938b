#include "core/os/os.h"

#include "support/segments.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): glibc's names, behind thread_local and atexit */
extern void *__dso_handle __attribute__((visibility("hidden")));
int __cxa_thread_atexit_impl(void (*function)(void *), void *data, void *library);
int __cxa_atexit(void (*function)(void *data, int status), void *data, void *library);
/* NOLINTEND(bugprone-reserved-identifier) */

enum {
    /* The five seconds of pj_at_process_exit. */
    LOOKS = 50,
    NANOS_PER_LOOK = 100 * 1000 * 1000
};

static _Atomic(bool (*)(void)) exit_may_hang;
static atomic_bool has_watchdog;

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

static void *end_hung_exit(void *status) {
    for (int look = 0; look < LOOKS; look++) {
        struct timespec rest = {0, NANOS_PER_LOOK};
        while (nanosleep(&rest, &rest) != 0) {
            /* Interrupted by a signal. */
        }
        if (!atomic_load(&exit_may_hang)()) {
            return NULL;
        }
    }
    /* Not through stderr, whose lock the hung thread may hold. */
    dprintf(STDERR_FILENO, "prejni: a callback was still running when the JVM ended, and the exit "
                           "handlers have taken 5 seconds; skipping the rest of them\n");
    _Exit((int)(intptr_t)status);
}

static void on_process_exit(void *unused, int status) {
    (void)unused;
    pthread_t watchdog;
    if (atomic_load(&exit_may_hang)() && !atomic_exchange(&has_watchdog, true) &&
        pthread_create(&watchdog, NULL, end_hung_exit, (void *)(intptr_t)status) == 0) {
        pthread_detach(watchdog);
    }
}

/* atexit hides the status, and on_exit would call into a library that has been unloaded. */
void pj_at_process_exit(bool (*may_hang)(void)) {
    atomic_store(&exit_may_hang, may_hang);
    __cxa_atexit(on_process_exit, NULL, &__dso_handle);
}

void pj_describe_thread(char *buffer, size_t size) {
    char name[17] = "";
    prctl(PR_GET_NAME, name);
    for (char *c = name; *c != '\0'; c++) {
        if (*c < ' ' || *c > '~') {
            *c = '?';
        }
    }
    snprintf(buffer, size, "%s-%ld", name, syscall(SYS_gettid));
}

void pj_name_thread(const char *name) {
    prctl(PR_SET_NAME, name);
}
