#include "call_costs.h"

#include "timing.h"

#include <stdlib.h>

enum {
    BATCHES = 63,
    /* Their results fit in one block of local references. */
    CALLS_IN_BATCH = 24,
    LOCAL_REFERENCES = CALLS_IN_BATCH + 4
};

typedef enum {
    INSTANCE,
    STATIC,
    ALLOCATION
} call_kind;

/* Written only by pj_call_costs_start. The references are global, and kept for good. */
static const jniNativeInterface *vm;
static const jniNativeInterface *direct;
static jclass integer;
static jmethodID equals;
static jmethodID sum;
static pj_call_cost allocation;
static atomic_bool is_ready;

/* Negative if a call threw. */
static int64_t time_batch(JNIEnv *env, const jniNativeInterface *jni, call_kind kind) {
    if (jni->PushLocalFrame(env, LOCAL_REFERENCES) != JNI_OK) {
        return -1;
    }
    bool has_thrown = false;
    int64_t times[2];
    /* The first round only checks for exceptions, as the second must, and is taken off. */
    for (int calls = 0; calls < 2; calls++) {
        int64_t start = pj_read_clock(CLOCK_MONOTONIC);
        for (jint i = 0; i < CALLS_IN_BATCH && !has_thrown; i++) {
            if (calls && kind == INSTANCE) {
                jni->CallBooleanMethod(env, integer, equals, integer);
            } else if (calls && kind == STATIC) {
                jni->CallStaticIntMethod(env, integer, sum, i, i);
            } else if (calls) {
                jni->AllocObject(env, integer);
            }
            has_thrown = jni->ExceptionCheck(env);
        }
        times[calls] = pj_read_clock(CLOCK_MONOTONIC) - start;
    }
    jni->PopLocalFrame(env, NULL);
    return has_thrown ? -1 : llabs(times[1] - times[0]);
}

static int compare_times(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left;
    int64_t b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static double median_call(int64_t times[BATCHES]) {
    qsort(times, BATCHES, sizeof *times, compare_times);
    int64_t median = times[BATCHES / 2];
    return (double)median / CALLS_IN_BATCH;
}

/* The two take turns, so that a busy machine affects both alike. */
static pj_call_cost measure(JNIEnv *env, call_kind kind) {
    int64_t in_vm[BATCHES];
    int64_t served[BATCHES];
    for (size_t i = 0; i < BATCHES; i++) {
        in_vm[i] = time_batch(env, vm, kind);
        served[i] = direct == NULL || in_vm[i] < 0 ? in_vm[i] : time_batch(env, direct, kind);
        if (served[i] < 0) {
            vm->ExceptionClear(env);
            return (pj_call_cost){0};
        }
    }
    return (pj_call_cost){median_call(served), median_call(in_vm)};
}

static bool find_callees(JNIEnv *env) {
    jclass object = vm->FindClass(env, "java/lang/Object");
    equals =
        object == NULL ? NULL : vm->GetMethodID(env, object, "equals", "(Ljava/lang/Object;)Z");
    jclass found = equals == NULL ? NULL : vm->FindClass(env, "java/lang/Integer");
    sum = found == NULL ? NULL : vm->GetStaticMethodID(env, found, "sum", "(II)I");
    integer = sum == NULL ? NULL : vm->NewGlobalRef(env, found);
    return integer != NULL;
}

void pj_call_costs_start(JNIEnv *env, const jniNativeInterface *vm_functions,
                         const jniNativeInterface *direct_functions) {
    vm = vm_functions;
    direct = direct_functions;
    if (vm->PushLocalFrame(env, 2) == JNI_OK) {
        if (find_callees(env)) {
            allocation = measure(env, ALLOCATION);
            is_ready = true;
            pj_call_costs_measure(env);
        }
        vm->PopLocalFrame(env, NULL);
    }
    vm->ExceptionClear(env);
}

pj_call_costs pj_call_costs_measure(JNIEnv *env) {
    if (!is_ready || vm->ExceptionCheck(env)) {
        return (pj_call_costs){0};
    }
    pj_call_cost call = measure(env, INSTANCE);
    return (pj_call_costs){
        .instance = call,
        .static_method = measure(env, STATIC),
        .constructor = {call.served + allocation.served, call.in_vm + allocation.in_vm},
    };
}

const pj_call_cost *pj_call_cost_of(const pj_call_costs *costs, pj_slot slot) {
    if (!pj_is_java_call(slot)) {
        return NULL;
    }
    return slot <= PJ_SLOT_NewObjectA               ? &costs->constructor
           : slot >= PJ_SLOT_CallStaticObjectMethod ? &costs->static_method
                                                    : &costs->instance;
}
