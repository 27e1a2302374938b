#include "ids.h"

static prejni_table *table;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    return prejni_bind(vm, ids_members, ids_count, &table) == PREJNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {
    (void)vm;
    (void)reserved;
    prejni_unbind(table);
}

JNIEXPORT void JNICALL Java_com_example_Tally_add(JNIEnv *env, jobject self, jint amount) {
    jlong total = prejni_get_long(env, self, ids.com_example_Tally.f_total) + amount;
    prejni_set_long(env, self, ids.com_example_Tally.f_total, total);
    if (total > prejni_get_long_constant(env, ids.com_example_Tally.f_LIMIT)) {
        prejni_call_void(env, self, ids.com_example_Tally.m_onOverflow__J, total);
    }
}
