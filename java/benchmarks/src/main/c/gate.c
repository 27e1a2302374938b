/* What the spinning writers do while the benchmark collects. */
#define BENCHMARK GateBenchmark
#include "bench.h"

static prejni_long_field written;

static const prejni_member members[] = {
    PREJNI_FIELD(&written, PACKAGE "GateBenchmark$Writer", "written"),
};

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    return bind_table(vm, members, COUNT(members)) == NULL ? JNI_ERR : JNI_VERSION_1_8;
}

NATIVE(void, increment, jobject writer, jint count) {
    for (jint i = 0; i < count; i++) {
        prejni_set_long(env, writer, written, prejni_get_long(env, writer, written) + 1);
    }
}
