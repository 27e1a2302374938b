#include "profile.h"

#include "call_costs.h"
#include "functions/direct.h"
#include "functions/lookups.h"
#include "origin.h"

#include <stdio.h>

enum {
    JNI_OF_JDK_9 = 0x90000,
    JNI_OF_JDK_19 = 0x130000,
    JNI_OF_JDK_24 = 0x180000
};

typedef void any_function(void);

/* The VM's table may be longer than the headers say, or shorter. */
typedef union {
    jniNativeInterface by_name;
    any_function *by_slot[PJ_SLOTS];
} function_table;

/* Written before the layer can run, but for the entries that pj_replace_beneath_profile changes. */
static function_table below;
/* For each function that the agent serves, the VM's own; otherwise NULL. */
static function_table own;
/* As `below`, with the VM's own functions wherever no one else would miss the call. */
static function_table compared;
static size_t slot_count;
static _Atomic(int64_t) cpu_at_start;
static atomic_bool has_started;

/* One call on its way through the layer. */
typedef struct {
    const function_table *table;
    /* NULL unless the call is part of a burst. */
    pj_site *sampled;
} route;

static __attribute__((noinline)) route count_slowly(JNIEnv *env, pj_slot slot, const void *from) {
    bool is_from_vm = pj_is_vm_code((uintptr_t)from);
    pj_site *site = is_from_vm || pj_is_agent_code(from) ? NULL : pj_site_of(env, slot, from);
    pj_thread_sites *thread = pj_own_sites;
    if (thread == NULL) {
        return (route){&below, NULL};
    }
    thread->current = site;
    thread->from = from;
    if (site == NULL) {
        return (route){is_from_vm && thread->is_comparing ? &compared : &below, NULL};
    }
    bool is_sampled = site->until_burst == 0;
    site->until_burst = is_sampled ? pj_calls_until_burst(site->calls) : site->until_burst - 1;
    pj_count_one(&site->calls);
    return (route){&below, is_sampled ? site : NULL};
}

/* Not inlined: there are hundreds of callers. */
static __attribute__((noinline)) route count_call(JNIEnv *env, pj_slot slot, const void *from) {
    pj_site *site = pj_site_guess(env, slot, from);
    if (__builtin_expect(site == NULL || site->until_burst == 0, 0)) {
        return count_slowly(env, slot, from);
    }
    site->until_burst--;
    pj_count_one(&site->calls);
    pj_own_sites->current = site;
    pj_own_sites->from = from;
    return (route){&below, NULL};
}

/* For a sampled call, which was the site's latest. */
static pj_sample choose_sample(pj_site *site, any_function **function) {
    pj_sample sample = pj_sample_of(site->calls - 1);
    *function = (sample.is_in_vm ? &compared : &below)->by_slot[site->slot];
    sample.is_in_vm = *function != below.by_slot[site->slot];
    if (sample.is_in_vm) {
        pj_count_one(&site->passed_on);
    }
    pj_own_sites->is_comparing = sample.is_in_vm;
    return sample;
}

__attribute__((always_inline)) static inline void stop(const pj_stopwatch *watch) {
    pj_stopwatch_stop(watch);
    pj_own_sites->is_comparing = false;
}

