#include "allow_list.h"

#include "vm_structs.h"

#include <link.h>
#include <string.h>

/*
 * The gate holds only where every move of an object lies between JVMTI's two collection events.
 * Each entry has its stress test. Before JDK 25, Serial and Parallel compact for a class histogram
 * or a heap dump without those events; ZGC and Shenandoah move objects outside pauses.
 * With JDK-8355631 the events end a moment before VMDeath closes the gate: mend that before
 * listing a JDK that has it.
 */
static const struct {
    jint jdk;
    const char *collector;
} allowed[] = {
    {17, "UseG1GC"}, {21, "UseG1GC"}, {25, "UseG1GC"}, {25, "UseSerialGC"}, {25, "UseParallelGC"},
};

/* dlopen with RTLD_NOLOAD would search the disk for it. */
static int is_debugger(struct dl_phdr_info *library, size_t size, void *unused) {
    (void)size;
    (void)unused;
    return strcmp(basename(library->dlpi_name), "libjdwp.so") == 0;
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
        knows_collector =
            knows_collector || (allowed[i].jdk == jdk && pj_vm_flag(allowed[i].collector));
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
    if (dl_iterate_phdr(is_debugger, NULL) != 0) {
        return "a debugger's watchpoints would miss direct access";
    }
    return NULL;
}
