#include "java_calls.h"

#include "jni_handles.h"
#include "tlab.h"
#include "vm_structs.h"

#include <classfile_constants.h>

/* HotSpot's BasicType. */
enum {
    T_BOOLEAN = 4,
    T_CHAR,
    T_FLOAT,
    T_DOUBLE,
    T_BYTE,
    T_SHORT,
    T_INT,
    T_LONG,
    T_OBJECT,
    T_ARRAY,
    T_VOID
};

/* A fingerprint has a bit for "static", then four for the result and for each parameter. */
enum {
    TYPE_BITS = 4,
    TYPE_MASK = 15,
    MOST_PARAMETERS = 14,
    MOST_SLOTS = 1 + 2 * MOST_PARAMETERS
};

enum {
    NONVIRTUAL_VTABLE_INDEX = -2,
    /* Lower vtable indices stand for itable indices, counting down from 0. */
    FIRST_ITABLE_INDEX = -10,
    /* Beyond the VM's own zones, for the callee's fixed frame and for rethrow(). */
    SPARE_STACK_BYTES = 16384
};

typedef enum {
    CALL_virtual,
    CALL_nonvirtual,
    CALL_static,
    CALL_constructor
} call_kind;

typedef uintptr_t method;

/* JavaFrameAnchor. */
typedef struct {
    uintptr_t sp, pc, fp;
} frame_anchor;

/* JavaCallWrapper: stack walks and collections find it through the call stub's frame. */
typedef struct {
    uintptr_t thread;
    pj_handle_block *handles;
    method callee;
    pj_oop receiver;
    frame_anchor anchor;
    void *result;
} call_wrapper;

/* JavaValue. */
typedef struct {
    uint8_t type;
    jvalue value;
} java_value;

typedef struct {
    pj_klass interface;
    int offset;
} itable_offset_entry;

typedef void call_stub(call_wrapper *wrapper, jvalue *result, int result_type, method callee,
                       uintptr_t entry, const uint64_t *slots, int count, uintptr_t thread);

/* The System V va_list, which can be copied and read without a call. */
typedef struct {
    unsigned gp_offset, fp_offset;
    const uint64_t *overflow;
    const char *registers;
} argument_list;

/* Written only by pj_java_calls_start. */
static call_stub *enter_java;
static size_t least_stack_bytes;
static const jniNativeInterface *vm;
static jobject unsafe;
static jmethodID throw_exception;

PJ_INLINE uintptr_t const_method(method of) {
    return PJ_AT(uintptr_t, of, pj_layout.method.const_method);
}

PJ_INLINE uint64_t fingerprint(method of) {
    return PJ_AT(volatile uint64_t, const_method(of), pj_layout.method.fingerprint);
}

PJ_INLINE pj_klass holder(method of) {
    uintptr_t pool = PJ_AT(uintptr_t, const_method(of), pj_layout.method.constants);
    return PJ_AT(pj_klass, pool, pj_layout.method.pool_holder);
}

PJ_INLINE bool is_empty(method callee) {
    uintptr_t code = const_method(callee);
    return PJ_AT(uint16_t, code, pj_layout.method.code_size) == 1 &&
           PJ_AT(uint8_t, code, pj_layout.method.bytecodes) == JVM_OPC_return;
}

/* The method that runs for a receiver of this class, or 0 if the VM would throw. */
PJ_INLINE method select_method(method declared, pj_klass klass) {
    int index = PJ_AT(int, declared, pj_layout.method.vtable_index);
    const method *vtable = &PJ_AT(method, klass, pj_layout.klass.vtable);
    if (index >= 0) {
        return vtable[index];
    }
    if (index == NONVIRTUAL_VTABLE_INDEX) {
        return declared;
    }
    if (index > FIRST_ITABLE_INDEX || pj_layout_helper(klass) < 0) {
        return 0;
    }
    pj_klass interface = holder(declared);
    const itable_offset_entry *entry =
        (const void *)(vtable + PJ_AT(int, klass, pj_layout.klass.vtable_length));
    /* A class without interfaces has no itable to end the search. */
    if (!pj_is_subtype(klass, interface)) {
        return 0;
    }
    while (entry->interface != interface && entry->interface != 0) {
        entry++;
    }
    return entry->interface == 0
               ? 0
               : (&PJ_AT(method, klass, entry->offset))[FIRST_ITABLE_INDEX - index];
}

