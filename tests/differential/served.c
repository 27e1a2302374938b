/*
 * Tells which calls the agent served. Whatever it does not serve goes through its copy of the VM's
 * function table, so each entry of that gets a counter in front.
 */
#include "steps.h"

#include <dlfcn.h>
#include <string.h>

/* JDK 17's. */
#define FUNCTIONS 234
#define TEXT(number) #number
#define TEXT_OF(macro) TEXT(macro)
#define HIDDEN __attribute__((visibility("hidden"), used))

enum {
    RESERVED_ENTRIES = 4,
    COUNTER_BYTES = 16
};

HIDDEN volatile uint64_t passed_on;
HIDDEN const void *vm_functions[FUNCTIONS];

/* C has no way to pass on arguments of any type. Elsewhere the agent replaces none of these. */
#ifdef __x86_64__
extern const char counters[] __attribute__((visibility("hidden")));
__asm__(".pushsection .text\n"
        ".balign 16\n"
        "counters:\n"
        ".set entry, 0\n"
        ".rept " TEXT_OF(FUNCTIONS) "\n"
                                    "incq passed_on(%rip)\n"
                                    "jmp *vm_functions + 8 * entry(%rip)\n"
                                    ".balign 16\n"
                                    ".set entry, entry + 1\n"
                                    ".endr\n"
                                    ".popsection");
#else
static const char counters[FUNCTIONS * COUNTER_BYTES];
#endif

static struct {
    const char *name;
    long calls, kept;
} functions[FUNCTIONS];
static size_t last;
static uint64_t passed_on_before_last;
static bool is_counting;

/* The agent's load address, if the table's entry is the agent's. */
static char *agent_of(JNIEnv *env, size_t index) {
    Dl_info found;
    bool is_agents = dladdr(((void *const *)*env)[index], &found) != 0 &&
                     strstr(found.dli_fname, "libprejni-agent") != NULL;
    return is_agents ? found.dli_fbase : NULL;
}

/* A call is judged when the next begins. Other threads can only make it look passed on. */
void count_call(size_t index, const char *name) {
    functions[last].kept += passed_on == passed_on_before_last;
    functions[index].name = name;
    functions[index].calls++;
    last = index;
    passed_on_before_last = passed_on;
}

void expect_passed_on(JNIEnv *env) {
    if (is_counting && passed_on == passed_on_before_last && agent_of(env, last) != NULL) {
        TRACE(" (only the VM may serve this %s)", functions[last].name);
    }
}

/* `offset` is that of pj_vm_functions in the agent's file. */
NATIVE(void, startCounting)(JNIEnv *env, jclass self, jlong offset) {
    (void)self;
    char *agent = agent_of(env, offsetof(jniNativeInterface, GetArrayLength) / sizeof(void *));
    for (size_t i = RESERVED_ENTRIES; i < FUNCTIONS && agent != NULL; i++) {
        const void **entry = (const void **)(agent + offset) + i;
        vm_functions[i] = *entry;
        __atomic_store_n(entry, counters + COUNTER_BYTES * i, __ATOMIC_RELEASE);
    }
    memset(functions, 0, sizeof functions);
    last = 0;
    is_counting = agent != NULL;
}

/* A line for each function: its name, its calls, and how many were served. */
NATIVE(void, printCounts)(JNIEnv *env, jclass self) {
    (void)self;
    count_call(0, NULL);
    for (size_t i = RESERVED_ENTRIES; i < FUNCTIONS; i++) {
        bool is_replaced = agent_of(env, i) != NULL;
        if (functions[i].name != NULL) {
            printf("function %s %ld %ld\n", functions[i].name, functions[i].calls,
                   is_replaced ? functions[i].kept : 0);
        } else if (is_replaced) {
            printf("replaced but never called: entry %zu\n", i);
        }
    }
    fflush(stdout);
}
