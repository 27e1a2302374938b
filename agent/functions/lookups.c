#include "lookups.h"

#include "cache/cache.h"
#include "jni_table.h"
#include "report/lookup_stats.h"
#include "support/ask_jni.h"

#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum {
    SERVES = 1,
    OBSERVES = 2
};

enum {
    TIMED_CALLS = 8
};

/* The table as it was. Written once, before any hook can run. */
static const jniNativeInterface *jni;
/* Stored after all that the cache and the census set up. */
static atomic_int mode;

/* Held across calls into the VM, but only by threads that load the agent. */
static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
static bool has_examined;
static const char *obstacle;
static _Atomic(const char *) refusal;

static void *ask_vm(JNIEnv *env, const pj_lookup *lookup) {
    switch (lookup->function) {
    case PJ_GET_FIELD:
        return jni->GetFieldID(env, lookup->klass, lookup->name, lookup->descriptor);
    case PJ_GET_STATIC_FIELD:
        return jni->GetStaticFieldID(env, lookup->klass, lookup->name, lookup->descriptor);
    case PJ_GET_METHOD:
        return jni->GetMethodID(env, lookup->klass, lookup->name, lookup->descriptor);
    case PJ_GET_STATIC_METHOD:
        return jni->GetStaticMethodID(env, lookup->klass, lookup->name, lookup->descriptor);
    default:
        return jni->FindClass(env, lookup->name);
    }
}

__attribute__((always_inline)) static inline void *cached(JNIEnv *env, pj_lookup lookup) {
    if (lookup.function != PJ_FIND_CLASS) {
        return pj_cache_get_member(env, lookup);
    }
    jweak klass = pj_cache_get_class(env, lookup.name);
    return klass == NULL ? NULL : jni->NewLocalRef(env, klass);
}

static void *ask_cache(JNIEnv *env, const pj_lookup *lookup) {
    return cached(env, *lookup);
}

/* What is not complete is the VM's to refuse, or to complete. */
static inline bool is_complete(pj_lookup lookup) {
    return lookup.name != NULL && lookup.descriptor != NULL &&
           (lookup.function == PJ_FIND_CLASS || lookup.klass != NULL);
}

/* Only for a look-up that was served: repeating it has no effect. 0 if memory ran out. */
static unsigned nanoseconds_of(void *ask(JNIEnv *, const pj_lookup *), JNIEnv *env,
                               const pj_lookup *lookup) {
    void *answers[TIMED_CALLS];
    size_t count = 0;
    struct timespec start;
    struct timespec end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    while (count < TIMED_CALLS && (answers[count] = ask(env, lookup)) != NULL) {
        count++;
    }
    clock_gettime(CLOCK_MONOTONIC, &end);
    for (size_t i = 0; lookup->function == PJ_FIND_CLASS && i < count; i++) {
        jni->DeleteLocalRef(env, answers[i]);
    }
    if (count < TIMED_CALLS) {
        /* The application's own look-up succeeded. */
        jni->ExceptionClear(env);
        return 0;
    }
    return (unsigned)(((end.tv_sec - start.tv_sec) * 1000000000 + end.tv_nsec - start.tv_nsec) /
                      TIMED_CALLS);
}

/* A miss, or any call while look-ups are observed. */
__attribute__((noinline)) static void *look_up_slowly(JNIEnv *env, pj_lookup_function function,
                                                      jclass klass, const char *name,
                                                      const char *descriptor, const void *from) {
    const pj_lookup lookup = {function, klass, name, descriptor};
    int now = is_complete(lookup) ? atomic_load(&mode) : 0;
    void *answer = now == (SERVES | OBSERVES) ? ask_cache(env, &lookup) : NULL;
    bool was_served = answer != NULL;
    if (!was_served) {
        answer = ask_vm(env, &lookup);
        if (answer != NULL && (now & SERVES) != 0) {
            pj_cache_learn(env, &lookup, answer);
        }
    }
    if ((now & OBSERVES) != 0) {
        pj_tally *tally = pj_census_tally(env, &lookup, answer, from);
        if (pj_tally_count(tally, answer != NULL, was_served) && !jni->ExceptionCheck(env)) {
            pj_tally_time(tally, nanoseconds_of(ask_vm, env, &lookup),
                          nanoseconds_of(ask_cache, env, &lookup));
        }
    }
    return answer;
}

/* Inlined, so that the return address is that of the hook. */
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

static jint JNICALL throw_new(JNIEnv *env, jclass klass, const char *message) {
    jint status = jni->ThrowNew(env, klass, message);
    if (status == JNI_OK && (atomic_load(&mode) & OBSERVES) != 0) {
        pj_census_throw(env, klass, message != NULL, __builtin_return_address(0));
    }
    return status;
}

static void patch(jniNativeInterface *table) {
    table->GetFieldID = get_field;
    table->GetStaticFieldID = get_static_field;
    table->GetMethodID = get_method;
    table->GetStaticMethodID = get_static_method;
    table->FindClass = find_class;
    table->ThrowNew = throw_new;
}

void pj_lookups_install(jvmtiEnv *jvmti) {
    pj_jni_replace(jvmti, patch, &jni);
}

void pj_lookups_start(jvmtiEnv *jvmti, JNIEnv *env, bool serve, bool observe) {
    pthread_mutex_lock(&starting);
    if (!serve) {
        refusal = "the agent has the option cache=off";
    }
    if (refusal == NULL || observe) {
        pj_lookups_install(jvmti);
    }
    if (jni != NULL && !has_examined) {
        has_examined = true;
        obstacle = pj_cache_start(jvmti, env, jni);
    }
    if (refusal == NULL) {
        refusal = jni == NULL ? "the JNI functions could not be replaced" : obstacle;
    }
    if (observe && jni == NULL) {
        fputs("prejni: warning: JVMTI did not replace the JNI functions; no look-up is seen\n",
              stderr);
    }
    int observes = atomic_load(&mode) & OBSERVES;
    if (observe && observes == 0 && jni != NULL) {
        pj_census_start(jvmti, jni, obstacle == NULL);
        observes = OBSERVES;
    }
    atomic_store(&mode, (refusal == NULL ? SERVES : 0) | observes);
    pthread_mutex_unlock(&starting);
}

const char *pj_lookups_refusal(void) {
    return refusal;
}

void *pj_lookups_ask_once(JNIEnv *env, const pj_request *request) {
    /* Another agent that has put its functions above these must see the call. */
    if (atomic_load(&mode) == 0 || (*env)->GetFieldID != get_field ||
        (*env)->GetStaticFieldID != get_static_field || (*env)->GetMethodID != get_method ||
        (*env)->GetStaticMethodID != get_static_method) {
        return pj_ask_jni(env, request);
    }
    pj_lookup_function function =
        pj_member_function(request->descriptor, (request->handle & PREJNI_STATIC_BIT) != 0);
    return ask_vm(env, &(pj_lookup){function, request->klass, request->name, request->descriptor});
}

bool pj_lookups_find_once(JNIEnv *env, const char *name, jclass *klass) {
    if (atomic_load(&mode) != SERVES || (*env)->FindClass != find_class) {
        return false;
    }
    *klass = jni->FindClass(env, name);
    return true;
}

void pj_lookups_prepare(JNIEnv *env, const pj_declared *member) {
    if ((atomic_load(&mode) & SERVES) != 0) {
        pj_cache_prepare(env, member);
    }
}
