/*
 * Direct buffers. Their classes are not loaded in every program, so they are learnt after the VM
 * has served the first call. A new buffer is a copy of one that the VM made, with another address
 * and capacity: its constructor only stores those. That ends if an agent redefines the class or one
 * above it. It never begins where calls are left to the VM, or where an agent may have changed the
 * class as it was loaded.
 */
#include "direct.h"
#include "hotspot/jni_handles.h"
#include "hotspot/tlab.h"

#include <classfile_constants.h>

enum {
    MOST_WORDS = 16,
    SAMPLE_CAPACITY = 0x1234567,
    LOCAL_REFERENCES = 8
};

/* Never used as memory. */
#define SAMPLE_ADDRESS 0x123456789abcdef

static jvmtiEnv *jvmti;
static bool has_tlabs;
static atomic_flag is_learning = ATOMIC_FLAG_INIT;

/* Written before `direct_byte_buffer`, which is 0 until then. */
static struct {
    pj_klass direct_buffer;
    uintptr_t address, capacity, limit;
    /* In the Class object. It counts the redefinitions of superclasses too. */
    uintptr_t redefinitions;
    /* 0 if the sample cannot be copied. */
    size_t size;
    uint64_t sample[MOST_WORDS];
} layout;
static _Atomic pj_klass direct_byte_buffer;

static bool is_null_if_reference(JNIEnv *env, jobject sample, jclass klass, jfieldID field) {
    jint modifiers = 0;
    char *descriptor = NULL;
    if ((*jvmti)->GetFieldModifiers(jvmti, klass, field, &modifiers) != JVMTI_ERROR_NONE ||
        (*jvmti)->GetFieldName(jvmti, klass, field, NULL, &descriptor, NULL) != JVMTI_ERROR_NONE) {
        return false;
    }
    bool is_reference = descriptor[0] == 'L' || descriptor[0] == '[';
    (*jvmti)->Deallocate(jvmti, (unsigned char *)descriptor);
    return !is_reference || (modifiers & JVM_ACC_STATIC) != 0 ||
           pj_vm_functions.GetObjectField(env, sample, field) == NULL;
}

/* A copy of a reference would go stale. */
static bool has_no_references(JNIEnv *env, jobject sample, jclass klass) {
    bool has_none = true;
    for (; klass != NULL && has_none; klass = pj_vm_functions.GetSuperclass(env, klass)) {
        jint count = 0;
        jfieldID *fields = NULL;
        has_none = (*jvmti)->GetClassFields(jvmti, klass, &count, &fields) == JVMTI_ERROR_NONE;
        for (jint i = 0; i < count && has_none; i++) {
            has_none = is_null_if_reference(env, sample, klass, fields[i]);
        }
        (*jvmti)->Deallocate(jvmti, (unsigned char *)fields);
    }
    return has_none;
}

/* Copies its words, with zeros for the address and the capacity. False if the VM is busy. */
static bool read_sample(JNIEnv *env, jobject sample, size_t size, uint64_t *words) {
    for (int attempt = 0; attempt < PJ_PROOF_ATTEMPTS; attempt++) {
        pj_vm_functions.IsSameObject(env, sample, NULL);
        if (pj_enter_vm(env)) {
            pj_oop object = pj_resolve(sample);
            if (object != 0) {
                memcpy(words, (const void *)object, size);
            }
            pj_leave_vm(env);
            if (object != 0) {
                PJ_AT(jlong, words, layout.address) = 0;
                PJ_AT(jint, words, layout.capacity) = 0;
                PJ_AT(jint, words, layout.limit) = 0;
                return true;
            }
        }
    }
    return false;
}

