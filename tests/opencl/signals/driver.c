/* The stub driver under another name, with every habit that endangers the JVM's handlers. */
#include "grab.h"

#include <CL/cl_icd.h>
#include <dlfcn.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void *(*stub_function)(const char *);
static cl_icd_dispatch stub;
static sigjmp_buf after_division;
static volatile sig_atomic_t interrupts;

static void on_thread(void *(*run)(void *), const char *argument) {
    pthread_t thread;
    require(pthread_create(&thread, NULL, run, (void *)argument) == 0, "no thread");
    pthread_join(thread, NULL);
}

static void *grab_on_thread(void *when) {
    grab(when);
    return NULL;
}

static void *open_and_run(void *name) {
    void *part = dlopen(name, RTLD_LAZY);
    require(part != NULL, name);
    ((void (*)(void))dlsym(part, "run_part"))();
    return NULL;
}

__attribute__((constructor)) static void on_load(void) {
    grab("while the driver loads");
    on_thread(grab_on_thread, "on a constructor's thread");
    run_part();
}

/* Lets the test act in the middle of a build, for as long as it keeps the pipe open. */
static void wait_for_test(void) {
    const char *path = getenv("GREEDY_PIPE");
    FILE *pipe = path == NULL ? NULL : fopen(path, "r");
    if (pipe != NULL) {
        require(fgetc(pipe) == EOF && fclose(pipe) == 0, "the pipe is not empty");
    }
}

static cl_int CL_API_CALL build(cl_program program, cl_uint count, const cl_device_id *devices,
                                const char *options,
                                void(CL_CALLBACK *callback)(cl_program, void *), void *user_data) {
    wait_for_test();
    open_and_run("libgreedy_compiler.so");
    on_thread(open_and_run, "$ORIGIN/libgreedy_linker.so");
    require(dlopen("libgreedy_missing.so", RTLD_LAZY) == NULL && dlerror() != NULL, "no dlerror");
    return stub.clBuildProgram(program, count, devices, options, callback, user_data);
}

static void on_interrupt(int number) {
    (void)number;
    interrupts++;
}

/* As a driver whose device interrupts it does. */
static void use_free_signal(void) {
    int number = SIGRTMIN + 10;
    require(signal(number, on_interrupt) == SIG_DFL, "the signal is not free");
    require(raise(number) == 0 && interrupts == 1, "its own signal was lost");
    require(signal(number, SIG_DFL) == on_interrupt && signal(number, SIG_DFL) == SIG_DFL,
            "its own handler stayed");
}

static void skip_division(int number, siginfo_t *info, void *context) {
    (void)number, (void)info, (void)context;
    siglongjmp(after_division, 1);
}

static void report_crash(int number, siginfo_t *info, void *context) {
    (void)number, (void)info, (void)context;
    require(false, "a crash reporter got the kernel's division");
}

static void *run_kernel(void *when) {
    grab(when);
    use_free_signal();
    struct sigaction action = {.sa_sigaction = skip_division, .sa_flags = SA_SIGINFO};
    sigaction(SIGFPE, &action, NULL);
    /* Another driver's LLVM starts. */
    action.sa_sigaction = report_crash;
    action.sa_flags = (int)(SA_SIGINFO | SA_RESETHAND);
    sigaction(SIGFPE, &action, NULL);
    /* Not every processor traps on a real division. */
    if (sigsetjmp(after_division, 1) == 0) {
        require(raise(SIGFPE) != 0, "the division was not skipped");
    }
    return NULL;
}

static cl_int CL_API_CALL launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                 const size_t *offset, const size_t *global, const size_t *local,
                                 cl_uint wait_count, const cl_event *waits, cl_event *event) {
    on_thread(run_kernel, "at a launch");
    return stub.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, wait_count,
                                       waits, event);
}

static void start(void) {
    void *library = dlopen(STUB, RTLD_NOW);
    require(library != NULL, STUB);
    stub_function = dlsym(library, "clGetExtensionFunctionAddress");
    cl_platform_id platform = NULL;
    ((cl_api_clGetPlatformIDs)stub_function("clIcdGetPlatformIDsKHR"))(1, &platform, NULL);
    cl_icd_dispatch *table = *(cl_icd_dispatch **)platform;
    stub = *table;
    table->clBuildProgram = build;
    table->clEnqueueNDRangeKernel = launch;
}

__attribute__((visibility("default"))) void *clGetExtensionFunctionAddress(const char *func_name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start);
    return stub_function(func_name);
}