static void note_passed_on(pj_slot slot) {
    pj_site *site = pj_own_sites == NULL ? NULL : pj_own_sites->current;
    /* The form with dots falls back on the V form, which follows it in the table. */
    if (site != NULL && (site->slot == slot || (site->slot + 1 == slot && pj_is_java_call(slot)))) {
        pj_count_one(&site->passed_on);
        pj_own_sites->current = NULL;
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define PARAMETERS_0(none) JNIEnv *env
#define PARAMETERS_1(A) JNIEnv *env, A a
#define PARAMETERS_2(A, B) JNIEnv *env, A a, B b
#define PARAMETERS_3(A, B, C) JNIEnv *env, A a, B b, C c
#define PARAMETERS_4(A, B, C, D) JNIEnv *env, A a, B b, C c, D d
#define ARGUMENTS_0 env
#define ARGUMENTS_1 env, a
#define ARGUMENTS_2 env, a, b
#define ARGUMENTS_3 env, a, b, c
#define ARGUMENTS_4 env, a, b, c, d

/* GNU C lets a function return another's void. */
#define RETURN_CALL(Name, function, arity) return ((Name##_type *)(function))(ARGUMENTS_##arity)

/* Stands in pj_vm_functions, to see what the agent's function does not serve. */
#define DEFINE_FALLBACK(Name, result, arity, ...)                                                  \
    typedef result JNICALL Name##_type(PARAMETERS_##arity(__VA_ARGS__));                           \
                                                                                                   \
    static result JNICALL pass_on_##Name(PARAMETERS_##arity(__VA_ARGS__)) {                        \
        note_passed_on(PJ_SLOT_##Name);                                                            \
        RETURN_CALL(Name, own.by_slot[PJ_SLOT_##Name], arity);                                     \
    }

#define DEFINE_TIMED(Name, result, arity, ...)                                                     \
    DEFINE_FALLBACK(Name, result, arity, __VA_ARGS__)                                              \
                                                                                                   \
    static __attribute__((noinline))                                                               \
    result time_##Name(PARAMETERS_##arity(__VA_ARGS__), pj_site *site) {                           \
        any_function *function;                                                                    \
        __attribute__((cleanup(stop))) pj_stopwatch watch;                                         \
        pj_stopwatch_start(&watch, &site->group->timing, choose_sample(site, &function));          \
        RETURN_CALL(Name, function, arity);                                                        \
    }                                                                                              \
                                                                                                   \
    static result JNICALL count_##Name(PARAMETERS_##arity(__VA_ARGS__)) {                          \
        route way = count_call(env, PJ_SLOT_##Name, __builtin_return_address(0));                  \
        if (__builtin_expect(way.sampled != NULL, 0)) {                                            \
            return time_##Name(ARGUMENTS_##arity, way.sampled);                                    \
        }                                                                                          \
        RETURN_CALL(Name, way.table->by_slot[PJ_SLOT_##Name], arity);                              \
    }

/* Calls into Java are not timed: see call_costs.h. */
#define DEFINE_UNTIMED(Name, result, arity, ...)                                                   \
    DEFINE_FALLBACK(Name, result, arity, __VA_ARGS__)                                              \
                                                                                                   \
    static result JNICALL count_##Name(PARAMETERS_##arity(__VA_ARGS__)) {                          \
        route way = count_call(env, PJ_SLOT_##Name, __builtin_return_address(0));                  \
        RETURN_CALL(Name, way.table->by_slot[PJ_SLOT_##Name], arity);                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define DEFINE_FORMS(Name, result, arity, ...)                                                     \
    DEFINE_UNTIMED(Name##V, result, arity, __VA_ARGS__, va_list)                                   \
    DEFINE_UNTIMED(Name##A, result, arity, __VA_ARGS__, const jvalue *)

PJ_PLAIN_FUNCTIONS(DEFINE_TIMED)
PJ_NEWER_FUNCTIONS(DEFINE_TIMED)
PJ_CALL_FUNCTIONS(DEFINE_FORMS)

#ifdef __x86_64__
/*
 * C cannot pass `...` on, and the V form is no stand-in: it initialises a static method's class,
 * and another agent may watch only one of the two. So there is a stub of 16 bytes for each slot,
 * which counts the call and then jumps on with all registers and the stack as they were.
 */
__attribute__((visibility("hidden"))) extern const char pj_variadic_stubs[][16];
any_function *pj_count_variadic(JNIEnv *env, pj_slot slot, const void *from);

__attribute__((used)) any_function *pj_count_variadic(JNIEnv *env, pj_slot slot, const void *from) {
    return count_call(env, slot, from).table->by_slot[slot];
}

_Static_assert(PJ_SLOT_CallStaticVoidMethod < 144, "the stubs must reach the last form with dots");

/* clang-format off */
__asm__(".pushsection .text\n"
        ".balign 16\n"
        ".type pj_variadic_stubs, @function\n"
        "pj_variadic_stubs:\n"
        ".cfi_startproc\n"
        ".set .Lslot, 0\n"
        ".rept 144\n"
        "    endbr64\n"
        "    mov $.Lslot, %r11d\n"
        "    jmp 1f\n"
        "    .balign 16\n"
        "    .set .Lslot, .Lslot + 1\n"
        ".endr\n"
        "1:\n"
        ".irp name, rax, rdi, rsi, rdx, rcx, r8, r9\n"
        "    push %\\name\n"
        "    .cfi_adjust_cfa_offset 8\n"
        ".endr\n"
        "    sub $128, %rsp\n"
        "    .cfi_adjust_cfa_offset 128\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movups %xmm\\n, 16 * \\n(%rsp)\n"
        ".endr\n"
        "    mov %r11d, %esi\n"
        "    mov 184(%rsp), %rdx\n"
        "    call pj_count_variadic\n"
        "    mov %rax, %r11\n"
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n"
        "    movups 16 * \\n(%rsp), %xmm\\n\n"
        ".endr\n"
        "    add $128, %rsp\n"
        "    .cfi_adjust_cfa_offset -128\n"
        ".irp name, r9, r8, rcx, rdx, rsi, rdi, rax\n"
        "    pop %\\name\n"
        "    .cfi_adjust_cfa_offset -8\n"
        ".endr\n"
        "    jmp *%r11\n"
        ".cfi_endproc\n"
        ".size pj_variadic_stubs, . - pj_variadic_stubs\n"
        ".popsection");
/* clang-format on */

#define VARIADIC_STUB(slot) ((any_function *)(const void *)pj_variadic_stubs[slot])
#else
#define VARIADIC_STUB(slot) NULL
#endif

#define ENTRY(Name, ...)                                                                           \
    [PJ_SLOT_##Name] = {(any_function *)count_##Name, (any_function *)pass_on_##Name},
#define ENTRIES_OF_CALL(Name, ...)                                                                 \
    [PJ_SLOT_##Name] = {VARIADIC_STUB(PJ_SLOT_##Name), NULL}, ENTRY(Name##V, ) ENTRY(Name##A, )

/* clang-format off */
static const struct {
    any_function *counter;
    any_function *fallback;
} LAYER[PJ_SLOTS] = {
    PJ_PLAIN_FUNCTIONS(ENTRY)
    PJ_NEWER_FUNCTIONS(ENTRY)
    PJ_CALL_FUNCTIONS(ENTRIES_OF_CALL)
};
/* clang-format on */

static any_function **slots_of(const jniNativeInterface *table) {
    return (any_function **)table;
}

/* Fills in the three tables from the one that is in force. */
static void learn_tables(const jniNativeInterface *table) {
    const jniNativeInterface *direct = pj_direct_functions();
    for (size_t slot = 0; slot < slot_count; slot++) {
        below.by_slot[slot] = compared.by_slot[slot] = slots_of(table)[slot];
        if (direct != NULL && slot <= PJ_LAST_SLOT_OF_JDK_8 &&
            slots_of(direct)[slot] != slots_of(&pj_vm_functions)[slot]) {
            own.by_slot[slot] = slots_of(&pj_vm_functions)[slot];
            if (below.by_slot[slot] == slots_of(direct)[slot]) {
                compared.by_slot[slot] = own.by_slot[slot];
            }
        }
    }
}

static void patch_table(jniNativeInterface *table) {
    learn_tables(table);
    for (size_t slot = 0; slot < slot_count; slot++) {
        if (LAYER[slot].counter != NULL) {
            slots_of(table)[slot] = LAYER[slot].counter;
        }
        if (LAYER[slot].fallback != NULL && own.by_slot[slot] != NULL) {
            __atomic_store_n(&slots_of(&pj_vm_functions)[slot], LAYER[slot].fallback,
                             __ATOMIC_RELEASE);
        }
    }
}

void pj_profile_start(jvmtiEnv *jvmti, JNIEnv *env) {
    static bool is_tried;
    static const jniNativeInterface *replaced;
    if (is_tried) {
        return;
    }
    is_tried = true;
    jint version = (*env)->GetVersion(env);
    slot_count = version < JNI_OF_JDK_9    ? PJ_SLOT_GetModule
                 : version < JNI_OF_JDK_19 ? PJ_SLOT_IsVirtualThread
                 : version < JNI_OF_JDK_24 ? PJ_SLOT_GetStringUTFLengthAsLong
                                           : PJ_SLOTS;
    cpu_at_start = pj_read_clock(CLOCK_PROCESS_CPUTIME_ID);
    if (pj_sites_start() && pj_jni_replace(jvmti, patch_table, &replaced)) {
        const jniNativeInterface *direct = pj_direct_functions();
        pj_call_costs_start(env, direct == NULL ? replaced : &pj_vm_functions, direct);
        has_started = true;
    } else {
        fputs("prejni: warning: JVMTI did not replace the JNI functions; no call is counted\n",
              stderr);
    }
}

int64_t pj_profile_cpu_time(void) {
    return pj_read_clock(CLOCK_PROCESS_CPUTIME_ID) - cpu_at_start;
}

bool pj_profile_is_served(pj_slot slot) {
    bool is_lookup = false;
    for (pj_lookup_function i = 0; i < PJ_LOOKUP_FUNCTIONS; i++) {
        is_lookup |= pj_lookup_slot(i) == slot;
    }
    return is_lookup || own.by_slot[slot] != NULL;
}

/* A look-up that was served has no effect if it is made again, and the program keeps that answer.
 */
static void compare_lookup(JNIEnv *env, const pj_lookup *lookup, pj_timing *timing,
                           pj_sample sample) {
    if (below.by_name.ExceptionCheck(env)) {
        return;
    }
    pj_stopwatch watch;
    pj_stopwatch_start(&watch, timing, sample);
    void *answer = pj_lookup_in_vm(env, lookup);
    pj_stopwatch_stop(&watch);
    if (answer == NULL) {
        below.by_name.ExceptionClear(env);
    } else if (lookup->function == PJ_FIND_CLASS) {
        below.by_name.DeleteLocalRef(env, answer);
    }
}

static void *time_lookup(JNIEnv *env, const pj_lookup *lookup, pj_site *site, bool *was_served) {
    pj_sample sample = pj_sample_of(site->calls - 1);
    pj_stopwatch watch;
    pj_stopwatch_start(&watch, &site->group->timing,
                       (pj_sample){.weight = sample.is_in_vm ? 0 : sample.weight});
    void *answer = pj_look_up(env, lookup, was_served);
    pj_stopwatch_stop(&watch);
    if (sample.is_in_vm && *was_served) {
        compare_lookup(env, lookup, &site->group->timing, sample);
    }
    return answer;
}

void *pj_profile_look_up(JNIEnv *env, const pj_lookup *lookup, const void *from, bool *was_served,
                         const pj_timing **timing) {
    *timing = NULL;
    if (!has_started) {
        return pj_look_up(env, lookup, was_served);
    }
    route way = count_call(env, pj_lookup_slot(lookup->function), from);
    pj_site *site = pj_own_sites == NULL ? NULL : pj_own_sites->current;
    void *answer = way.sampled != NULL ? time_lookup(env, lookup, way.sampled, was_served)
                                       : pj_look_up(env, lookup, was_served);
    if (site != NULL) {
        *timing = &site->group->timing;
        if (!*was_served) {
            pj_count_one(&site->passed_on);
        }
    }
    return answer;
}

bool pj_replace_beneath_profile(jvmtiEnv *jvmti, pj_jni_patch *patch,
                                const jniNativeInterface **beneath) {
    static function_table before;
    if (!has_started || *beneath != NULL) {
        return pj_jni_replace(jvmti, patch, beneath);
    }
    before = below;
    *beneath = &before.by_name;
    function_table after = below;
    patch(&after.by_name);
    for (size_t slot = 0; slot < slot_count; slot++) {
        if (after.by_slot[slot] != before.by_slot[slot]) {
            __atomic_store_n(&compared.by_slot[slot], after.by_slot[slot], __ATOMIC_RELEASE);
            __atomic_store_n(&below.by_slot[slot], after.by_slot[slot], __ATOMIC_RELEASE);
        }
    }
    return true;
}

const void *pj_profile_caller(const void *return_address) {
    return pj_own_sites != NULL && pj_is_agent_code(return_address) ? pj_own_sites->from
                                                                    : return_address;
}
