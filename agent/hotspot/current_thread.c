/* Finds Thread::_thr_current, the thread-local variable that GetEnv reads and detaching clears. */
#include "current_thread.h"

#include "layout.h"

#include <link.h>

typedef struct {
    uintptr_t thread;
    const uintptr_t *found;
    int matches;
} search;

static bool has_vm_code(const struct dl_phdr_info *library) {
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && pj_is_vm_code(library->dlpi_addr + segment->p_vaddr)) {
            return true;
        }
    }
    return false;
}

static int search_library(struct dl_phdr_info *library, size_t size, void *data) {
    (void)size;
    search *state = data;
    const uintptr_t *words = library->dlpi_tls_data;
    if (words == NULL || !has_vm_code(library)) {
        return 0;
    }
    for (int i = 0; i < library->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
        for (size_t at = 0; segment->p_type == PT_TLS && at < segment->p_memsz / 8; at++) {
            if (words[at] == state->thread) {
                state->found = &words[at];
                state->matches++;
            }
        }
    }
    return 1;
}

bool pj_describe_thread(JNIEnv *env, pj_attachment *attachment) {
    search state = {.thread = (uintptr_t)env + (uintptr_t)pj_layout.thread.start};
    dl_iterate_phdr(search_library, &state);
    if (state.matches == 1) {
        *attachment = (pj_attachment){
            .env = env,
            .current_thread = state.found,
            .thread = state.thread,
            .pending_exception = &PJ_AT(uintptr_t, env, pj_layout.thread.pending_exception),
        };
    }
    return state.matches == 1;
}
