#include "allow_list.h"

#include "vm.h"

#include <dlfcn.h>

/*
 * The gate holds only where every move of an object lies between JVMTI's two collection events.
 * Each entry has its stress test. Before JDK 25, Serial and Parallel compact for a class histogram
 * or a heap dump without those events; ZGC and Shenandoah move objects outside pauses.
 */
static const struct {
    jint jdk;
    const char *collector;
} allowed[] = {
    {17, "UseG1GC"}, {21, "UseG1GC"}, {25, "UseG1GC"}, {25, "UseSerialGC"}, {25, "UseParallelGC"},
};

static bool is_loaded(const char *library) {
    void *handle = dlopen(library, RTLD_LAZY | RTLD_NOLOAD);
    if (handle != NULL) {
        dlclose(handle);
    }
    return handle != NULL;
}

const char *pj_allow_list_refusal(jvmtiEnv *jvmti) {
#ifndef __x86_64__
    return "the processor is not x86-64";
#endif
    jint jdk = pj_vm_jdk(jvmti);
    bool knows_jdk = false;
    bool knows_collector = false;
    for (size_t i = 0; i < sizeof allowed / sizeof *allowed; i++) {
        knows_jdk |= allowed[i].jdk == jdk;
        knows_collector |= allowed[i].jdk == jdk && pj_vm_flag(allowed[i].collector);
    }
    if (!knows_jdk) {
        return "this JDK is not 17, 21 or 25";
    }
    if (!knows_collector) {
        return "this collector can move objects unannounced; use -XX:+UseG1GC";
    }
    if (pj_vm_flag("CheckJNICalls")) {
        return "-Xcheck:jni is on";
    }
    /* In JetBrains' runtime, redefining a class can move its fields. */
    if (pj_vm_flag("AllowEnhancedClassRedefinition")) {
        return "enhanced class redefinition is on";
    }
    if (is_loaded("libjdwp.so")) {
        return "a debugger's watchpoints would miss direct access";
    }
    return NULL;
}
