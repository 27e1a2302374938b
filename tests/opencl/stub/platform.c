/* The platform, its device, and the entry point of an installable client driver. */
#include "stub.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

int stub_version = 30;
stub_printf stub_printing;
cl_icd_dispatch stub_dispatch;

static stub_object platform = {.dispatch = &stub_dispatch};
static stub_object device = {.dispatch = &stub_dispatch};

static cl_int answer_version(size_t room, void *out, size_t *size_out) {
    char text[48];
    snprintf(text, sizeof text, "OpenCL %d.%d stub", stub_version / 10, stub_version % 10);
    return stub_answer_text(text, room, out, size_out);
}

static cl_int CL_API_CALL platform_info(cl_platform_id id, cl_platform_info name, size_t room,
                                        void *out, size_t *size_out) {
    switch (name) {
    case CL_PLATFORM_VERSION:
        return answer_version(room, out, size_out);
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
        return stub_answer_text("Stub", room, out, size_out);
    case CL_PLATFORM_EXTENSIONS:
        return stub_answer_text("cl_khr_icd", room, out, size_out);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL device_info(cl_device_id id, cl_device_info name, size_t room, void *out,
                                      size_t *size_out) {
    switch (name) {
    case CL_DEVICE_VERSION:
        return answer_version(room, out, size_out);
    case CL_DEVICE_NAME:
        return stub_answer_text("stub device", room, out, size_out);
    case CL_DEVICE_EXTENSIONS:
        return stub_answer_text(stub_printing == ARM_PRINTF ? "cl_khr_fp64 cl_arm_printf " : "",
                                room, out, size_out);
    case CL_DEVICE_PLATFORM:
        return stub_answer(&(void *){&platform}, sizeof(void *), room, out, size_out);
    case CL_DEVICE_TYPE:
        return stub_answer(&(cl_ulong){CL_DEVICE_TYPE_GPU}, sizeof(cl_ulong), room, out, size_out);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_LOCAL_MEM_SIZE:
        return stub_answer(&(cl_ulong){1 << 24}, sizeof(cl_ulong), room, out, size_out);
    case CL_DEVICE_EXECUTION_CAPABILITIES:
        return stub_answer(&(cl_ulong){CL_EXEC_KERNEL}, sizeof(cl_ulong), room, out, size_out);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return stub_answer(&(cl_uint){2}, sizeof(cl_uint), room, out, size_out);
    case CL_DEVICE_IMAGE_SUPPORT:
        return stub_answer(&(cl_bool){CL_FALSE}, sizeof(cl_bool), room, out, size_out);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL device_ids(cl_platform_id id, cl_device_type type, cl_uint room,
                                     cl_device_id *out, cl_uint *count) {
    if ((type & (CL_DEVICE_TYPE_GPU | CL_DEVICE_TYPE_DEFAULT)) == 0) {
        return CL_DEVICE_NOT_FOUND;
    }
    if (out != NULL) {
        *out = (cl_device_id)&device;
    }
    if (count != NULL) {
        *count = 1;
    }
    return CL_SUCCESS;
}

static void *CL_API_CALL extension(cl_platform_id id, const char *name) {
    return stub_printing == SET_PRINTF_CALLBACK && strcmp(name, "clSetPrintfCallback") == 0
               ? (void *)stub_set_printf_callback
               : NULL;
}

static void start(void) {
    stub_dispatch.clGetPlatformInfo = platform_info;
    stub_dispatch.clGetDeviceIDs = device_ids;
    stub_dispatch.clGetDeviceInfo = device_info;
    if (stub_version >= 12) {
        stub_dispatch.clGetExtensionFunctionAddressForPlatform = extension;
    }
    stub_offer_contexts(&stub_dispatch);
    stub_offer_programs(&stub_dispatch);
    stub_offer_commands(&stub_dispatch);
    stub_start();
}

static cl_int CL_API_CALL platform_ids(cl_uint room, cl_platform_id *out, cl_uint *count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    if (out != NULL) {
        *out = (cl_platform_id)&platform;
    }
    if (count != NULL) {
        *count = 1;
    }
    return CL_SUCCESS;
}

__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *func_name) {
    if (strcmp(func_name, "clIcdGetPlatformIDsKHR") == 0) {
        return (void *)platform_ids;
    }
    return strcmp(func_name, "clGetPlatformInfo") == 0 ? (void *)platform_info : NULL;
}
