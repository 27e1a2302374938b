/* For MinGW-w64, whose winpthreads gives the rest of the core its threads, locks and semaphores. */
#include "core/os/os.h"

#ifdef _WIN32

#include <malloc.h>
#include <string.h>

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Windows 10 has these two from version 1607 on. */
typedef HRESULT WINAPI get_description(HANDLE thread, PWSTR *description);
typedef HRESULT WINAPI set_description(HANDLE thread, PCWSTR description);

static pj_function *_Atomic at_thread_end;
static INIT_ONCE slot_once = INIT_ONCE_STATIC_INIT;
static DWORD fiber_slot;
static bool (*_Atomic at_exit)(long);

pj_function *pj_find_loaded(const char *library, const char *name) {
    HMODULE module = GetModuleHandleA(library);
    return module == NULL ? NULL : (pj_function *)GetProcAddress(module, name);
}

#ifndef pj_thread_local

/* NOLINTBEGIN(bugprone-reserved-identifier): the C runtime's names for this module's TLS */
extern const IMAGE_TLS_DIRECTORY _tls_used;
extern ULONG _tls_index;
/* NOLINTEND(bugprone-reserved-identifier) */

/* The loader gives each thread a copy of the module's .tls section, and frees it last of all. */
void *pj_thread_local(void *variable) {
    /* The thread's environment block lists its copies here: what compilers emit on x86-64. */
    char **blocks;
    __asm__ volatile("movq %%gs:0x58, %0" : "=r"(blocks));
    return blocks[_tls_index] + ((uintptr_t)variable - _tls_used.StartAddressOfRawData);
}

#endif

static void *mark_of_this_thread(void) {
    return (void *)(uintptr_t)GetCurrentThreadId();
}

static void WINAPI run_at_thread_end(void *value) {
    /* Deleting a fiber calls this too, and may do so from another thread. */
    if (value == mark_of_this_thread()) {
        at_thread_end();
    }
}

/* A thread's last call cannot unload the code that it runs, so the module stays for good. */
static BOOL WINAPI make_slot(INIT_ONCE *once, void *parameter, void **context) {
    (void)once;
    (void)parameter;
    (void)context;
    HMODULE self;
    return GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                  GET_MODULE_HANDLE_EX_FLAG_PIN,
                              (LPCWSTR)&fiber_slot, &self) &&
           (fiber_slot = FlsAlloc(run_at_thread_end)) != FLS_OUT_OF_INDEXES;
}

/* Unlike DllMain and pthread keys, a fiber-local slot's callback runs outside the loader's lock,
 * which Java code may need while the thread detaches. */
bool pj_at_thread_end(pj_function *function) {
    at_thread_end = function;
    return InitOnceExecuteOnce(&slot_once, make_slot, NULL, NULL) &&
           FlsSetValue(fiber_slot, mark_of_this_thread());
}

static void on_process_exit(void) {
    at_exit(PJ_ANY_THREAD);
}

/* Windows ends all other threads before it runs a DLL's handlers, so a join there cannot hang. */
void pj_at_process_exit(bool (*is_in_jvm)(long thread)) {
    at_exit = is_in_jvm;
    atexit(on_process_exit);
}

long pj_thread_id(void) {
    return (long)GetCurrentThreadId();
}

void pj_get_thread_name(char name[PJ_THREAD_NAME_SIZE]) {
    get_description *get =
        (get_description *)pj_find_loaded("kernelbase.dll", "GetThreadDescription");
    PWSTR wide;
    if (get != NULL && SUCCEEDED(get(GetCurrentThread(), &wide))) {
        for (size_t i = 0; i < PJ_THREAD_NAME_SIZE - 1 && wide[i] != L'\0'; i++) {
            name[i] = (char)(wide[i] > L'~' ? L'?' : wide[i]);
        }
        LocalFree(wide);
    }
}

void pj_set_thread_name(const char *name) {
    set_description *set =
        (set_description *)pj_find_loaded("kernelbase.dll", "SetThreadDescription");
    WCHAR wide[PJ_THREAD_NAME_SIZE] = L"";
    for (size_t i = 0; i < PJ_THREAD_NAME_SIZE - 1 && name[i] != '\0'; i++) {
        wide[i] = (unsigned char)name[i];
    }
    if (set != NULL) {
        set(GetCurrentThread(), wide);
    }
}

void *pj_aligned_alloc(size_t alignment, size_t size) {
    return _aligned_malloc(size, alignment);
}

void pj_aligned_free(void *memory) {
    _aligned_free(memory);
}

void pj_print_error(const char *line) {
    DWORD written;
    WriteFile(GetStdHandle(STD_ERROR_HANDLE), line, (DWORD)strlen(line), &written, NULL);
}

void *pj_map_pages(size_t size) {
    return VirtualAlloc(NULL, size, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void pj_unmap_pages(void *pages, size_t size) {
    (void)size;
    VirtualFree(pages, 0, MEM_RELEASE);
}

#endif
