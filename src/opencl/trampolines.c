/* The functions that drivers call, on any thread. Each turns its arguments into three words. */
#include "binding.h"

#include <CL/cl.h>
#include <string.h>

/* In place of the private data's size: this is printf output. Mirrors ContextMessages.PRINTED. */
enum {
    PRINTED = -1
};

enum {
    MOST_ATTEMPTS = 3
};

static void forward(void *token, jlong first, jlong second, jlong third) {
    /* Where Java cannot be reached, its poller finds out later, or the JVM is exiting. */
    (void)prejni_dispatch(pj_dispatcher, token, first, second, third, NULL);
}

/*
 * For destructors and builds. No poller can ask a destroyed buffer, whose memory would be lost, so
 * a call that the JVM refuses is made again. These tokens work only once.
 */
static void CL_CALLBACK on_object(void *object, void *token) {
    for (int left = MOST_ATTEMPTS; left > 0; left--) {
        if (prejni_dispatch(pj_dispatcher, token, PJ_WORD(object), 0, 0, NULL) == PREJNI_OK) {
            return;
        }
    }
}

/* Drivers may pass CL_COMPLETE after a failure, so Java asks the event too. */
static void CL_CALLBACK on_event(cl_event event, cl_int status, void *token) {
    (void)event;
    forward(token, status, 0, 0);
}

static void CL_CALLBACK on_error(const char *text, const void *data, size_t size, void *token) {
    /* Oclgrind passes the user data in place of the private data. */
    if (token == NULL && size == 0) {
        token = (void *)data;
    }
    forward(token, PJ_WORD(text), PJ_WORD(data), size > INT32_MAX ? INT32_MAX : (jlong)size);
}

static void CL_CALLBACK on_arm_printf(const char *text, size_t size, size_t complete, void *token) {
    (void)complete;
    forward(token, PJ_WORD(text), (jlong)size, PRINTED);
}

static void CL_CALLBACK on_printf(cl_context context, cl_uint size, char *text, void *token) {
    (void)context;
    forward(token, PJ_WORD(text), size, PRINTED);
}

/* The driver's copy of the arguments: a token, then a pointer for each buffer. */
static void CL_CALLBACK on_native_kernel(void *arguments) {
    void *token;
    memcpy(&token, arguments, sizeof token);
    forward(token, PJ_WORD((char *)arguments + sizeof token), 0, 0);
}

/* With a callback the driver frees nothing. See SvmFree.java. */
static void CL_CALLBACK on_svm_free(cl_command_queue queue, cl_uint count, void *pointers[],
                                    void *token) {
    (void)queue;
    (void)count;
    (void)pointers;
    (void)token;
}

/* In the order of Trampoline.java's constants. */
PJ_NATIVE(jlong, trampoline, jint index) {
    const jlong all[] = {PJ_WORD(on_object),     PJ_WORD(on_event),  PJ_WORD(on_error),
                         PJ_WORD(on_arm_printf), PJ_WORD(on_printf), PJ_WORD(on_native_kernel),
                         PJ_WORD(on_svm_free)};
    return all[index];
}
