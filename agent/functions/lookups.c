#include "lookups.h"

#include "cache/cache.h"
#include "jni_table.h"

enum {
    SERVES = 1,
    OBSERVES = 2
};

/* The table as it was. Written once, before any function here can run. */
static const jniNativeInterface *jni;
static pj_lookup_observer *observe;
/* Stored after all that the cache and the observer set up. */
static atomic_int mode;
static _Atomic(const char *) refusal;

void *pj_lookup_in_vm(JNIEnv *env, const pj_lookup *lookup) {
    return pj_lookup_with(jni, env, lookup);
}

__attribute__((always_inline)) static inline void *cached(JNIEnv *env, pj_lookup lookup) {
    if (lookup.function != PJ_FIND_CLASS) {
        return pj_cache_get_member(env, lookup);
    }
    jweak klass = pj_cache_get_class(env, lookup.name);
    return klass == NULL ? NULL : jni->NewLocalRef(env, klass);
}

static void *ask_and_keep(JNIEnv *env, const pj_lookup *lookup, int now) {
    void *answer = pj_lookup_in_vm(env, lookup);
    if (answer != NULL && (now & SERVES) != 0) {
        pj_cache_keep_answer(env, lookup, answer);
    }
    return answer;
}

void *pj_look_up(JNIEnv *env, const pj_lookup *lookup, bool *was_served) {
    int now = atomic_load(&mode);
    void *answer = (now & SERVES) != 0 ? cached(env, *lookup) : NULL;
    *was_served = answer != NULL;
    return *was_served ? answer : ask_and_keep(env, lookup, now);
}

/* What is not complete is the VM's to refuse, or to complete. */
static inline bool is_complete(pj_lookup lookup) {
    return lookup.name != NULL && lookup.descriptor != NULL &&
           (lookup.function == PJ_FIND_CLASS || lookup.klass != NULL);
}

/* A miss, or any call while look-ups are observed. */
__attribute__((noinline)) static void *look_up_slowly(JNIEnv *env, pj_lookup_function function,
                                                      jclass klass, const char *name,
                                                      const char *descriptor, const void *from) {
    const pj_lookup lookup = {function, klass, name, descriptor};
    int now = is_complete(lookup) ? atomic_load(&mode) : 0;
    return (now & OBSERVES) != 0 ? observe(env, &lookup, from) : ask_and_keep(env, &lookup, now);
}

/* Inlined, so that the return address is that of the JNI function. */
__attribute__((always_inline)) static inline void *look_up(JNIEnv *env, pj_lookup lookup) {
    if (atomic_load_explicit(&mode, memory_order_acquire) == SERVES && is_complete(lookup)) {
        void *answer = cached(env, lookup);
        if (answer != NULL) {
            return answer;
        }
    }
    return look_up_slowly(env, lookup.function, lookup.klass, lookup.name, lookup.descriptor,
                          __builtin_return_address(0));
}

static jfieldID JNICALL get_field(JNIEnv *env, jclass klass, const char *name, const char *type) {
    return look_up(env, (pj_lookup){PJ_GET_FIELD, klass, name, type});
}

static jfieldID JNICALL get_static_field(JNIEnv *env, jclass klass, const char *name,
                                         const char *type) {
    return look_up(env, (pj_lookup){PJ_GET_STATIC_FIELD, klass, name, type});
}

static jmethodID JNICALL get_method(JNIEnv *env, jclass klass, const char *name, const char *type) {
    return look_up(env, (pj_lookup){PJ_GET_METHOD, klass, name, type});
}

static jmethodID JNICALL get_static_method(JNIEnv *env, jclass klass, const char *name,
                                           const char *type) {
    return look_up(env, (pj_lookup){PJ_GET_STATIC_METHOD, klass, name, type});
}

static jclass JNICALL find_class(JNIEnv *env, const char *name) {
    return look_up(env, (pj_lookup){PJ_FIND_CLASS, NULL, name, ""});
}

static void patch(jniNativeInterface *table) {
    table->GetFieldID = get_field;
    table->GetStaticFieldID = get_static_field;
    table->GetMethodID = get_method;
    table->GetStaticMethodID = get_static_method;
    table->FindClass = find_class;
}

bool pj_lookups_install(jvmtiEnv *jvmti) {
    return pj_jni_replace(jvmti, patch, &jni);
}

void pj_lookups_start(jvmtiEnv *jvmti, JNIEnv *env, bool serve) {
    static bool has_started;
    if (!serve) {
        refusal = "the agent has the option cache=off";
        mode &= ~SERVES;
    }
    if (has_started) {
        return;
    }
    has_started = true;
    if (serve && !pj_lookups_install(jvmti)) {
        refusal = "the JNI functions could not be replaced";
    }
    const char *why_not = pj_cache_start(jvmti, env, jni == NULL ? *env : jni);
    if (refusal == NULL) {
        refusal = why_not;
        mode |= why_not == NULL ? SERVES : 0;
    }
}

const char *pj_lookups_refusal(void) {
    return refusal;
}

void pj_lookups_observe(pj_lookup_observer *observer) {
    if ((mode & OBSERVES) == 0) {
        observe = observer;
        mode |= OBSERVES;
    }
}

const jniNativeInterface *pj_lookups_bypass(JNIEnv *env) {
    const jniNativeInterface *top = *env;
    return mode != 0 && top->GetFieldID == get_field && top->GetStaticFieldID == get_static_field &&
                   top->GetMethodID == get_method && top->GetStaticMethodID == get_static_method &&
                   top->FindClass == find_class
               ? jni
               : top;
}
