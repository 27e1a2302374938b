/*
 * In-order queues and events. The kernel "print" prints its program's source, a line at a time;
 * "fail" ends with CL_OUT_OF_RESOURCES; any other does nothing.
 */
#include "stub.h"

#include <stdlib.h>
#include <string.h>

atomic_bool stub_ignores_failures;
_Atomic(cl_event) stub_silent_event;
atomic_int stub_failed_queries;
atomic_int stub_event_callbacks;

static stub_object *new_event(void *context, cl_int status, cl_int *error) {
    stub_object *event = stub_new(context, error);
    event->is_event = true;
    event->status = status;
    stub_live_events++;
    return event;
}

static void end_event(stub_object *event, cl_int status) {
    stub_lock();
    stub_user_waits -= event->user_waits;
    event->status = status;
    stub_notice *notice = event->notices;
    event->notices = NULL;
    stub_unlock();
    for (stub_notice *next; notice != NULL; notice = next) {
        next = notice->next;
        notice->status = status < 0 ? status : notice->status;
        stub_deliver(notice);
        free(notice);
    }
}

static cl_int run_kernel(const stub_object *kernel) {
    const stub_object *program = kernel->parent;
    if (strcmp(kernel->bytes, "print") == 0) {
        for (const char *line = program->bytes; *line != '\0';) {
            size_t size = strcspn(line, "\n");
            size += line[size] == '\n';
            stub_print(program->parent, line, size);
            line += size;
        }
    }
    return strcmp(kernel->bytes, "fail") == 0 ? CL_OUT_OF_RESOURCES : CL_COMPLETE;
}

static void use_buffer(const stub_job *job) {
    stub_require(job->used->mappings == 0 || job->maps < 0, "a mapped buffer was used");
    job->used->mappings += job->maps;
    if (job->to != NULL) {
        memcpy(job->to, job->from, job->size);
    }
}

static void run_command(stub_job *job) {
    cl_int status = CL_COMPLETE;
    for (cl_uint i = 0; i < job->wait_count; i++) {
        if (job->waits[i]->status < 0 && !stub_ignores_failures) {
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
        }
    }
    if (status == CL_COMPLETE && (job->to != NULL || job->maps != 0)) {
        use_buffer(job);
    } else if (status == CL_COMPLETE && job->used != NULL) {
        status = run_kernel(job->used);
    }
    end_event(job->subject, status);
}

static cl_int enqueue(cl_command_queue handle, stub_job job, cl_uint wait_count,
                      const cl_event *waits, cl_event *event) {
    stub_require(wait_count <= STUB_MOST_WAITS, "the wait list is too long");
    stub_object *queue = stub_alive(handle);
    for (; job.wait_count < wait_count; job.wait_count++) {
        job.waits[job.wait_count] = stub_alive(waits[job.wait_count]);
    }
    job.run = run_command;
    job.subject = new_event(queue->parent, CL_QUEUED, NULL);
    if (event != NULL) {
        *event = (cl_event)stub_retain(job.subject);
    }
    stub_lock();
    for (cl_uint i = 0; i < wait_count; i++) {
        if (job.waits[i]->is_user_event && job.waits[i]->status > CL_COMPLETE) {
            job.waits[i]->user_waits++;
            stub_user_waits++;
        }
    }
    job.after = queue->last;
    queue->last = job.subject;
    stub_unlock();
    stub_submit(&job);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 cl_uint wait_count, const cl_event *waits, cl_event *event) {
    return enqueue(queue, (stub_job){.used = stub_retain(kernel)}, wait_count, waits, event);
}

static cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                      size_t offset, size_t size, void *host, cl_uint wait_count,
                                      const cl_event *waits, cl_event *event) {
    stub_require(!blocking, "it has no blocking transfers");
    stub_object *source = stub_retain(buffer);
    stub_job job = {.used = source, .to = host, .from = source->bytes + offset, .size = size};
    return enqueue(queue, job, wait_count, waits, event);
}

static cl_int CL_API_CALL write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                       size_t offset, size_t size, const void *host,
                                       cl_uint wait_count, const cl_event *waits, cl_event *event) {
    stub_require(!blocking, "it has no blocking transfers");
    stub_object *target = stub_retain(buffer);
    stub_job job = {.used = target, .to = target->bytes + offset, .from = host, .size = size};
    return enqueue(queue, job, wait_count, waits, event);
}

