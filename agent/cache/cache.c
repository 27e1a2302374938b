#include "cache.h"

#include "classes.h"

static jvmtiEnv *jvmti;
static const jniNativeInterface *jni;

const char *pj_cache_start(jvmtiEnv *environment, JNIEnv *env,
                           const jniNativeInterface *functions) {
    jvmti = environment;
    jni = functions;
    const char *refusal = pj_klass_start(jvmti, env, jni);
    pj_classes_start(jvmti, jni);
    if (refusal != NULL) {
        return refusal;
    }
    /* An agent that is called after this one would miss every look-up that is served here. */
    const uintptr_t below[] = {(uintptr_t)jni->GetFieldID, (uintptr_t)jni->GetStaticFieldID,
                               (uintptr_t)jni->GetMethodID, (uintptr_t)jni->GetStaticMethodID,
                               (uintptr_t)jni->FindClass};
    for (size_t i = 0; i < sizeof below / sizeof *below; i++) {
        if (!pj_is_vm_function(below[i])) {
            return "another agent replaced JNI functions first";
        }
    }
    pj_caller_start(env);
    return NULL;
}

/* A caller may, against the rules, look things up with an exception pending. It must stay so. */
void pj_cache_put(JNIEnv *env, jclass klass, pj_key key, void *value) {
    pj_class *cached = jni->ExceptionCheck(env) ? NULL : pj_class_intern(env, klass);
    if (cached != NULL) {
        pj_map_add(&cached->entries, key, value);
    }
}

/* Keeps it under the calling class, if JVMTI agrees on which that is. */
static void put_for_caller(JNIEnv *env, pj_key key, void *value) {
    jmethodID method;
    jlocation location;
    jclass holder;
    if ((*jvmti)->GetFrameLocation(jvmti, NULL, 0, &method, &location) == JVMTI_ERROR_NONE &&
        (*jvmti)->GetMethodDeclaringClass(jvmti, method, &holder) == JVMTI_ERROR_NONE) {
        if (pj_klass_of(env, holder) == key.owner) {
            pj_cache_put(env, holder, key, value);
        }
        jni->DeleteLocalRef(env, holder);
    }
}

static void keep_class(JNIEnv *env, const char *name, jclass found) {
    pj_caller caller = pj_caller_of(env);
    pj_key key = pj_class_key(caller, name);
    bool has_method = caller > PJ_CALLER_NONE;
    if (caller == PJ_CALLER_UNKNOWN || (has_method && pj_klass_is_boot(key.owner)) ||
        !pj_klass_bottom_is_initialised(pj_klass_of(env, found)) || jni->ExceptionCheck(env)) {
        return;
    }
    pj_class *answer = pj_class_intern(env, found);
    if (answer != NULL && has_method) {
        put_for_caller(env, key, answer->entries.klass);
    } else if (answer != NULL) {
        pj_map_add(&answer->entries, key, answer->entries.klass);
    }
}

void pj_cache_keep_answer(JNIEnv *env, const pj_lookup *lookup, void *answer) {
    if (lookup->function == PJ_FIND_CLASS) {
        keep_class(env, lookup->name, answer);
        return;
    }
    pj_klass klass = pj_klass_of(env, lookup->klass);
    if (klass != 0 && !pj_klass_is_array(klass)) {
        pj_cache_put(env, lookup->klass,
                     (pj_key){klass, lookup->name, lookup->descriptor, (uint8_t)lookup->function},
                     answer);
    }
}
