/* Stands for an agent of the next version. A library that used its interface would crash. */
#include "support/agent_interface.h"

#include <jvmti.h>
#include <stdio.h>

JNIEXPORT const pj_agent *prejni_agent_interface(uint32_t version) {
    static const pj_agent nothing;
    puts("the other agent was asked");
    fflush(stdout);
    return version == PJ_AGENT_VERSION + 1 ? &nothing : NULL;
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    (void)vm, (void)options, (void)reserved;
    return JNI_OK;
}
