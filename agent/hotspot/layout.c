#include "layout.h"

#include "java_thread.h"
#include "jni_handles.h"
#include "oops.h"
#include "vm_structs.h"

#include <unistd.h>

struct pj_layout pj_layout;

/* Set when something that gHotSpotVMStructs should have is not there. */
static bool is_incomplete;

static ptrdiff_t either(ptrdiff_t first, ptrdiff_t second) {
    is_incomplete |= first < 0 && second < 0;
    return first < 0 ? second : first;
}

static ptrdiff_t offset(const char *type, const char *member) {
    return either(pj_vm_offset(type, member), -1);
}

static ptrdiff_t size(const char *type) {
    return either(pj_vm_size(type), -1);
}

/* A static member by its name in JDK 25, or by its older one. What is missing reads as 0. */
static const void *variable(const char *type, const char *member, const char *older) {
    static const uint64_t nothing[16];
    const void *found = pj_vm_static(type, member);
    found = found != NULL || older == NULL ? found : pj_vm_static(type, older);
    is_incomplete |= found == NULL;
    return found == NULL ? nothing : found;
}

static ptrdiff_t in_thread(const char *member) {
    return pj_layout.thread.start +
           either(pj_vm_offset("JavaThread", member), pj_vm_offset("Thread", member));
}

static void read_thread(jint jdk) {
    /* The anchor, the thread's entry point, the JNIEnv. */
    pj_layout.thread.start = -(offset("JavaThread", "_anchor") + size("JavaFrameAnchor") + 8);
    pj_layout.thread.anchor = in_thread("_anchor");
    pj_layout.thread.state = in_thread("_thread_state");
    pj_layout.thread.pending_exception =
        pj_layout.thread.start + offset("ThreadShadow", "_pending_exception");
    /* It follows the state, until JDK 25 moves it behind the ThreadShadow and one more word. */
    pj_layout.thread.polling_word = jdk >= 25 ? pj_layout.thread.start + size("ThreadShadow") + 8
                                              : (pj_layout.thread.state + 8) & ~7;
    pj_layout.thread.suspend_flags = in_thread("_suspend_flags");
    pj_layout.thread.async_exception_condition =
        jdk == 17 ? in_thread("_async_exception_condition") : pj_layout.thread.suspend_flags;
    pj_layout.thread.active_handles = in_thread("_active_handles");
    pj_layout.thread.free_handle_block = pj_layout.thread.active_handles + 8;
    pj_layout.thread.tlab_top = in_thread("_tlab") + offset("ThreadLocalAllocBuffer", "_top");
    pj_layout.thread.tlab_end = in_thread("_tlab") + offset("ThreadLocalAllocBuffer", "_end");
    /* The StackOverflow member comes right before it, and ends with the stack's base and end. */
    ptrdiff_t exception_oop = in_thread("_exception_oop");
    pj_layout.thread.stack_end = exception_oop - 8;
    pj_layout.thread.stack_guard_state = exception_oop - (jdk == 17 ? 40 : 56);
    pj_layout.thread.jni_active_critical = in_thread("_is_method_handle_return") + 4;
    pj_layout.allocate_before_rebuild = jdk == 17 ? (ptrdiff_t)sizeof(pj_handle_block)
                                                  : (ptrdiff_t)offsetof(pj_handle_block, top) + 4;
}

