/* For every system but Windows. Each function has a form that needs nothing but POSIX. */
#include "core/os/os.h"

#ifndef _WIN32

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/prctl.h>
#include <sys/syscall.h>
#endif

#if PJ_GLIBC

#include "support/segments.h"

/* NOLINTBEGIN(bugprone-reserved-identifier): behind thread_local; NULL before glibc 2.18 */
__attribute__((weak, visibility("default"))) int
__cxa_thread_atexit_impl(void (*function)(void *), void *data, void *library);
/* NOLINTEND(bugprone-reserved-identifier) */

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

#else

/* The agent, which is all that is looked for, needs glibc. */
pj_function *pj_find_loaded(const char *library, const char *name) {
    (void)library;
    (void)name;
    return NULL;
}

#endif

static _Atomic(pj_function *) at_thread_end;
static pthread_key_t thread_end_key;
static bool has_thread_end_key;

static void run_at_thread_end(void *unused) {
    (void)unused;
    atomic_load (&at_thread_end)();
}

/*
 * A key would call into a library that has been unloaded, so the library stays for good. Opening it
 * fails only for a program, or on a system that unloads no JNI library anyway.
 */
static void keep_loaded(void) {
    static atomic_bool is_kept;
    Dl_info self;
    if (!atomic_load(&is_kept) && dladdr(&thread_end_key, &self) != 0) {
        dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
        atomic_store(&is_kept, true);
    }
}

static void make_thread_end_key(void) {
    has_thread_end_key = pthread_key_create(&thread_end_key, run_at_thread_end) == 0;
}

bool pj_at_thread_end(pj_function *function) {
    atomic_store(&at_thread_end, function);
#if PJ_GLIBC
    /* This lets the library be unloaded once its threads have ended, and takes no key. */
    if (__cxa_thread_atexit_impl != NULL) {
        return __cxa_thread_atexit_impl(run_at_thread_end, NULL, &__dso_handle) == 0;
    }
#endif
    static pthread_once_t making = PTHREAD_ONCE_INIT;
    keep_loaded();
    pthread_once(&making, make_thread_end_key);
    return has_thread_end_key && pthread_setspecific(thread_end_key, &thread_end_key) == 0;
}

long pj_thread_id(void) {
#ifdef __linux__
    return syscall(SYS_gettid);
#else
    static atomic_long last_id;
    return atomic_fetch_add(&last_id, 1) + 1;
#endif
}

void pj_get_thread_name(char name[PJ_THREAD_NAME_SIZE]) {
#if defined(__linux__)
    prctl(PR_GET_NAME, name);
#elif defined(__APPLE__)
    pthread_getname_np(pthread_self(), name, PJ_THREAD_NAME_SIZE);
#else
    (void)name;
#endif
}

void pj_set_thread_name(const char *name) {
#if defined(__linux__)
    prctl(PR_SET_NAME, name);
#elif defined(__APPLE__)
    pthread_setname_np(name);
#else
    (void)name;
#endif
}

void pj_print_error(const char *line) {
    (void)!write(STDERR_FILENO, line, strlen(line));
}

void *pj_map_pages(size_t size) {
    int flags = MAP_PRIVATE | MAP_ANON;
#ifdef MAP_POPULATE
    flags |= MAP_POPULATE;
#endif
    void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void pj_unmap_pages(void *pages, size_t size) {
    munmap(pages, size);
}

/* aligned_alloc came only with macOS 10.15 and Android 9. */
void *pj_aligned_alloc(size_t alignment, size_t size) {
    void *memory;
    return posix_memalign(&memory, alignment, size) == 0 ? memory : NULL;
}

void pj_aligned_free(void *memory) {
    free(memory);
}

#endif
