/* Reference counts, answers to queries, and the delivery of one-shot callbacks. */
#include "stub.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Atomic stub_delivery stub_delivering;
atomic_int stub_live;
atomic_int stub_live_events;
atomic_int stub_user_waits;

/* Under the lock. */
static stub_notice *held_back;

void stub_require(bool condition, const char *complaint) {
    if (!condition) {
        fprintf(stderr, "stub driver: %s\n", complaint);
        _Exit(EXIT_FAILURE);
    }
}

/* The copy is followed by a zero. Without `bytes` it is all zeros. */
void *stub_copy(const void *bytes, size_t size) {
    void *copy = calloc(1, size + 1);
    if (copy == NULL) {
        abort();
    }
    return bytes == NULL ? copy : memcpy(copy, bytes, size);
}

void *stub_new(void *parent, cl_int *error) {
    stub_object *object = stub_copy(NULL, sizeof *object);
    object->dispatch = &stub_dispatch;
    object->references = 1;
    object->parent = parent == NULL ? NULL : stub_retain(parent);
    stub_live++;
    if (error != NULL) {
        *error = CL_SUCCESS;
    }
    return object;
}

stub_object *stub_alive(void *handle) {
    stub_object *object = handle;
    stub_require(object->references > 0, "an object was used after its release");
    return object;
}

stub_object *stub_retain(void *handle) {
    stub_object *object = handle;
    stub_require(object->references++ > 0, "an object was retained after its release");
    return object;
}

cl_int stub_release(void *handle) {
    stub_object *object = handle;
    int before = object->references--;
    stub_require(before > 0, "an object was released twice");
    if (before == 1) {
        for (const stub_notice *notice = object->notices; notice != NULL; notice = notice->next) {
            if (notice->on_object != NULL) {
                stub_deliver(notice);
            }
        }
        if (object->parent != NULL) {
            stub_release(object->parent);
        }
        stub_live_events -= object->is_event;
        stub_live--;
    }
    return CL_SUCCESS;
}

cl_int stub_release_object(void *handle) {
    stub_require(stub_user_waits == 0, "a release while a command waits for a user event");
    return stub_release(handle);
}

cl_int stub_answer(const void *value, size_t size, size_t room, void *out, size_t *size_out) {
    if (out != NULL) {
        if (room < size) {
            return CL_INVALID_VALUE;
        }
        memcpy(out, value, size);
    }
    if (size_out != NULL) {
        *size_out = size;
    }
    return CL_SUCCESS;
}

cl_int stub_answer_text(const char *text, size_t room, void *out, size_t *size_out) {
    return stub_answer(text, strlen(text) + 1, room, out, size_out);
}

static void push(stub_notice **list, const stub_notice *notice) {
    stub_notice *copy = stub_copy(notice, sizeof *notice);
    stub_lock();
    copy->next = *list;
    *list = copy;
    stub_unlock();
}

cl_int stub_on_destroy(void *handle, stub_object_callback *callback, void *user_data) {
    stub_notice notice = {.on_object = callback, .object = handle, .user_data = user_data};
    push(&stub_alive(handle)->notices, &notice);
    return stub_delivering == REFUSED ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

void stub_call(const stub_notice *notice) {
    if (notice->on_event != NULL) {
        cl_int status = notice->status;
        if (stub_delivering == WRONG_STATUS) {
            status = status < 0 ? CL_COMPLETE : CL_OUT_OF_HOST_MEMORY;
        }
        notice->on_event(notice->object, status, notice->user_data);
    } else if (notice->on_object != NULL) {
        notice->on_object(notice->object, notice->user_data);
    }
}

void stub_deliver(const stub_notice *notice) {
    stub_delivery how = stub_delivering;
    if (how == REPEATED) {
        stub_call(notice);
    }
    if (how != LATE && how != MISSING && how != EARLY) {
        stub_call(notice);
    }
    if (how == REPEATED || how == LATE) {
        push(&held_back, notice);
    }
}

int stub_deliver_late(void) {
    stub_lock();
    stub_notice *notice = held_back;
    held_back = NULL;
    stub_unlock();
    int count = 0;
    for (stub_notice *next; notice != NULL; notice = next, count++) {
        next = notice->next;
        stub_call(notice);
        free(notice);
    }
    return count;
}