static void *CL_API_CALL map(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                             cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count,
                             const cl_event *waits, cl_event *event, cl_int *error) {
    stub_require(!blocking, "it has no blocking maps");
    stub_job job = {.used = stub_retain(buffer), .maps = 1};
    *error = enqueue(queue, job, wait_count, waits, event);
    return job.used->bytes + offset;
}

static cl_int CL_API_CALL unmap(cl_command_queue queue, cl_mem buffer, void *mapped,
                                cl_uint wait_count, const cl_event *waits, cl_event *event) {
    stub_job job = {.used = stub_retain(buffer), .maps = -1};
    return enqueue(queue, job, wait_count, waits, event);
}

static cl_int CL_API_CALL mark(cl_command_queue queue, cl_uint wait_count, const cl_event *waits,
                               cl_event *event) {
    return enqueue(queue, (stub_job){.used = NULL}, wait_count, waits, event);
}

static cl_command_queue CL_API_CALL create_queue(cl_context context, cl_device_id device,
                                                 cl_command_queue_properties properties,
                                                 cl_int *error) {
    return stub_new(context, error);
}

static cl_command_queue CL_API_CALL create_queue_2(cl_context context, cl_device_id device,
                                                   const cl_queue_properties *properties,
                                                   cl_int *error) {
    return stub_new(context, error);
}

static cl_int CL_API_CALL flush(cl_command_queue queue) {
    stub_alive(queue);
    return CL_SUCCESS;
}

static cl_event CL_API_CALL create_user_event(cl_context context, cl_int *error) {
    stub_object *event = new_event(context, CL_SUBMITTED, error);
    event->is_user_event = true;
    return (cl_event)event;
}

static cl_int CL_API_CALL set_user_event(cl_event event, cl_int status) {
    if (stub_alive(event)->status <= CL_COMPLETE) {
        return CL_INVALID_OPERATION;
    }
    end_event(stub_alive(event), status);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL retain_event(cl_event event) {
    stub_retain(event);
    return CL_SUCCESS;
}

static cl_int CL_API_CALL event_info(cl_event event, cl_event_info name, size_t room, void *out,
                                     size_t *size_out) {
    cl_int status = stub_alive(event)->status;
    if (event == stub_silent_event) {
        stub_failed_queries++;
        return CL_OUT_OF_RESOURCES;
    }
    return name == CL_EVENT_COMMAND_EXECUTION_STATUS
               ? stub_answer(&status, sizeof status, room, out, size_out)
               : CL_INVALID_VALUE;
}

static cl_int CL_API_CALL set_event_callback(cl_event handle, cl_int stage,
                                             stub_event_callback *callback, void *user_data) {
    stub_object *event = stub_alive(handle);
    stub_notice notice = {
        .on_event = callback, .object = event, .status = stage, .user_data = user_data};
    stub_event_callbacks++;
    if (stub_delivering == EARLY || stub_delivering == REFUSED) {
        stub_call(&notice);
        return stub_delivering == REFUSED ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
    }
    stub_lock();
    cl_int status = event->status;
    if (status > stage) {
        notice.next = event->notices;
        event->notices = stub_copy(&notice, sizeof notice);
    }
    stub_unlock();
    if (status <= stage) {
        notice.status = status < 0 ? status : stage;
        stub_deliver(&notice);
    }
    return CL_SUCCESS;
}

void stub_offer_commands(cl_icd_dispatch *table) {
    table->clCreateCommandQueue = create_queue;
    table->clReleaseCommandQueue = (cl_api_clReleaseCommandQueue)stub_release_object;
    table->clFlush = flush;
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueMapBuffer = map;
    table->clEnqueueUnmapMemObject = unmap;
    table->clCreateUserEvent = create_user_event;
    table->clSetUserEventStatus = set_user_event;
    table->clRetainEvent = retain_event;
    table->clReleaseEvent = (cl_api_clReleaseEvent)stub_release;
    table->clGetEventInfo = event_info;
    table->clSetEventCallback = set_event_callback;
    if (stub_version >= 12) {
        table->clEnqueueMarkerWithWaitList = mark;
        table->clEnqueueBarrierWithWaitList = mark;
    }
    if (stub_version >= 20) {
        table->clCreateCommandQueueWithProperties = create_queue_2;
    }
}
