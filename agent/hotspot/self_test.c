#include "self_test.h"

#include "gate.h"
#include "hotspot.h"

#include <string.h>

static const jint written_by_jni = 0x01234567;
static const jint written_directly = 0x7edcba98;
/* Fixed by the serialized form of String. */
static const jlong string_version = -6849794470754667710;

static bool lies_within(jvmtiEnv *jvmti, jobject object, uint32_t offset, size_t width) {
    jlong size = 0;
    return (*jvmti)->GetObjectSize(jvmti, object, &size) == JVMTI_ERROR_NONE && offset != 0 &&
           offset % width == 0 && offset < size;
}

/* A new string needs no FindClass, which would run the caller's class loader. */
bool pj_self_test(JNIEnv *env, jvmtiEnv *jvmti) {
    jobject local = (*env)->NewStringUTF(env, "sample");
    jclass klass = local == NULL ? NULL : (*env)->GetObjectClass(env, local);
    jfieldID field = klass == NULL ? NULL : (*env)->GetFieldID(env, klass, "hash", "I");
    jfieldID version =
        field == NULL ? NULL : (*env)->GetStaticFieldID(env, klass, "serialVersionUID", "J");
    if (version == NULL) {
        return false;
    }
    uint32_t field_offset = pj_hotspot_field_offset(field, false);
    uint32_t version_offset = pj_hotspot_field_offset(version, true);
    if (!lies_within(jvmti, local, field_offset, sizeof(jint)) ||
        !lies_within(jvmti, klass, version_offset, sizeof(jlong))) {
        return false;
    }
    (*env)->SetIntField(env, local, field, written_by_jni);
    jobject global = (*env)->NewGlobalRef(env, local);
    jweak weak = global == NULL ? NULL : (*env)->NewWeakGlobalRef(env, local);

    bool passed = weak != NULL && pj_gate_block_collections();
    if (passed) {
        char *object = pj_dereference(local);
        passed =
            pj_dereference(global) == object && pj_dereference(weak) == object &&
            memcmp(object + field_offset, &written_by_jni, sizeof(jint)) == 0 &&
            memcmp(pj_dereference(klass) + version_offset, &string_version, sizeof(jlong)) == 0;
        if (passed) {
            memcpy(object + field_offset, &written_directly, sizeof(jint));
        }
        pj_gate_unblock_collections();
    }
    if (weak != NULL) {
        (*env)->DeleteWeakGlobalRef(env, weak);
    }
    (*env)->DeleteGlobalRef(env, global);
    return passed && (*env)->GetIntField(env, local, field) == written_directly;
}
