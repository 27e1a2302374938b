#include "members/declared.h"

#include <string.h>

static void release(jvmtiEnv *jvmti, void *memory) {
    (*jvmti)->Deallocate(jvmti, memory);
}

bool pj_each_declared_field(jvmtiEnv *jvmti, jclass holder, pj_declared_visitor *visit,
                            void *context) {
    jint count = 0;
    jfieldID *ids = NULL;
    bool fine = (*jvmti)->GetClassFields(jvmti, holder, &count, &ids) == JVMTI_ERROR_NONE;
    for (jint i = 0; fine && i < count; i++) {
        char *name = NULL;
        char *descriptor = NULL;
        jint modifiers = 0;
        fine = (*jvmti)->GetFieldModifiers(jvmti, holder, ids[i], &modifiers) == JVMTI_ERROR_NONE &&
               (*jvmti)->GetFieldName(jvmti, holder, ids[i], &name, &descriptor, NULL) ==
                   JVMTI_ERROR_NONE;
        if (fine) {
            visit(context, &(pj_declared){holder, name, descriptor, ids[i], modifiers});
        }
        release(jvmti, name);
        release(jvmti, descriptor);
    }
    release(jvmti, ids);
    return fine;
}

bool pj_each_declared_method(jvmtiEnv *jvmti, jclass holder, pj_declared_visitor *visit,
                             void *context) {
    jint count = 0;
    jmethodID *ids = NULL;
    bool fine = (*jvmti)->GetClassMethods(jvmti, holder, &count, &ids) == JVMTI_ERROR_NONE;
    for (jint i = 0; fine && i < count; i++) {
        char *name = NULL;
        char *descriptor = NULL;
        jint modifiers = 0;
        fine = (*jvmti)->GetMethodModifiers(jvmti, ids[i], &modifiers) == JVMTI_ERROR_NONE &&
               (*jvmti)->GetMethodName(jvmti, ids[i], &name, &descriptor, NULL) == JVMTI_ERROR_NONE;
        if (fine) {
            visit(context, &(pj_declared){holder, name, descriptor, ids[i], modifiers});
        }
        release(jvmti, name);
        release(jvmti, descriptor);
    }
    release(jvmti, ids);
    return fine;
}

bool pj_text_add_jni_name(pj_text *text, jvmtiEnv *jvmti, jclass klass) {
    char *signature;
    if ((*jvmti)->GetClassSignature(jvmti, klass, &signature, NULL) != JVMTI_ERROR_NONE) {
        return false;
    }
    size_t wrapping = signature[0] == 'L';
    pj_text_append(text, signature + wrapping, strlen(signature) - 2 * wrapping);
    release(jvmti, signature);
    return !text->failed;
}
