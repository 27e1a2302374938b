/* The two calls that every launch pays for: the launch itself, and asking how it went. */
#include "binding.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

/*
 * A launch's words, which mirror Launch.java: the range; for each argument a header,
 * "size << KIND_BITS | kind", and a value; and the bytes of vectors and structs.
 */
typedef struct {
    size_t dimensions;
    size_t offset[3];
    size_t global[3];
    size_t local[3];
} range;

enum {
    IN_WORD,
    AT_WORD,
    LOCAL,
    SVM,
    KIND_BITS = 2,
    RANGE_WORDS = sizeof(range) / sizeof(jlong)
};

static __typeof__(clSetKernelArg) *set_argument;
static __typeof__(clSetKernelArgSVMPointer) *set_svm_argument;
static __typeof__(clEnqueueNDRangeKernel) *enqueue_range;
static __typeof__(clGetEventInfo) *get_event_info;

void pj_launch_init(void *loader) {
    set_argument = dlsym(loader, "clSetKernelArg");
    /* An old loader lacks it, and also clSVMAlloc, without which nothing leads here. */
    set_svm_argument = dlsym(loader, "clSetKernelArgSVMPointer");
    enqueue_range = dlsym(loader, "clEnqueueNDRangeKernel");
    get_event_info = dlsym(loader, "clGetEventInfo");
}

static cl_int pass(cl_kernel kernel, cl_uint index, const jlong *words) {
    const jlong *argument = words + RANGE_WORDS + 2 * (size_t)index;
    size_t size = (size_t)argument[0] >> KIND_BITS;
    switch (argument[0] & ((1 << KIND_BITS) - 1)) {
    case IN_WORD:
        return set_argument(kernel, index, size, &argument[1]);
    case AT_WORD:
        return set_argument(kernel, index, size, words + argument[1]);
    case LOCAL:
        return set_argument(kernel, index, size, NULL);
    default:
        return set_svm_argument(kernel, index, PJ_POINTER(argument[1]));
    }
}

static jlong launch(cl_command_queue queue, cl_kernel kernel, const jlong *words, jint count,
                    uint64_t unchanged, const jlong *waits, jint wait_count) {
    for (jint i = 0; i < count; i++, unchanged >>= 1) {
        cl_int error = (unchanged & 1) != 0 ? CL_SUCCESS : pass(kernel, (cl_uint)i, words);
        if (error != CL_SUCCESS) {
            return (jlong)(~(uint64_t)(i + 1) << 32 | (uint32_t)error);
        }
    }
    range items;
    memcpy(&items, words, sizeof items);
    cl_event event = NULL;
    cl_int error =
        enqueue_range(queue, kernel, (cl_uint)items.dimensions, items.offset, items.global,
                      items.local[0] == 0 ? NULL : items.local, (cl_uint)wait_count,
                      wait_count == 0 ? NULL : (const cl_event *)waits, &event);
    return error == CL_SUCCESS ? PJ_WORD(event) : error;
}

PJ_NATIVE(jlong, launch, jlong queue, jlong kernel, jlongArray words, jint word_count, jint count,
          jlong unchanged, jlongArray waits, jint wait_count) {
    pj_scratch arguments;
    pj_scratch list;
    jlong event = CL_OUT_OF_HOST_MEMORY;
    if (pj_scratch_fill(env, &arguments, words, word_count)) {
        if (pj_scratch_fill(env, &list, waits, wait_count)) {
            event = launch(PJ_POINTER(queue), PJ_POINTER(kernel), arguments.words, count,
                           (uint64_t)unchanged, list.words, wait_count);
            pj_scratch_free(&list);
        }
        pj_scratch_free(&arguments);
    }
    return event;
}

PJ_NATIVE(jlong, eventStatus, jlong event) {
    cl_int status = CL_QUEUED;
    cl_int error = get_event_info(PJ_POINTER(event), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                  sizeof status, &status, NULL);
    return error == CL_SUCCESS ? (jlong)status : (jlong)(uint32_t)error;
}