/* Near the stack's end, the VM decides whether the call still fits. */
PJ_INLINE bool may_call(JNIEnv *env, method callee) {
    uintptr_t code = const_method(callee);
    size_t frame = 8 * ((size_t)PJ_AT(uint16_t, code, pj_layout.method.max_locals) +
                        PJ_AT(uint16_t, code, pj_layout.method.max_stack));
    uintptr_t limit = PJ_AT(uintptr_t, env, pj_layout.thread.stack_end) + least_stack_bytes + frame;
    return (PJ_AT(uint16_t, callee, pj_layout.method.access_flags) & JVM_ACC_ABSTRACT) == 0 &&
           PJ_AT(int, env, pj_layout.thread.stack_guard_state) == PJ_STACK_GUARD_ENABLED &&
           (uintptr_t)__builtin_frame_address(0) > limit;
}

PJ_INLINE uint64_t next_word(argument_list *list) {
    if (list->gp_offset < 6 * 8) {
        list->gp_offset += 8;
        return *(const uint64_t *)(list->registers + list->gp_offset - 8);
    }
    return *list->overflow++;
}

PJ_INLINE uint64_t next_double(argument_list *list) {
    if (list->fp_offset < 6 * 8 + 8 * 16) {
        list->fp_offset += 16;
        return *(const uint64_t *)(list->registers + list->fp_offset - 16);
    }
    return *list->overflow++;
}

/* A list's small integers go to Java as the ints that they were promoted to, as in the VM. */
PJ_INLINE uint64_t from_list(argument_list *list, unsigned type) {
    if (PJ_LIKELY(type > T_DOUBLE)) {
        return next_word(list);
    }
    if (type == T_BOOLEAN) {
        return (jboolean)next_word(list) != 0;
    }
    if (type == T_CHAR) {
        return next_word(list);
    }
    jvalue value = {.j = (jlong)next_double(list)};
    if (type == T_FLOAT) {
        value.f = (jfloat)value.d;
    }
    return (uint64_t)value.j;
}

PJ_INLINE uint64_t from_array(const jvalue *value, unsigned type) {
    if (PJ_LIKELY(type >= T_LONG || type == T_DOUBLE)) {
        return (uint64_t)value->j;
    }
    if (PJ_LIKELY(type == T_INT || type == T_FLOAT)) {
        return (uint32_t)value->i;
    }
    jint widened = type == T_BOOLEAN ? value->z != 0
                   : type == T_CHAR  ? value->c
                   : type == T_BYTE  ? value->b
                                     : value->s;
    return (uint32_t)widened;
}

/* Lays the arguments out as the interpreter's locals. Returns the slots' end, or NULL for the VM.
 */
PJ_INLINE uint64_t *push_arguments(uint64_t *slot, uint64_t types, bool is_list,
                                   const void *arguments) {
    argument_list list;
    const jvalue *array = arguments;
    if (is_list) {
        const argument_list *given = arguments;
        list.gp_offset = given->gp_offset;
        list.fp_offset = given->fp_offset;
        list.overflow = given->overflow;
        list.registers = given->registers;
    }
    for (; types != 0; types >>= TYPE_BITS) {
        unsigned type = types & TYPE_MASK;
        uint64_t word = is_list ? from_list(&list, type) : from_array(array++, type);
        if (type >= T_OBJECT) {
            if (word != 0 && (word = pj_resolve((jobject)word)) == 0) {
                return NULL;
            }
        } else if (type == T_LONG || type == T_DOUBLE) {
            *slot++ = 0;
        }
        *slot++ = word;
    }
    return slot;
}

/*
 * After an exception has unwound the stack, the VM has a concurrent collector process the frame
 * that is now on top. Nothing exports that step, so the exception makes one more trip, by the VM's
 * call.
 */
static __attribute__((cold, noinline)) void rethrow(JNIEnv *env) {
    jthrowable thrown = vm->ExceptionOccurred(env);
    vm->ExceptionClear(env);
    vm->CallVoidMethodA(env, unsafe, throw_exception, &(jvalue){.l = thrown});
    vm->DeleteLocalRef(env, thrown);
}

