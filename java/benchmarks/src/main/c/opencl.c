/* The baselines of OpenClBenchmark: the same OpenCL calls, from C, on the binding's own objects. */
#define BENCHMARK OpenClBenchmark
#define CL_TARGET_OPENCL_VERSION 120
#include "bench.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <string.h>

#define POINTER(word) ((void *)(intptr_t)(word))

/* Each launch asks for an event and releases it, because each of the binding's has one. */
NATIVE(jint, launchFromC, jlong queue, jlong kernel, jlong out, jlong in, jint launches) {
    (void)env;
    cl_kernel step = POINTER(kernel);
    cl_int error = CL_SUCCESS;
    for (cl_int i = 0; i < launches && error == CL_SUCCESS; i++) {
        const cl_float scale = 2;
        const cl_long one = 1;
        const cl_int zero = 0;
        const size_t global = 1;
        cl_event event = NULL;
        error |= clSetKernelArg(step, 0, sizeof out, &out);
        error |= clSetKernelArg(step, 1, sizeof in, &in);
        error |= clSetKernelArg(step, 2, sizeof in, &in);
        error |= clSetKernelArg(step, 3, sizeof i, &i);
        error |= clSetKernelArg(step, 4, sizeof zero, &zero);
        error |= clSetKernelArg(step, 5, sizeof scale, &scale);
        error |= clSetKernelArg(step, 6, sizeof scale, &scale);
        error |= clSetKernelArg(step, 7, sizeof one, &one);
        error |=
            clEnqueueNDRangeKernel(POINTER(queue), step, 1, NULL, &global, NULL, 0, NULL, &event);
        error |= clReleaseEvent(event);
    }
    return error | clFinish(POINTER(queue));
}

NATIVE(jint, transferFromC, jlong queue, jlong buffer, jint size, jboolean reading) {
    (void)env;
    static void *host;
    if (host == NULL) {
        host = malloc((size_t)size);
        if (host == NULL) {
            return CL_OUT_OF_HOST_MEMORY;
        }
        memset(host, 1, (size_t)size);
    }
    return reading ? clEnqueueReadBuffer(POINTER(queue), POINTER(buffer), CL_TRUE, 0, (size_t)size,
                                         host, 0, NULL, NULL)
                   : clEnqueueWriteBuffer(POINTER(queue), POINTER(buffer), CL_TRUE, 0, (size_t)size,
                                          host, 0, NULL, NULL);
}
