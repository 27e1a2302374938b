/* Writers that read every write back, so that they notice a lost one even while the JVM exits. */
#include "safety.h"

#include <prejni/prejni.h>
#include <stdatomic.h>

#define CELL PACKAGE "Stress$Cell"
#define STATICS PACKAGE "Stress$Statics"

static struct {
    prejni_long_field count;
    prejni_int_field low;
    prejni_double_field real;
    prejni_static_long_field totals[4];
} ids;

static const prejni_member members[] = {
    PREJNI_FIELD(&ids.count, CELL, "count"),
    PREJNI_FIELD(&ids.low, CELL, "low"),
    PREJNI_FIELD(&ids.real, CELL, "real"),
    PREJNI_FIELD(&ids.totals[0], STATICS, "total0"),
    PREJNI_FIELD(&ids.totals[1], STATICS, "total1"),
    PREJNI_FIELD(&ids.totals[2], STATICS, "total2"),
    PREJNI_FIELD(&ids.totals[3], STATICS, "total3"),
};

struct pair {
    jint low;
    jdouble real;
};

static const prejni_mapping pair_fields[] = {
    PREJNI_MAP(&ids.low, struct pair, low),
    PREJNI_MAP(&ids.real, struct pair, real),
};

static atomic_uint recalls;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, UNUSED void *reserved) {
    static prejni_table *table;
    return prejni_bind(vm, members, COUNT(members), &table) == PREJNI_OK ? JNI_VERSION_1_8
                                                                         : JNI_ERR;
}

NATIVE(jstring, Stress_whyNotDirect)(JNIEnv *env, UNUSED jclass owner) {
    const char *reason = prejni_why_not_direct(env);
    REQUIRE(prejni_is_direct(ids.count) == (reason == NULL));
    REQUIRE(prejni_is_direct(ids.totals[0]) == (reason == NULL));
    return reason == NULL ? NULL : (*env)->NewStringUTF(env, reason);
}

/* A direct handle proves little if the thread's gate never opens, so this looks behind the API. */
NATIVE(jboolean, Stress_passesGate)(JNIEnv *env, UNUSED jclass owner, jobject cell) {
    prejni_held_ held;
    if (!prejni_hold_object_(env, cell, ids.count.bits, &held)) {
        return JNI_FALSE;
    }
    prejni_leave_gate_(env, held);
    return JNI_TRUE;
}

NATIVE(void, Stress_recallWriters)(UNUSED JNIEnv *env, UNUSED jclass owner) {
    recalls++;
}

/* Goes on until it is recalled: back in Java, a thread would sit out the pause at a safepoint. */
NATIVE(jint, Stress_count)
(JNIEnv *env, UNUSED jclass owner, jobject cell, jint writer, jlong total) {
    unsigned recalls_before = recalls;
    jint step = 0;
    for (; recalls == recalls_before && step < INT32_MAX; step++) {
        REQUIRE(prejni_get_long(env, cell, ids.count) == step);
        prejni_set_long(env, cell, ids.count, step + 1);

        REQUIRE(prejni_get_static_long(env, ids.totals[writer]) == total + step);
        prejni_set_static_long(env, ids.totals[writer], total + step + 1);

        struct pair pair = {-1, -1};
        REQUIRE(prejni_read_fields(env, cell, pair_fields, COUNT(pair_fields), &pair));
        REQUIRE(pair.low == step && pair.real == step);
        pair = (struct pair){step + 1, step + 1};
        REQUIRE(prejni_write_fields(env, cell, pair_fields, COUNT(pair_fields), &pair));
    }
    return step;
}