/* Starts and ends in _thread_in_vm, with no safepoint before the callee's frame or after it. */
PJ_INLINE jvalue run(JNIEnv *env, method callee, pj_oop receiver, unsigned result_type,
                     const uint64_t *slots, int count, pj_handle_block *fresh) {
    frame_anchor *anchor = &PJ_AT(frame_anchor, env, pj_layout.thread.anchor);
    java_value result = {.type = (uint8_t)result_type};
    call_wrapper wrapper = {
        .thread = (uintptr_t)env + (uintptr_t)pj_layout.thread.start,
        .handles = pj_active_handles(env),
        .callee = callee,
        .receiver = receiver,
        .anchor = {anchor->sp, anchor->pc, anchor->fp},
        .result = &result,
    };
    pj_take_free_block(env, fresh);
    pj_set_thread_state(env, PJ_THREAD_IN_JAVA);
    /* A profiler's signal handler trusts the rest of the anchor whenever it has an sp. */
    anchor->sp = 0;
    pj_compiler_barrier();
    anchor->pc = 0;
    anchor->fp = 0;
    pj_set_active_handles(env, fresh);

    /* The stub stores 32 bits for any type but these. */
    int stub_type = result_type == T_ARRAY ? T_OBJECT : (int)result_type;
    enter_java(&wrapper, &result.value, stub_type, callee,
               PJ_AT(volatile uintptr_t, callee, pj_layout.method.from_interpreted_entry), slots,
               count, wrapper.thread);

    pj_handle_block *used = pj_active_handles(env);
    pj_set_active_handles(env, wrapper.handles);
    pj_set_thread_state(env, PJ_THREAD_IN_VM);
    anchor->fp = wrapper.anchor.fp;
    anchor->pc = wrapper.anchor.pc;
    pj_compiler_barrier();
    anchor->sp = wrapper.anchor.sp;
    pj_release_blocks(env, used);
    /* Reading more than the stub has stored would stall. */
    bool is_wide = result_type == T_DOUBLE || (result_type >= T_LONG && result_type <= T_ARRAY);
    return is_wide ? result.value : (jvalue){.j = PJ_AT(volatile uint32_t, &result.value, 0)};
}

PJ_INLINE pj_call_result give_up(JNIEnv *env) {
    pj_leave_vm(env);
    return (pj_call_result){.is_done = false};
}

PJ_INLINE bool is_initialised_class(jobject klass) {
    pj_oop mirror = pj_peek(klass);
    pj_klass found = mirror == 0 ? 0 : pj_klass_of_mirror(mirror);
    return found != 0 && pj_layout_helper(found) > 0 && pj_klass_is_initialised(found);
}

