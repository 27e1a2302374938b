#include "cache.h"

#include <classfile_constants.h>

enum {
    /* Readers may still hold a weak reference after its class is gone, so none is ever deleted. */
    MOST_GUARDS = 1 << 20
};

static jvmtiEnv *jvmti;
static const jniNativeInterface *jni;
static atomic_size_t guards;

const char *pj_cache_start(jvmtiEnv *environment, JNIEnv *env,
                           const jniNativeInterface *functions) {
    jvmti = environment;
    jni = functions;
    const char *refusal = pj_klass_start(jvmti, env, jni);
    if (refusal != NULL) {
        return refusal;
    }
    /* An agent that is called after this one would miss every look-up that is served here. */
    const uintptr_t below[] = {(uintptr_t)jni->GetFieldID, (uintptr_t)jni->GetStaticFieldID,
                               (uintptr_t)jni->GetMethodID, (uintptr_t)jni->GetStaticMethodID,
                               (uintptr_t)jni->FindClass};
    for (size_t i = 0; i < sizeof below / sizeof *below; i++) {
        if (!pj_is_vm_function(jvmti, below[i])) {
            return "another agent replaced JNI functions first";
        }
    }
    pj_caller_start(env, jni);
    return NULL;
}

/* The weak reference that guards a class's entries, or NULL. No exception may be pending. */
static jweak guard_of(JNIEnv *env, jclass klass) {
    pj_key key = {pj_klass_of(env, klass), "", NULL, PJ_KEY_CLASS};
    jweak guard = pj_table_get(env, key);
    if (guard != NULL || guards >= MOST_GUARDS || !pj_table_make_room(env, key)) {
        return guard;
    }
    guard = jni->NewWeakGlobalRef(env, klass);
    if (guard == NULL) {
        jni->ExceptionClear(env);
    } else if (pj_table_put(key, guard, guard)) {
        guards++;
    } else {
        jni->DeleteWeakGlobalRef(env, guard);
        guard = NULL;
    }
    return guard;
}

/* A caller may, against the rules, look things up with an exception pending. It must stay so. */
static bool may_put(JNIEnv *env, pj_key key) {
    return pj_table_get(env, key) == NULL && pj_table_make_room(env, key) &&
           !jni->ExceptionCheck(env);
}

void pj_cache_put(JNIEnv *env, jclass klass, pj_key key, void *value) {
    jweak guard = may_put(env, key) ? guard_of(env, klass) : NULL;
    if (guard != NULL) {
        pj_table_put(key, value, guard);
    }
}

/* The guard of the calling class, if JVMTI agrees on which that is; otherwise NULL. */
static jweak guard_of_caller(JNIEnv *env, pj_klass expected) {
    jmethodID method;
    jlocation location;
    jclass holder;
    if ((*jvmti)->GetFrameLocation(jvmti, NULL, 0, &method, &location) != JVMTI_ERROR_NONE ||
        (*jvmti)->GetMethodDeclaringClass(jvmti, method, &holder) != JVMTI_ERROR_NONE) {
        return NULL;
    }
    jweak guard = pj_klass_of(env, holder) == expected ? guard_of(env, holder) : NULL;
    jni->DeleteLocalRef(env, holder);
    return guard;
}

static void learn_class(JNIEnv *env, const char *name, jclass found) {
    pj_caller caller = pj_caller_of(env);
    pj_key key = pj_class_key(caller, name);
    bool has_method = caller > PJ_CALLER_NONE;
    if (caller == PJ_CALLER_UNKNOWN || (has_method && pj_klass_is_boot(key.owner)) ||
        !pj_klass_is_ready(pj_klass_of(env, found)) || !may_put(env, key)) {
        return;
    }
    jweak guard = has_method ? guard_of_caller(env, key.owner) : NULL;
    jweak answer = has_method && guard == NULL ? NULL : guard_of(env, found);
    if (answer != NULL) {
        pj_table_put(key, answer, guard);
    }
}

void pj_cache_learn(JNIEnv *env, const pj_lookup *lookup, void *answer) {
    if (lookup->function == PJ_FIND_CLASS) {
        learn_class(env, lookup->name, answer);
        return;
    }
    pj_klass klass = pj_klass_of(env, lookup->klass);
    if (klass != 0 && !pj_klass_is_array(klass)) {
        pj_cache_put(env, lookup->klass,
                     (pj_key){klass, lookup->name, lookup->descriptor, (uint8_t)lookup->function},
                     answer);
    }
}

/* If JVMTI shows all of a class's methods, none has a twin. */
static bool shows_all_methods(JNIEnv *env, jclass holder, pj_klass klass) {
    static char yes;
    static char no;
    pj_key key = {klass, "", NULL, PJ_KEY_METHODS_SHOWN};
    char *verdict = pj_table_get(env, key);
    if (verdict == NULL) {
        jint count = -1;
        jmethodID *methods = NULL;
        (*jvmti)->GetClassMethods(jvmti, holder, &count, &methods);
        (*jvmti)->Deallocate(jvmti, (unsigned char *)methods);
        verdict = count == pj_klass_method_count(klass) ? &yes : &no;
        pj_cache_put(env, holder, key, verdict);
    }
    return verdict == &yes;
}

/* JNI looks in the class itself first, so a member that it declares is JNI's answer. */
void pj_cache_prepare(JNIEnv *env, const pj_declared *member) {
    pj_lookup_function function =
        pj_member_function(member->descriptor, (member->modifiers & JVM_ACC_STATIC) != 0);
    pj_key key = {pj_klass_of(env, member->holder), member->name, member->descriptor,
                  (uint8_t)function};
    if (pj_table_make_room(env, key) && (!pj_may_have_twin(member->descriptor, member->modifiers) ||
                                         shows_all_methods(env, member->holder, key.owner))) {
        pj_cache_put(env, member->holder, key, member->id);
    }
}