/* Two samples must differ in nothing else. */
static void learn_sample(JNIEnv *env, jobject sample, jclass klass) {
    const jniNativeInterface *jni = &pj_vm_functions;
    int32_t helper = pj_layout_helper(pj_klass_of(env, klass));
    size_t size = (size_t)helper;
    uint64_t other_words[MOST_WORDS];
    jfieldID redefinitions =
        jni->GetFieldID(env, jni->GetObjectClass(env, klass), "classRedefinedCount", "I");
    jobject other = redefinitions == NULL ? NULL : jni->NewDirectByteBuffer(env, (void *)1, 2);
    if (other != NULL && (helper & PJ_SLOW_PATH_BIT) == 0 && size <= sizeof layout.sample &&
        has_no_references(env, sample, klass) && read_sample(env, sample, size, layout.sample) &&
        read_sample(env, other, size, other_words) &&
        memcmp(layout.sample + 1, other_words + 1, size - 8) == 0) {
        layout.redefinitions = pj_instance_offset(redefinitions);
        layout.size = size;
    }
}

static void learn_classes(JNIEnv *env) {
    const jniNativeInterface *jni = &pj_vm_functions;
    jobject sample = jni->NewDirectByteBuffer(env, (void *)SAMPLE_ADDRESS, SAMPLE_CAPACITY);
    jclass klass = sample == NULL ? NULL : jni->GetObjectClass(env, sample);
    jfieldID address = klass == NULL ? NULL : jni->GetFieldID(env, klass, "address", "J");
    jfieldID capacity = address == NULL ? NULL : jni->GetFieldID(env, klass, "capacity", "I");
    jfieldID limit = capacity == NULL ? NULL : jni->GetFieldID(env, klass, "limit", "I");
    jint count = 0;
    jclass *interfaces = NULL;
    /* FindClass would ask the caller's class loader. */
    if (limit == NULL ||
        (*jvmti)->GetImplementedInterfaces(jvmti, klass, &count, &interfaces) != JVMTI_ERROR_NONE) {
        return;
    }
    pj_klass direct_buffer = count == 1 ? pj_klass_of(env, interfaces[0]) : 0;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)interfaces);
    if (direct_buffer != 0 && jni->GetLongField(env, sample, address) == SAMPLE_ADDRESS &&
        jni->GetIntField(env, sample, limit) == SAMPLE_CAPACITY) {
        layout.direct_buffer = direct_buffer;
        layout.address = pj_instance_offset(address);
        layout.capacity = pj_instance_offset(capacity);
        layout.limit = pj_instance_offset(limit);
        if (has_tlabs && pj_direct_calls_refusal() == NULL &&
            pj_klass_is_shared(pj_klass_of(env, klass))) {
            learn_sample(env, sample, klass);
        }
        atomic_store(&direct_byte_buffer, pj_klass_of(env, klass));
    }
}

/* Tried once. It allocates, which a thread in a critical section must not. */
static void learn(JNIEnv *env) {
    const jniNativeInterface *jni = &pj_vm_functions;
    if (atomic_load_explicit(&direct_byte_buffer, memory_order_relaxed) != 0 ||
        pj_has_pending_exception(env) ||
        PJ_AT(int, env, pj_layout.thread.jni_active_critical) != 0 ||
        atomic_flag_test_and_set(&is_learning)) {
        return;
    }
    if (jni->PushLocalFrame(env, LOCAL_REFERENCES) == JNI_OK) {
        learn_classes(env);
        jni->PopLocalFrame(env, NULL);
    }
    jni->ExceptionClear(env);
}

/* Enters the heap and returns the object if it is a direct buffer. Otherwise the VM has to go on.
 */
PJ_INLINE pj_oop enter_buffer(JNIEnv *env, jobject buffer) {
    pj_klass usual = atomic_load_explicit(&direct_byte_buffer, memory_order_acquire);
    if (PJ_LIKELY(usual != 0 && buffer != NULL && pj_enter_heap(env))) {
        pj_oop object = pj_peek(buffer);
        pj_klass klass = object == 0 ? 0 : pj_klass_of_oop(object);
        if (PJ_LIKELY(klass == usual) ||
            (klass != 0 && pj_is_subtype(klass, layout.direct_buffer))) {
            return object;
        }
        pj_leave_vm(env);
    }
    return 0;
}

