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