PJ_INLINE pj_call_result call(JNIEnv *env, call_kind kind, jobject target, jmethodID id,
                              bool is_list, const void *arguments) {
    if (PJ_UNLIKELY(id == NULL || (kind != CALL_static && target == NULL) || !pj_enter_vm(env))) {
        return (pj_call_result){.is_done = false};
    }
    method callee = *(const method *)id;
    uint64_t types = fingerprint(callee);
    pj_handle_block *fresh = pj_peek_free_block(env);
    /* It is 0 until the VM has worked it out, and all ones for too many parameters. */
    if (PJ_UNLIKELY(types + 1 <= 1 || (types & 1) != (kind == CALL_static) || fresh == NULL ||
                    pj_has_pending_exception(env) || pj_has_exit_condition(env))) {
        return give_up(env);
    }
    unsigned result_type = types >> 1 & TYPE_MASK;
    bool gives_object = result_type == T_OBJECT || result_type == T_ARRAY;
    pj_oop receiver = kind == CALL_static ? 0 : pj_resolve(target);
    if (PJ_UNLIKELY(kind == CALL_static ? target != NULL && !is_initialised_class(target)
                                        : receiver == 0)) {
        return give_up(env);
    }
    if (kind == CALL_virtual) {
        callee = select_method(callee, pj_klass_of_oop(receiver));
    }
    uint64_t slots[MOST_SLOTS];
    const uint64_t *end =
        push_arguments(slots + (kind != CALL_static), types >> (1 + TYPE_BITS), is_list, arguments);
    if (PJ_UNLIKELY(callee == 0 || end == NULL || !may_call(env, callee) ||
                    ((gives_object || kind == CALL_constructor) &&
                     !pj_has_free_handle(pj_active_handles(env))))) {
        return give_up(env);
    }
    jobject made = NULL;
    if (kind == CALL_constructor) {
        pj_klass klass = gives_object ? 0 : pj_klass_of_mirror(receiver);
        receiver = klass == 0 ? 0 : pj_new_instance(env, klass);
        if (PJ_UNLIKELY(receiver == 0)) {
            return give_up(env);
        }
        made = pj_new_handle(pj_active_handles(env), receiver);
    }
    if (kind != CALL_static) {
        slots[0] = receiver;
    }
    /* The VM skips an empty method too, even one that is synchronized. */
    jvalue value = PJ_UNLIKELY(result_type == T_VOID && is_empty(callee))
                       ? (jvalue){.j = 0}
                       : run(env, callee, receiver, result_type, slots, (int)(end - slots), fresh);
    if (PJ_UNLIKELY(pj_has_pending_exception(env))) {
        pj_leave_vm(env);
        if (unsafe != NULL && pj_polling_word(env) != PJ_POLL_DISARMED) {
            rethrow(env);
        }
        return (pj_call_result){.is_done = true};
    }
    if (kind == CALL_constructor) {
        value.l = made;
    } else if (gives_object && value.l != NULL) {
        value.l = pj_new_handle(pj_active_handles(env), (pj_oop)value.l);
    }
    pj_leave_vm(env);
    return (pj_call_result){value, true};
}

