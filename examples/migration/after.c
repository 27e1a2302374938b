/* The same binding with a table, which is resolved once, as the library loads. */
#include <prejni/prejni.h>

static prejni_long_field total;
static prejni_static_long_field calls;
static prejni_method on_change;

static const prejni_member members[] = {
    PREJNI_FIELD(&total, "com/example/Counter", "total"),
    PREJNI_FIELD(&calls, "com/example/Counter", "calls"),
    PREJNI_METHOD(&on_change, "com/example/Counter", "onChange", "(J)V"),
};
PREJNI_CHECKABLE(members);
static prejni_table *table;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    prejni_status status = prejni_bind(vm, members, PREJNI_COUNT(members), &table);
    return status == PREJNI_OK ? JNI_VERSION_1_8 : JNI_ERR;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {
    (void)vm;
    (void)reserved;
    prejni_unbind(table);
}

JNIEXPORT void JNICALL Java_com_example_Counter_add(JNIEnv *env, jobject self, jint amount) {
    jlong now = prejni_get_long(env, self, total) + amount;
    prejni_set_long(env, self, total, now);
    prejni_set_static_long(env, calls, prejni_get_static_long(env, calls) + 1);
    prejni_call_void(env, self, on_change, now);
}