static void read_zgc(void) {
    bool is_generational = pj_vm_offset("ZGlobalsForVMStructs", "_ZPointerLoadShift") >= 0;
    bool has_both = pj_vm_size("XGlobalsForVMStructs") >= 0;
    if (!is_generational || (has_both && !pj_vm_flag("ZGenerational"))) {
        const char *type = has_both ? "XGlobalsForVMStructs" : "ZGlobalsForVMStructs";
        uintptr_t globals = *(const uintptr_t *)variable(type, "_instance_p", NULL);
        ptrdiff_t mask = offset(type, has_both ? "_XAddressBadMask" : "_ZAddressBadMask");
        pj_layout.heap.barrier = PJ_ZGC_BARRIER;
        pj_layout.zgc.load_bad_mask = is_incomplete ? NULL : PJ_AT(uintptr_t *, globals, mask);
        return;
    }
    const char *type = "ZGlobalsForVMStructs";
    uintptr_t globals = *(const uintptr_t *)variable(type, "_instance_p", NULL);
    ptrdiff_t load_bad = offset(type, "_ZPointerLoadBadMask");
    ptrdiff_t mark_bad = offset(type, "_ZPointerMarkBadMask");
    ptrdiff_t store_good = offset(type, "_ZPointerStoreGoodMask");
    ptrdiff_t shift = offset(type, "_ZPointerLoadShift");
    pj_layout.heap.barrier = PJ_GENERATIONAL_ZGC_BARRIER;
    if (!is_incomplete) {
        pj_layout.zgc.load_bad_mask = PJ_AT(uintptr_t *, globals, load_bad);
        pj_layout.zgc.mark_bad_mask = PJ_AT(uintptr_t *, globals, mark_bad);
        pj_layout.zgc.store_good_mask = PJ_AT(uintptr_t *, globals, store_good);
        pj_layout.zgc.load_shift = PJ_AT(size_t *, globals, shift);
    }
}

static void read_shenandoah(void) {
    uintptr_t heap = *(const uintptr_t *)variable("Universe", "_collectedHeap", NULL);
    ptrdiff_t regions = offset("ShenandoahHeap", "_regions");
    ptrdiff_t bottom = offset("ShenandoahHeapRegion", "_bottom");
    ptrdiff_t in_set = either(pj_vm_constant("ShenandoahHeapRegion::_cset"), -1);
    ptrdiff_t pinned_in_set = either(pj_vm_constant("ShenandoahHeapRegion::_pinned_cset"), -1);
    pj_layout.heap.barrier = PJ_SHENANDOAH_BARRIER;
    pj_layout.shenandoah.region_state = offset("ShenandoahHeapRegion", "_state");
    pj_layout.shenandoah.region_shift =
        *(const size_t *)variable("ShenandoahHeapRegion", "RegionSizeBytesShift", NULL);
    if (!is_incomplete && in_set >= 0 && pinned_in_set >= 0) {
        pj_layout.shenandoah.regions = PJ_AT(uintptr_t *, heap, regions);
        pj_layout.shenandoah.base = PJ_AT(uintptr_t, pj_layout.shenandoah.regions[0], bottom);
        pj_layout.shenandoah.moving_states = 1U << in_set | 1U << pinned_in_set;
    }
}

static bool read_heap(jint jdk) {
    bool is_compact = pj_vm_flag("UseCompactObjectHeaders");
    pj_layout.heap.header = is_compact                                 ? PJ_KLASS_IN_MARK
                            : pj_vm_flag("UseCompressedClassPointers") ? PJ_NARROW_KLASS
                                                                       : PJ_WIDE_KLASS;
    pj_layout.heap.array_length = is_compact ? 8 : pj_layout.heap.header == PJ_WIDE_KLASS ? 16 : 12;
    pj_layout.heap.has_narrow_oops = pj_vm_flag("UseCompressedOops");
    const char *oops = "CompressedOops";
    const char *klasses = "CompressedKlassPointers";
    pj_layout.heap.oop_base = *(const uintptr_t *)variable(oops, "_base", "_narrow_oop._base");
    pj_layout.heap.oop_shift = *(const uint8_t *)variable(oops, "_shift", "_narrow_oop._shift");
    pj_layout.heap.klass_base =
        *(const uintptr_t *)variable(klasses, "_base", "_narrow_klass._base");
    pj_layout.heap.klass_shift =
        *(const uint8_t *)variable(klasses, "_shift", "_narrow_klass._shift");
    pj_layout.heap.alignment_mask =
        (size_t)either(pj_vm_int_flag("ObjectAlignmentInBytes"), -1) - 1;
    if (pj_vm_flag("UseZGC")) {
        read_zgc();
    } else if (pj_vm_flag("UseShenandoahGC")) {
        read_shenandoah();
    } else if (!pj_vm_flag("UseG1GC") && !pj_vm_flag("UseSerialGC") &&
               !pj_vm_flag("UseParallelGC") && !pj_vm_flag("UseEpsilonGC")) {
        return false;
    }
    /* Some vendors' 17 and 21 have compact headers of another layout. */
    return !is_compact || jdk >= 25;
}

