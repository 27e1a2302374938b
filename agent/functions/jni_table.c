#include "jni_table.h"

#include <pthread.h>

/* The VM allocates both copies, because its table may be longer than the one in our headers. */
static void replace(jvmtiEnv *jvmti, pj_jni_patch *patch, const jniNativeInterface **below) {
    jniNativeInterface *before;
    jniNativeInterface *after;
    if ((*jvmti)->GetJNIFunctionTable(jvmti, &before) != JVMTI_ERROR_NONE) {
        return;
    }
    *below = before;
    bool is_replaced = false;
    if ((*jvmti)->GetJNIFunctionTable(jvmti, &after) == JVMTI_ERROR_NONE) {
        patch(after);
        is_replaced = (*jvmti)->SetJNIFunctionTable(jvmti, after) == JVMTI_ERROR_NONE;
        (*jvmti)->Deallocate(jvmti, (unsigned char *)after);
    }
    if (!is_replaced) {
        *below = NULL;
        (*jvmti)->Deallocate(jvmti, (unsigned char *)before);
    }
}

bool pj_jni_replace(jvmtiEnv *jvmti, pj_jni_patch *patch, const jniNativeInterface **below) {
    /* Held across calls into the VM, but only by threads that load the agent. */
    static pthread_mutex_t replacing = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&replacing);
    if (*below == NULL) {
        replace(jvmti, patch, below);
    }
    bool is_replaced = *below != NULL;
    pthread_mutex_unlock(&replacing);
    return is_replaced;
}
