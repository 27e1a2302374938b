/*
 * Programs and kernels. Every build, compilation and link returns at once and ends on the worker.
 * It fails if the source starts with "error"; a link fails if that starts with "unresolved". The
 * source is also the log. A kernel may have any name, and has no parameters.
 */
#include "stub.h"

#include <string.h>

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static void end_build(stub_job *job, const char *bad_start) {
    job->subject->status =
        starts_with(job->subject->bytes, bad_start) ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    stub_deliver(&job->notice);
}

static void run_build(stub_job *job) {
    end_build(job, "error");
}

static void run_link(stub_job *job) {
    end_build(job, "unresolved");
}

static cl_int begin(void *program, void (*run)(stub_job *), const char *options,
                    void(CL_CALLBACK *callback)(cl_program, void *), void *user_data) {
    stub_require(callback != NULL, "it builds only with a callback");
    stub_notice notice = {
        .on_object = (stub_object_callback *)callback, .object = program, .user_data = user_data};
    if (stub_delivering == EARLY || stub_delivering == REFUSED) {
        stub_call(&notice);
    }
    if (stub_delivering == REFUSED) {
        return CL_OUT_OF_RESOURCES;
    }
    if (stub_version < 12 && options != NULL && strstr(options, "-cl-kernel-arg-info") != NULL) {
        return CL_INVALID_BUILD_OPTIONS;
    }
    stub_alive(program)->status = CL_BUILD_IN_PROGRESS;
    stub_submit(&(stub_job){.run = run, .subject = stub_retain(program), .notice = notice});
    return CL_SUCCESS;
}

static cl_program CL_API_CALL create_program(cl_context context, cl_uint count,
                                             const char **sources, const size_t *lengths,
                                             cl_int *error) {
    stub_object *program = stub_new(context, error);
    program->bytes = stub_copy(*sources, lengths == NULL ? strlen(*sources) : *lengths);
    program->status = CL_BUILD_NONE;
    return (cl_program)program;
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options,
                                void(CL_CALLBACK *callback)(cl_program, void *), void *user_data) {
    return begin(program, run_build, options, callback, user_data);
}

static cl_int CL_API_CALL compile(cl_program program, cl_uint count, const cl_device_id *devices,
                                  const char *options, cl_uint header_count,
                                  const cl_program *headers, const char **header_names,
                                  void(CL_CALLBACK *callback)(cl_program, void *),
                                  void *user_data) {
    return begin(program, run_build, options, callback, user_data);
}

static cl_program CL_API_CALL link_parts(cl_context context, cl_uint count,
                                         const cl_device_id *devices, const char *options,
                                         cl_uint part_count, const cl_program *parts,
                                         void(CL_CALLBACK *callback)(cl_program, void *),
                                         void *user_data, cl_int *error) {
    stub_require(stub_alive(*parts)->status == CL_BUILD_SUCCESS, "a part is not compiled yet");
    const char *source = stub_alive(*parts)->bytes;
    cl_program program = create_program(context, 1, &source, NULL, NULL);
    *error = begin(program, run_link, options, callback, user_data);
    if (*error != CL_SUCCESS) {
        stub_release(program);
        return NULL;
    }
    return program;
}

static cl_int CL_API_CALL build_info(cl_program program, cl_device_id device,
                                     cl_program_build_info name, size_t room, void *out,
                                     size_t *size_out) {
    cl_build_status status = stub_alive(program)->status;
    bool ended = status == CL_BUILD_SUCCESS || status == CL_BUILD_ERROR;
    switch (name) {
    case CL_PROGRAM_BUILD_STATUS:
        return stub_answer(&status, sizeof status, room, out, size_out);
    case CL_PROGRAM_BUILD_LOG:
        return stub_answer_text(ended ? stub_alive(program)->bytes : "", room, out, size_out);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_kernel CL_API_CALL create_kernel(cl_program program, const char *name, cl_int *error) {
    stub_require(stub_alive(program)->status == CL_BUILD_SUCCESS, "the program is not built yet");
    stub_object *kernel = stub_new(program, error);
    kernel->bytes = stub_copy(name, strlen(name));
    return (cl_kernel)kernel;
}

static cl_int CL_API_CALL kernel_info(cl_kernel kernel, cl_kernel_info name, size_t room, void *out,
                                      size_t *size_out) {
    switch (name) {
    case CL_KERNEL_FUNCTION_NAME:
        return stub_answer_text(stub_alive(kernel)->bytes, room, out, size_out);
    case CL_KERNEL_NUM_ARGS:
        return stub_answer(&(cl_uint){0}, sizeof(cl_uint), room, out, size_out);
    default:
        return CL_INVALID_VALUE;
    }
}

static cl_int CL_API_CALL work_group_info(cl_kernel kernel, cl_device_id device,
                                          cl_kernel_work_group_info name, size_t room, void *out,
                                          size_t *size_out) {
    stub_alive(kernel);
    cl_ulong none = 0;
    return name == CL_KERNEL_LOCAL_MEM_SIZE ? stub_answer(&none, sizeof none, room, out, size_out)
                                            : CL_INVALID_VALUE;
}

void stub_offer_programs(cl_icd_dispatch *table) {
    table->clCreateProgramWithSource = create_program;
    table->clReleaseProgram = (cl_api_clReleaseProgram)stub_release_object;
    table->clBuildProgram = build;
    table->clGetProgramBuildInfo = build_info;
    table->clCreateKernel = create_kernel;
    table->clReleaseKernel = (cl_api_clReleaseKernel)stub_release_object;
    table->clGetKernelInfo = kernel_info;
    table->clGetKernelWorkGroupInfo = work_group_info;
    if (stub_version >= 12) {
        table->clCompileProgram = compile;
        table->clLinkProgram = link_parts;
    }
}
