#include "allow_list.h"

#include "vm_structs.h"

/*
 * Each entry has its stress test. Before JDK 25, Serial and Parallel compact for a class histogram
 * or a heap dump without JVMTI's events; ZGC and Shenandoah move objects outside pauses.
 * With JDK-8355631 the events end a moment before VMDeath brings the fence back: mend that before
 * listing a JDK that has it.
 */
static const struct {
    jint jdk;
    const char *collector;
} allowed[] = {
    {17, "UseG1GC"}, {21, "UseG1GC"}, {25, "UseG1GC"}, {25, "UseSerialGC"}, {25, "UseParallelGC"},
};

bool pj_collections_are_announced(jvmtiEnv *jvmti) {
    jint jdk = pj_vm_jdk(jvmti);
    for (size_t i = 0; i < sizeof allowed / sizeof *allowed; i++) {
        if (allowed[i].jdk == jdk && pj_vm_flag(allowed[i].collector)) {
            return true;
        }
    }
    return false;
}
