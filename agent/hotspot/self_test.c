#include "self_test.h"

#include "gate.h"
#include "hotspot.h"

#include <string.h>

static const jlong written_by_jni = 0x0123456789abcdef;
static const jlong written_directly = 0x7edcba9876543210;

static bool lies_within(jvmtiEnv *jvmti, jobject object, uint32_t offset) {
    jlong size = 0;
    return (*jvmti)->GetObjectSize(jvmti, object, &size) == JVMTI_ERROR_NONE && offset != 0 &&
           offset % sizeof(jlong) == 0 && offset < size;
}

static bool holds(const char *address, jlong value) {
    return memcmp(address, &value, sizeof value) == 0;
}

bool pj_self_test(JNIEnv *env, jvmtiEnv *jvmti) {
    jclass klass = (*env)->FindClass(env, "java/lang/Long");
    jfieldID field = klass == NULL ? NULL : (*env)->GetFieldID(env, klass, "value", "J");
    jfieldID limit = field == NULL ? NULL : (*env)->GetStaticFieldID(env, klass, "MAX_VALUE", "J");
    jobject local = limit == NULL ? NULL : (*env)->AllocObject(env, klass);
    if (local == NULL) {
        return false;
    }
    uint32_t field_offset = pj_hotspot_field_offset(field, false);
    uint32_t limit_offset = pj_hotspot_field_offset(limit, true);
    if (!lies_within(jvmti, local, field_offset) || !lies_within(jvmti, klass, limit_offset)) {
        return false;
    }
    (*env)->SetLongField(env, local, field, written_by_jni);
    jobject global = (*env)->NewGlobalRef(env, local);
    jweak weak = global == NULL ? NULL : (*env)->NewWeakGlobalRef(env, local);

    bool passed = weak != NULL && pj_gate_hold();
    if (passed) {
        char *object = pj_dereference(local);
        passed = pj_dereference(global) == object && pj_dereference(weak) == object &&
                 holds(object + field_offset, written_by_jni) &&
                 holds(pj_dereference(klass) + limit_offset, INT64_MAX);
        if (passed) {
            memcpy(object + field_offset, &written_directly, sizeof written_directly);
        }
        pj_gate_release();
    }
    if (weak != NULL) {
        (*env)->DeleteWeakGlobalRef(env, weak);
    }
    (*env)->DeleteGlobalRef(env, global);
    return passed && (*env)->GetLongField(env, local, field) == written_directly;
}
