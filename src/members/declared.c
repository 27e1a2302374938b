#include "members/declared.h"

#include <string.h>

static void release(jvmtiEnv *jvmti, void *memory) {
    (*jvmti)->Deallocate(jvmti, memory);
}

static bool visit_one(jvmtiEnv *jvmti, jclass holder, void *id, bool is_method,
                      pj_declared_visitor *visit, void *context) {
    char *name = NULL;
    char *descriptor = NULL;
    jint modifiers = 0;
    jvmtiError error = is_method ? (*jvmti)->GetMethodModifiers(jvmti, id, &modifiers)
                                 : (*jvmti)->GetFieldModifiers(jvmti, holder, id, &modifiers);
    if (error == JVMTI_ERROR_NONE) {
        error = is_method ? (*jvmti)->GetMethodName(jvmti, id, &name, &descriptor, NULL)
                          : (*jvmti)->GetFieldName(jvmti, holder, id, &name, &descriptor, NULL);
    }
    if (error == JVMTI_ERROR_NONE) {
        visit(context, &(pj_declared){holder, name, descriptor, id, modifiers});
    }
    release(jvmti, name);
    release(jvmti, descriptor);
    return error == JVMTI_ERROR_NONE;
}

bool pj_each_declared_field(jvmtiEnv *jvmti, jclass holder, pj_declared_visitor *visit,
                            void *context) {
    jint count = 0;
    jfieldID *ids = NULL;
    bool fine = (*jvmti)->GetClassFields(jvmti, holder, &count, &ids) == JVMTI_ERROR_NONE;
    for (jint i = 0; fine && i < count; i++) {
        fine = visit_one(jvmti, holder, ids[i], false, visit, context);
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
        fine = visit_one(jvmti, holder, ids[i], true, visit, context);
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
