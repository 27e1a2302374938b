/*
 * A stub OpenCL driver: one platform, one device, one worker thread. It compiles nothing. It ends
 * the process when it is misused: with an object that has been released, with a buffer that is
 * mapped, or by a release of anything but an event while a command waits for a user event.
 */
#ifndef PJ_TESTS_STUB_H
#define PJ_TESTS_STUB_H

#include <CL/cl_icd.h>
#include <stdatomic.h>
#include <stdbool.h>

/* These two mirror the enums of Stub.java. */
typedef enum {
    NO_PRINTF,
    ARM_PRINTF,
    SET_PRINTF_CALLBACK
} stub_printf;
typedef enum {
    PROMPT,
    EARLY,
    REPEATED,
    LATE,
    MISSING,
    WRONG_STATUS,
    REFUSED
} stub_delivery;

/* Set by the test. The version is ten times the major plus the minor. */
extern int stub_version;
extern stub_printf stub_printing;
extern _Atomic stub_delivery stub_delivering;
extern atomic_bool stub_ignores_failures;
/* The event whose status cannot be had, or NULL. */
extern _Atomic(cl_event) stub_silent_event;
extern atomic_int stub_failed_queries;
extern atomic_int stub_event_callbacks;
/* How many objects have a reference, and how many of those are events. */
extern atomic_int stub_live;
extern atomic_int stub_live_events;
/* How often an unset user event stands in a wait list. */
extern atomic_int stub_user_waits;

typedef void CL_CALLBACK stub_error_callback(const char *, const void *, size_t, void *);
typedef void CL_CALLBACK stub_arm_callback(const char *, size_t, size_t, void *);
typedef void CL_CALLBACK stub_printf_callback(cl_context, cl_uint, char *, void *);
typedef void CL_CALLBACK stub_event_callback(cl_event, cl_int, void *);
/* The callbacks of builds and destructors differ only in the type of their first pointer. */
typedef void CL_CALLBACK stub_object_callback(void *, void *);

/* A one-shot callback that is owed. Exactly one of the functions is set. */
typedef struct stub_notice {
    struct stub_notice *next;
    stub_event_callback *on_event;
    stub_object_callback *on_object;
    void *object;
    cl_int status;
    void *user_data;
} stub_notice;

/* Every kind of object. None is ever freed, so that a stale handle is always recognised. */
typedef struct stub_object {
    const cl_icd_dispatch *dispatch;
    atomic_int references;
    /* Retained: a kernel's program, or else the context. */
    struct stub_object *parent;
    /* Newest first, under the lock. An event's are due at their status, others' at release. */
    stub_notice *notices;
    /* Of an event or a build. */
    atomic_int status;
    bool is_event;
    bool is_user_event;
    /* A user event's share of stub_user_waits, under the lock. */
    int user_waits;
    /* A buffer's mappings, as the worker has made them. */
    int mappings;
    /* A program's source, a kernel's name or a buffer's content. */
    char *bytes;
    /* A queue's latest event. */
    struct stub_object *last;
    /* A context's. */
    stub_error_callback *on_error;
    stub_arm_callback *on_arm_printf;
    void *user_data;
    stub_printf_callback *on_printf;
    void *printf_data;
} stub_object;

enum {
    STUB_MOST_WAITS = 8
};

/* Work for the worker, which frees it. */
typedef struct stub_job {
    struct stub_job *next;
    void (*run)(struct stub_job *job);
    /* Events that have to end first. */
    stub_object *after;
    stub_object *waits[STUB_MOST_WAITS];
    cl_uint wait_count;
    /* The event or program, and what it uses; both retained. */
    stub_object *subject;
    stub_object *used;
    /* A transfer's. */
    void *to;
    const void *from;
    size_t size;
    /* 1 for a map, -1 for an unmap. */
    int maps;
    /* A build's. */
    stub_notice notice;
} stub_job;

extern cl_icd_dispatch stub_dispatch;

/* Each fills in its part of the dispatch table. What is left NULL crashes its caller. */
void stub_offer_contexts(cl_icd_dispatch *table);
void stub_offer_programs(cl_icd_dispatch *table);
void stub_offer_commands(cl_icd_dispatch *table);

/* objects.c */
void stub_require(bool condition, const char *complaint);
void *stub_copy(const void *bytes, size_t size);
void *stub_new(void *parent, cl_int *error);
stub_object *stub_alive(void *handle);
stub_object *stub_retain(void *handle);
cl_int stub_release(void *handle);
/* The entry point that releases anything but an event. */
cl_int stub_release_object(void *handle);
cl_int stub_answer(const void *value, size_t size, size_t room, void *out, size_t *size_out);
cl_int stub_answer_text(const char *text, size_t room, void *out, size_t *size_out);
cl_int stub_on_destroy(void *handle, stub_object_callback *callback, void *user_data);
/* Calls back now, whatever stub_delivering says. */
void stub_call(const stub_notice *notice);
/* Calls back as stub_delivering says. */
void stub_deliver(const stub_notice *notice);
/* Makes the calls that were held back, and returns their number. */
int stub_deliver_late(void);

/* worker.c. No callback is made with the lock held. */
void stub_lock(void);
/* Also has the worker look for work. */
void stub_unlock(void);
void stub_submit(const stub_job *job);
void stub_pause(bool paused);
/* Starts the worker, and has `exit` join it. */
void stub_start(void);
/* Starts threads that report errors about the context until `exit` joins them. */
void stub_storm(stub_object *context);

/* context.c */
cl_int CL_API_CALL stub_set_printf_callback(cl_context context, stub_printf_callback *callback,
                                            void *user_data);
/* These lend the callback a copy, which they overwrite as soon as it returns. */
void stub_print(const stub_object *context, const char *text, size_t size);
void stub_report(const stub_object *context, const char *text, const void *data, size_t size);

#endif