#define DEFINE_CALL(kind)                                                                          \
    pj_call_result pj_call_##kind##_with_array(JNIEnv *env, jobject target, jmethodID id,          \
                                               const jvalue *arguments) {                          \
        return call(env, CALL_##kind, target, id, false, arguments);                               \
    }                                                                                              \
    pj_call_result pj_call_##kind##_with_list(JNIEnv *env, jobject target, jmethodID id,           \
                                              va_list arguments) {                                 \
        return call(env, CALL_##kind, target, id, true, PJ_LIST_ADDRESS(arguments));               \
    }

/* On other processors the calls are never started. */
#ifdef __x86_64__
#define PJ_LIST_ADDRESS(list) (list)
#else
#define PJ_LIST_ADDRESS(list) (&(list))
#endif

PJ_CALL_KINDS(DEFINE_CALL)

/* Only the address that its call returns to is exported. It starts with this, shortly before. */
static call_stub *find_call_stub(void) {
    static const uint8_t prologue[] = {
        0x55,                   /* push rbp */
        0x48, 0x8b, 0xec,       /* mov rbp, rsp */
        0x48, 0x83, 0xec, 0x60, /* sub rsp, 96 */
        0x4c, 0x89, 0x4d, 0xf8, /* mov [rbp - 8], r9 */
    };
    const uint8_t *const *after_call = pj_vm_static("StubRoutines", "_call_stub_return_address");
    for (size_t back = sizeof prologue; after_call != NULL && back < 256; back++) {
        if (memcmp(*after_call - back, prologue, sizeof prologue) == 0) {
            return (call_stub *)(uintptr_t)(*after_call - back);
        }
    }
    return NULL;
}

/*
 * These capabilities can be had while the VM runs only if an agent took them as it started. Most
 * make a thread interpret every method; with the last, an agent would see rethrow() throw.
 */
static bool may_be_followed(jvmtiEnv *jvmti) {
    jvmtiCapabilities had;
    return (*jvmti)->GetPotentialCapabilities(jvmti, &had) != JVMTI_ERROR_NONE ||
           had.can_generate_single_step_events || had.can_generate_frame_pop_events ||
           had.can_generate_method_entry_events || had.can_generate_method_exit_events ||
           had.can_pop_frame || had.can_force_early_return ||
           (had.can_generate_exception_events && pj_layout.heap.barrier != PJ_NO_BARRIER);
}

static jmethodID find_method(JNIEnv *env, const char *class_name, const char *name,
                             const char *descriptor, pj_klass *klass) {
    jclass found = vm->ExceptionCheck(env) ? NULL : vm->FindClass(env, class_name);
    if (found == NULL) {
        return NULL;
    }
    *klass = pj_klass_of(env, found);
    jmethodID id = vm->GetMethodID(env, found, name, descriptor);
    vm->DeleteLocalRef(env, found);
    return id;
}

/* String overrides a method of Object's and one of an interface's. */
static bool proves_methods(JNIEnv *env) {
    pj_klass object = 0;
    pj_klass sequence = 0;
    pj_klass string = 0;
    const char *equals = "(Ljava/lang/Object;)Z";
    jmethodID ids[] = {
        find_method(env, "java/lang/Object", "equals", equals, &object),
        find_method(env, "java/lang/String", "equals", equals, &string),
        find_method(env, "java/lang/CharSequence", "length", "()I", &sequence),
        find_method(env, "java/lang/String", "length", "()I", &string),
    };
    bool are_found = ids[0] != NULL && ids[1] != NULL && ids[2] != NULL && ids[3] != NULL;
    jstring text = are_found ? vm->NewStringUTF(env, "") : NULL;
    if (text == NULL) {
        return false;
    }
    /* The VM's call leaves the fingerprint behind. */
    bool agrees = vm->CallBooleanMethodA(env, text, ids[1], &(jvalue){.l = text});
    vm->DeleteLocalRef(env, text);
    method methods[4];
    for (size_t i = 0; i < 4; i++) {
        methods[i] = *(const method *)ids[i];
    }
    return agrees && holder(methods[0]) == object && holder(methods[2]) == sequence &&
           fingerprint(methods[1]) == (T_OBJECT << TYPE_BITS | T_BOOLEAN) << 1 &&
           select_method(methods[0], string) == methods[1] &&
           select_method(methods[2], string) == methods[3];
}

static bool prepare_rethrow(JNIEnv *env) {
    jclass klass = vm->FindClass(env, "jdk/internal/misc/Unsafe");
    if (klass == NULL) {
        return false;
    }
    jfieldID field = vm->GetStaticFieldID(env, klass, "theUnsafe", "Ljdk/internal/misc/Unsafe;");
    jobject instance = field == NULL ? NULL : vm->GetStaticObjectField(env, klass, field);
    throw_exception = instance == NULL ? NULL
                                       : vm->GetMethodID(env, klass, "throwException",
                                                         "(Ljava/lang/Throwable;)V");
    unsafe = throw_exception == NULL ? NULL : vm->NewGlobalRef(env, instance);
    vm->DeleteLocalRef(env, instance);
    vm->DeleteLocalRef(env, klass);
    return unsafe != NULL;
}

const char *pj_java_calls_start(jvmtiEnv *jvmti, JNIEnv *env, const jniNativeInterface *jni) {
    vm = jni;
    if (may_be_followed(jvmti)) {
        return "another agent may follow methods' entries, exits or exceptions";
    }
    if (!pj_vm_flag("UseInterpreter") || pj_vm_flag("AlwaysCompileLoopMethods")) {
        return "methods are compiled before their first call";
    }
    const char *const zones[] = {"StackRedPages", "StackYellowPages", "StackReservedPages",
                                 "StackShadowPages"};
    bool is_known = true;
    least_stack_bytes = SPARE_STACK_BYTES;
    for (size_t i = 0; i < sizeof zones / sizeof *zones; i++) {
        int pages = pj_vm_int_flag(zones[i]);
        is_known &= pages >= 0;
        least_stack_bytes += (size_t)pages * 4096;
    }
    enter_java = find_call_stub();
    is_known =
        is_known && enter_java != NULL && pj_vm_size("JavaCallWrapper") == sizeof(call_wrapper) &&
        pj_vm_offset("JavaCallWrapper", "_anchor") == offsetof(call_wrapper, anchor) &&
        pj_vm_offset("JavaFrameAnchor", "_last_Java_pc") == offsetof(frame_anchor, pc) &&
        pj_vm_offset("JavaFrameAnchor", "_last_Java_fp") == offsetof(frame_anchor, fp) &&
        proves_methods(env) && (pj_layout.heap.barrier == PJ_NO_BARRIER || prepare_rethrow(env));
    vm->ExceptionClear(env);
    return is_known ? NULL : "the self-test of calls failed";
}
