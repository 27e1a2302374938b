/* Contexts, with their error and printf callbacks, and buffers. */
#include "stub.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

static void spoil(char *lent, size_t size) {
    for (volatile char *byte = lent; byte < lent + size; byte++) {
        *byte = '!';
    }
    free(lent);
}

void stub_print(const stub_object *context, const char *text, size_t size) {
    char *lent = stub_copy(text, size);
    /* The text is given by its length, and has no terminator. */
    lent[size] = '!';
    if (context->on_arm_printf != NULL) {
        context->on_arm_printf(lent, size, 1, context->user_data);
    } else if (context->on_printf != NULL) {
        context->on_printf((cl_context)context, (cl_uint)size, lent, context->printf_data);
    }
    spoil(lent, size);
}

void stub_report(const stub_object *context, const char *text, const void *data, size_t size) {
    char *lent_text = stub_copy(text, strlen(text));
    char *lent_data = stub_copy(data, size);
    if (context->on_error != NULL) {
        context->on_error(lent_text, size == 0 ? NULL : lent_data, size, context->user_data);
    }
    spoil(lent_text, strlen(text));
    spoil(lent_data, size);
}

cl_int CL_API_CALL stub_set_printf_callback(cl_context context, stub_printf_callback *callback,
                                            void *user_data) {
    if (stub_delivering == REFUSED) {
        return CL_OUT_OF_RESOURCES;
    }
    stub_alive(context)->on_printf = callback;
    stub_alive(context)->printf_data = user_data;
    return CL_SUCCESS;
}

static bool take_property(stub_object *context, const cl_context_properties *property) {
    switch (property[0]) {
    case CL_CONTEXT_PLATFORM:
        return true;
    case CL_PRINTF_CALLBACK_ARM:
        context->on_arm_printf = (stub_arm_callback *)property[1];
        return stub_printing == ARM_PRINTF;
    case CL_PRINTF_BUFFERSIZE_ARM:
        return stub_printing == ARM_PRINTF && property[1] > 0;
    default:
        return false;
    }
}

static cl_context CL_API_CALL create_context(const cl_context_properties *properties, cl_uint count,
                                             const cl_device_id *devices,
                                             stub_error_callback *on_error, void *user_data,
                                             cl_int *error) {
    stub_object *context = stub_new(NULL, error);
    context->on_error = on_error;
    context->user_data = user_data;
    for (; properties != NULL && properties[0] != 0; properties += 2) {
        if (!take_property(context, properties)) {
            stub_report(context, "unknown property", properties, sizeof *properties);
            stub_release(context);
            *error = CL_INVALID_PROPERTY;
            return NULL;
        }
    }
    return (cl_context)context;
}

static cl_mem CL_API_CALL create_buffer(cl_context context, cl_mem_flags flags, size_t size,
                                        void *host, cl_int *error) {
    stub_object *buffer = stub_new(context, error);
    buffer->bytes = stub_copy(host, size);
    return (cl_mem)buffer;
}

void stub_offer_contexts(cl_icd_dispatch *table) {
    table->clCreateContext = create_context;
    table->clReleaseContext = (cl_api_clReleaseContext)stub_release_object;
    table->clCreateBuffer = create_buffer;
    table->clReleaseMemObject = (cl_api_clReleaseMemObject)stub_release_object;
    table->clSetMemObjectDestructorCallback =
        (cl_api_clSetMemObjectDestructorCallback)stub_on_destroy;
    if (stub_version >= 30) {
        table->clSetContextDestructorCallback =
            (cl_api_clSetContextDestructorCallback)stub_on_destroy;
    }
}