static void read_metadata(void) {
    pj_layout.klass.layout_helper = offset("Klass", "_layout_helper");
    pj_layout.klass.super_check_offset = offset("Klass", "_super_check_offset");
    pj_layout.klass.secondary_super_cache = offset("Klass", "_secondary_super_cache");
    pj_layout.klass.secondary_supers = offset("Klass", "_secondary_supers");
    pj_layout.klass.java_mirror = offset("Klass", "_java_mirror");
    pj_layout.klass.prototype_header =
        pj_vm_flag("UseBiasedLocking") ? offset("Klass", "_prototype_header") : -1;
    pj_layout.klass.reference_type = offset("InstanceKlass", "_reference_type");
    pj_layout.klass.array_klasses = offset("InstanceKlass", "_array_klasses");
    pj_layout.klass.vtable = size("InstanceKlass");
    pj_layout.klass.vtable_length = offset("Klass", "_vtable_len");
    pj_layout.klass.of_mirror = *(const int *)variable("java_lang_Class", "_klass_offset", NULL);
    pj_layout.method.const_method = offset("Method", "_constMethod");
    pj_layout.method.access_flags = offset("Method", "_access_flags");
    pj_layout.method.vtable_index = offset("Method", "_vtable_index");
    pj_layout.method.from_interpreted_entry = offset("Method", "_from_interpreted_entry");
    pj_layout.method.fingerprint = offset("ConstMethod", "_fingerprint");
    pj_layout.method.constants = offset("ConstMethod", "_constants");
    pj_layout.method.code_size = offset("ConstMethod", "_code_size");
    pj_layout.method.max_stack = offset("ConstMethod", "_max_stack");
    pj_layout.method.max_locals = offset("ConstMethod", "_max_locals");
    pj_layout.method.bytecodes = size("ConstMethod");
    pj_layout.method.pool_holder = offset("ConstantPool", "_pool_holder");
    pj_layout.jni_id.holder = offset("JNIid", "_holder");
    pj_layout.jni_id.offset = offset("JNIid", "_offset");
}

static bool has_known_constants(void) {
    return pj_vm_constant("_thread_in_native") == PJ_THREAD_IN_NATIVE &&
           pj_vm_constant("_thread_in_vm") == PJ_THREAD_IN_VM &&
           pj_vm_constant("_thread_in_Java") == PJ_THREAD_IN_JAVA &&
           pj_vm_offset("JNIHandleBlock", "_top") == offsetof(pj_handle_block, top) &&
           pj_vm_offset("JNIHandleBlock", "_next") == offsetof(pj_handle_block, next);
}

bool pj_layout_finds_thread(JNIEnv *env) {
    uintptr_t base = PJ_AT(uintptr_t, env, in_thread("_stack_base"));
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return here < base && base - here < PJ_AT(size_t, env, in_thread("_stack_size")) &&
           PJ_AT(int, env, pj_layout.thread.state) == PJ_THREAD_IN_NATIVE;
}

/* The polling word is followed by the polling page. It is armed, disarmed or a stack watermark. */
static bool proves_thread(JNIEnv *env) {
    uintptr_t base = PJ_AT(uintptr_t, env, in_thread("_stack_base"));
    uintptr_t end = base - PJ_AT(size_t, env, in_thread("_stack_size"));
    uintptr_t word = PJ_AT(volatile uintptr_t, env, pj_layout.thread.polling_word);
    uintptr_t page = PJ_AT(volatile uintptr_t, env, pj_layout.thread.polling_word + 8);
    return !is_incomplete && pj_layout_finds_thread(env) &&
           PJ_AT(uintptr_t, env, pj_layout.thread.stack_end) == end &&
           PJ_AT(uintptr_t, env, pj_layout.thread.stack_end - 8) == base &&
           PJ_AT(unsigned, env, pj_layout.thread.stack_guard_state) <= PJ_STACK_GUARD_ENABLED &&
           (word == PJ_POLL_DISARMED || word == PJ_POLL_ARMED || (end < word && word <= base)) &&
           page != 0 && page % (uintptr_t)getpagesize() == 0;
}

