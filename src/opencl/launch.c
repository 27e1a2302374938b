/* The two calls that every launch pays for: the launch itself, and asking how it went. */
#include "binding.h"

#include <CL/cl.h>
#include <dlfcn.h>

/* Each argument is a header, "size << KIND_BITS | kind", and a value. Mirrors Arguments.java. */
enum {
    IN_WORD,
    AT_WORD,
    LOCAL,
    SVM,
    KIND_BITS = 2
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
    const jlong *argument = words + 2 * (size_t)index;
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

static cl_int pass_all(JNIEnv *env, cl_kernel kernel, jobject arguments, jlongArray words) {
    pj_scratch scratch;
    if (!pj_scratch_fill(env, &scratch, words, prejni_get_int(env, arguments, pj_ids.word_count))) {
        return CL_OUT_OF_HOST_MEMORY;
    }
    jint count = prejni_get_int(env, arguments, pj_ids.argument_count);
    cl_int error = CL_SUCCESS;
    for (jint i = 0; i < count && error == CL_SUCCESS; i++) {
        error = pass(kernel, (cl_uint)i, scratch.words);
        if (error != CL_SUCCESS) {
            prejni_set_int(env, arguments, pj_ids.rejected, i);
        }
    }
    pj_scratch_free(&scratch);
    return error;
}

/* Returns the event, or a negative error code. */
static jlong enqueue(JNIEnv *env, jlong queue, jlong kernel, jobject range, const jlong *waits,
                     jint wait_count) {
    size_t words[1 + 3 * PJ_AXES];
    (*env)->GetLongArrayRegion(env, range, 0, 1 + 3 * PJ_AXES, (jlong *)words);
    size_t dimensions = words[0];
    const size_t *offset = &words[1];
    const size_t *global = offset + PJ_AXES;
    const size_t *local = global + PJ_AXES;
    cl_event event = NULL;
    cl_int error = enqueue_range(PJ_POINTER(queue), PJ_POINTER(kernel), (cl_uint)dimensions, offset,
                                 global, local[0] == 0 ? NULL : local, (cl_uint)wait_count,
                                 wait_count == 0 ? NULL : (const cl_event *)waits, &event);
    return error == CL_SUCCESS ? PJ_WORD(event) : error;
}

PJ_NATIVE(jlong, launch, jlong queue, jlong kernel, jobject arguments, jlongArray words,
          jobject range, jlongArray waits, jint wait_count) {
    cl_int error = pass_all(env, PJ_POINTER(kernel), arguments, words);
    if (error != CL_SUCCESS) {
        return error;
    }
    pj_scratch list;
    if (!pj_scratch_fill(env, &list, waits, wait_count)) {
        return CL_OUT_OF_HOST_MEMORY;
    }
    jlong event = enqueue(env, queue, kernel, range, list.words, wait_count);
    pj_scratch_free(&list);
    return event;
}

PJ_NATIVE(jint, eventStatus, jlong event) {
    cl_int status = CL_QUEUED;
    cl_int error = get_event_info(PJ_POINTER(event), CL_EVENT_COMMAND_EXECUTION_STATUS,
                                  sizeof status, &status, NULL);
    /* That says nothing of the command. To end it now would free memory that it still uses. */
    if (error == CL_OUT_OF_HOST_MEMORY) {
        return CL_RUNNING;
    }
    return error == CL_SUCCESS ? status : error;
}
