/* Another library in the JVM: a profiler, or another binding of OpenCL. */
#include <dlfcn.h>
#include <jni.h>
#include <signal.h>
#include <stddef.h>

#define BYSTANDER(type, name)                                                                      \
    JNIEXPORT type JNICALL Java_org_prejni_tests_opencl_SignalsTest_00024Bystander_##name(         \
        __attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass bystander)

static struct sigaction jvm_on_segv;

static void on_signal(int number, siginfo_t *info, void *context) {
    if (number == SIGSEGV) {
        jvm_on_segv.sa_sigaction(number, info, context);
    }
}

/* As async-profiler does, it also puts itself in front of the JVM's handler of faults. */
BYSTANDER(void, startProfiling) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGPROF, &action, NULL);
    sigaction(SIGSEGV, NULL, &jvm_on_segv);
    sigaction(SIGSEGV, &action, NULL);
}

static int handles(int number) {
    struct sigaction now;
    return sigaction(number, NULL, &now) == 0 && now.sa_sigaction == on_signal;
}

BYSTANDER(jboolean, isProfiling) {
    return handles(SIGPROF) && handles(SIGSEGV);
}

BYSTANDER(jint, countPlatforms) {
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    unsigned count = 0;
    if (loader != NULL) {
        ((int (*)(unsigned, void *, unsigned *))dlsym(loader, "clGetPlatformIDs"))(0, NULL, &count);
    }
    return (jint)count;
}