/* Fills a block with the VM's own functions, until it has to rebuild its free list and grow. */
static bool proves_handles(JNIEnv *env, const jniNativeInterface *jni, jobject sample) {
    pj_handle_block *outer = pj_active_handles(env);
    if (jni->PushLocalFrame(env, 1) != JNI_OK) {
        return false;
    }
    pj_handle_block *block = pj_active_handles(env);
    bool agrees = block != outer && block->pop_frame_link == outer && block->top == 0;
    for (int i = 0; i < PJ_HANDLES_IN_BLOCK && agrees; i++) {
        agrees = jni->NewLocalRef(env, sample) == (jobject)&block->handles[i] &&
                 block->top == i + 1 && block->last == block && block->free_list == NULL;
    }
    if (agrees) {
        jni->DeleteLocalRef(env, (jobject)&block->handles[1]);
        jni->DeleteLocalRef(env, (jobject)&block->handles[2]);
        jni->DeleteLocalRef(env, (jobject)&block->handles[3]);
        agrees = jni->NewLocalRef(env, sample) == (jobject)&block->handles[3] &&
                 block->free_list == &block->handles[2] &&
                 block->handles[2] == ((uintptr_t)&block->handles[1] | PJ_FREE_LIST_TAG) &&
                 PJ_AT(int, block, pj_layout.allocate_before_rebuild) == 1;
    }
    jni->PopLocalFrame(env, NULL);
    return agrees && pj_active_handles(env) == outer &&
           PJ_AT(pj_handle_block *, env, pj_layout.thread.free_handle_block) == block;
}

/* `array` holds `text` as its second element of three. */
static bool proves_heap(JNIEnv *env, const jniNativeInterface *jni, jobjectArray array,
                        jstring text, jclass string_class) {
    pj_klass string_klass = pj_klass_of(env, string_class);
    for (int attempt = 0; attempt < PJ_PROOF_ATTEMPTS; attempt++) {
        /* The VM's barriers mend references that a concurrent collector has left behind. */
        jni->DeleteLocalRef(env, jni->GetObjectArrayElement(env, array, 1));
        jni->DeleteLocalRef(env, jni->GetObjectClass(env, text));
        if (!pj_enter_vm_for_proof(env)) {
            continue;
        }
        pj_oop elements = pj_resolve(array);
        pj_oop string = pj_resolve(text);
        pj_oop element = 0;
        bool agrees = elements != 0 && string != 0 && pj_klass_of_oop(string) == string_klass &&
                      pj_mirror_of(string_klass) == pj_resolve(string_class) &&
                      pj_array_length(elements) == 3 &&
                      pj_load_oop(pj_element_address(elements, 1), &element) && element == string;
        pj_leave_vm(env);
        if (agrees) {
            return true;
        }
    }
    return false;
}

static bool proves_objects(JNIEnv *env, const jniNativeInterface *jni) {
    if (jni->PushLocalFrame(env, 4) != JNI_OK) {
        return false;
    }
    jstring text = jni->NewStringUTF(env, "prejni");
    jclass string_class = text == NULL ? NULL : jni->GetObjectClass(env, text);
    jobjectArray array = text == NULL ? NULL : jni->NewObjectArray(env, 3, string_class, NULL);
    bool agrees = array != NULL;
    if (agrees) {
        jni->SetObjectArrayElement(env, array, 1, text);
        agrees = proves_handles(env, jni, text) && proves_heap(env, jni, array, text, string_class);
    }
    jni->PopLocalFrame(env, NULL);
    return agrees;
}

void pj_layout_read(jvmtiEnv *jvmti) {
    read_thread(pj_vm_jdk(jvmti));
    read_metadata();
}

const char *pj_layout_start(jvmtiEnv *jvmti, JNIEnv *env, const jniNativeInterface *jni) {
    if (!read_heap(pj_vm_jdk(jvmti))) {
        return "this collector or header layout is not known";
    }
    if (is_incomplete || !has_known_constants()) {
        return "this build of HotSpot does not describe itself as expected";
    }
    bool is_proved = proves_thread(env) && proves_objects(env, jni);
    jni->ExceptionClear(env);
    return is_proved ? NULL : "the self-test failed";
}
