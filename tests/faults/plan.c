/* Which call fails. */
#include "faults.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <link.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_FRAMES = 16,
    SHOWN_FRAMES = 6,
    SITE_SLOTS = 1 << 16
};

static atomic_long target;
static atomic_long calls;
static atomic_bool is_lasting;
static atomic_bool is_paused;
static atomic_bool has_fired;
static char fired[512];

static bool is_whole_process;
static const char *only_in;
static int site_frames = 2;
static _Atomic uint64_t sites[SITE_SLOTS];

static const char *file_name(const char *path) {
    return *path == '\0' ? program_invocation_short_name : basename(path);
}

bool faults_is_subject(const char *path) {
    const char *name = file_name(path);
    return strncmp(name, "libprejni", 9) == 0 || strncmp(name, "prejni", 6) == 0;
}

/* Unlike dladdr, this takes no lock, so malloc may call it. */
static const struct link_map *subject_at(const void *address) {
    struct dl_find_object found;
    return _dl_find_object((void *)address, &found) == 0 &&
                   faults_is_subject(found.dlfo_link_map->l_name)
               ? found.dlfo_link_map
               : NULL;
}

const char *faults_subject_at(const void *address) {
    const struct link_map *file = subject_at(address);
    return file == NULL ? NULL : file_name(file->l_name);
}

/* The innermost of prejni's frames, as addr2line takes them. */
static void describe_stack(char *text, size_t size, int wanted) {
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    size_t length = 0;
    *text = '\0';
    for (int i = 0; i < count && wanted > 0 && length < size; i++) {
        const struct link_map *file = subject_at(frames[i]);
        if (file != NULL) {
            length +=
                (size_t)snprintf(text + length, size - length, " %s+0x%zx", file_name(file->l_name),
                                 (size_t)frames[i] - 1 - file->l_addr);
            wanted--;
        }
    }
}

static bool is_new_site(void) {
    char stack[sizeof fired] = "";
    describe_stack(stack, sizeof stack, site_frames);
    if (strncmp(stack + 1, only_in, strlen(only_in)) != 0) {
        return false;
    }
    uint64_t hash = 0xcbf29ce484222325U;
    for (const char *at = stack; *at != '\0'; at++) {
        hash = (hash ^ (unsigned char)*at) * 0x100000001b3U;
    }
    for (uint64_t slot = hash;; slot++) {
        uint64_t seen = 0;
        if (atomic_compare_exchange_strong(&sites[slot % SITE_SLOTS], &seen, hash) ||
            seen == hash) {
            return seen == 0;
        }
    }
}

void faults_arm(long nth, bool lasting) {
    calls = 0;
    has_fired = is_paused = false;
    is_lasting = lasting;
    target = nth;
}

void faults_disarm(void) {
    target = 0;
}

void faults_pause(bool paused) {
    is_paused = paused;
}

const char *faults_fired(void) {
    return has_fired ? fired : NULL;
}

bool faults_strike(const char *function) {
    long nth = target;
    if (nth == 0 || is_paused || (only_in != NULL && (has_fired || !is_new_site()))) {
        return false;
    }
    long call = ++calls;
    if (call == nth) {
        int length = snprintf(fired, sizeof fired, "call %ld%s, %s at", nth,
                              is_lasting ? " and all later" : "", function);
        describe_stack(fired + length, sizeof fired - (size_t)length, SHOWN_FRAMES);
        has_fired = true;
        if (is_whole_process) {
            fprintf(stderr, "FAULT: %s\n", fired);
        }
    }
    bool fails = call == nth || (call > nth && is_lasting);
    /* Another thread may have met the first fault, and still be describing it. */
    if (fails) {
        has_fired = true;
    }
    return fails;
}

void faults_complain(const char *format, ...) {
    char message[1024];
    char stack[sizeof fired];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    describe_stack(stack, sizeof stack, 2);
    fprintf(stderr, "COMPLAINT: %s%s; after %s\n", message, stack, has_fired ? fired : "no fault");
}

__attribute__((constructor)) static void start(void) {
    /* The first backtrace loads the unwinder, which must not happen inside malloc. */
    void *frame;
    backtrace(&frame, 1);
    const char *nth = getenv("PREJNI_FAULT");
    if (nth != NULL) {
        is_whole_process = true;
        only_in = getenv("PREJNI_FAULT_SITES_IN");
        const char *frames = getenv("PREJNI_FAULT_SITE_FRAMES");
        site_frames = frames == NULL ? site_frames : (int)strtol(frames, NULL, 10);
        faults_arm(strtol(nth, NULL, 10), false);
    }
}

__attribute__((destructor)) static void end(void) {
    if (is_whole_process) {
        faults_check_leaks();
    }
}