static __attribute__((noinline)) void *get_address_from_vm(JNIEnv *env, jobject buffer) {
    void *address = pj_vm_functions.GetDirectBufferAddress(env, buffer);
    learn(env);
    return address;
}

static void *JNICALL get_address(JNIEnv *env, jobject buffer) {
    pj_oop object = enter_buffer(env, buffer);
    if (PJ_UNLIKELY(object == 0)) {
        return get_address_from_vm(env, buffer);
    }
    void *address = PJ_AT(void *, object, layout.address);
    pj_leave_vm(env);
    return address;
}

static __attribute__((noinline)) jlong get_capacity_from_vm(JNIEnv *env, jobject buffer) {
    jlong capacity = pj_vm_functions.GetDirectBufferCapacity(env, buffer);
    learn(env);
    return capacity;
}

static jlong JNICALL get_capacity(JNIEnv *env, jobject buffer) {
    pj_oop object = enter_buffer(env, buffer);
    if (PJ_UNLIKELY(object == 0)) {
        return get_capacity_from_vm(env, buffer);
    }
    jint capacity = PJ_AT(jint, object, layout.capacity);
    pj_leave_vm(env);
    return capacity;
}

static __attribute__((noinline)) jobject new_buffer_from_vm(JNIEnv *env, void *address,
                                                            jlong capacity) {
    jobject buffer = pj_vm_functions.NewDirectByteBuffer(env, address, capacity);
    learn(env);
    return buffer;
}

/* With an exception pending, the VM's call of the constructor would set it aside and back. */
static jobject JNICALL new_buffer(JNIEnv *env, void *address, jlong capacity) {
    pj_klass klass = atomic_load_explicit(&direct_byte_buffer, memory_order_acquire);
    if (PJ_LIKELY(klass != 0 && layout.size != 0 && capacity >= 0 && capacity <= INT32_MAX &&
                  !pj_has_pending_exception(env) && pj_enter_vm(env))) {
        pj_handle_block *handles = pj_active_handles(env);
        size_t size = layout.size;
        pj_oop mirror = pj_mirror_of(klass);
        bool is_original = mirror != 0 && PJ_AT(jint, mirror, layout.redefinitions) == 0;
        pj_oop object =
            is_original && pj_has_free_handle(handles) ? pj_tlab_allocate(env, size) : 0;
        if (PJ_LIKELY(object != 0)) {
            for (size_t i = 1; i < size / 8; i++) {
                PJ_AT(volatile uint64_t, object, 8 * i) = layout.sample[i];
            }
            pj_set_header(object, klass);
            PJ_AT(void *, object, layout.address) = address;
            PJ_AT(jint, object, layout.capacity) = (jint)capacity;
            PJ_AT(jint, object, layout.limit) = (jint)capacity;
            jobject buffer = pj_new_handle(handles, object);
            pj_leave_vm(env);
            return buffer;
        }
        pj_leave_vm(env);
    }
    return new_buffer_from_vm(env, address, capacity);
}

void pj_replace_buffers(jvmtiEnv *environment, jniNativeInterface *table,
                        pj_direct_features features) {
    jvmti = environment;
    has_tlabs = features.has_tlabs;
    /* The VM's own three call these through the table, where another agent would miss them. */
    const jniNativeInterface *jni = &pj_vm_functions;
    if (!pj_is_vm_function((uintptr_t)jni->NewObjectV) ||
        !pj_is_vm_function((uintptr_t)jni->IsInstanceOf) ||
        !pj_is_vm_function((uintptr_t)jni->GetIntField) ||
        !pj_is_vm_function((uintptr_t)jni->GetLongField)) {
        return;
    }
    PJ_REPLACE(table, GetDirectBufferAddress, get_address);
    PJ_REPLACE(table, GetDirectBufferCapacity, get_capacity);
    PJ_REPLACE(table, NewDirectByteBuffer, new_buffer);
}
