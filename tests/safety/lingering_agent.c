/*
 * An agent that takes its time to unload, as a profiler does. That stretches the moment after
 * VMDeath in which daemon threads still run and the JVM collects without announcing it.
 */
#include "safety.h"

#include <time.h>

JNIEXPORT jint JNICALL Agent_OnLoad(UNUSED JavaVM *vm, UNUSED char *options,
                                    UNUSED void *reserved) {
    return JNI_OK;
}

JNIEXPORT void JNICALL Agent_OnUnload(UNUSED JavaVM *vm) {
    nanosleep(&(struct timespec){.tv_nsec = 150000000}, NULL);
    fputs("lingered after the VM's death\n", stderr);
}
