/* The agent's entry points and its life in the VM. */
#include "ahead.h"
#include "handles.h"
#include "hotspot/hotspot.h"
#include "report.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    DUMP_REFERENCES = 16
};

/* Written while the agent starts, before `running` is set; the options only before VMInit. */
static JavaVM *vm;
static jvmtiEnv *jvmti;
static pj_options options;

static atomic_flag started = ATOMIC_FLAG_INIT;
static atomic_bool running;
/* A global reference to a Runnable, kept for good. */
static _Atomic(jobject) last_task;

/* These ask the options too: a second -agentpath may say direct=off after the first has started. */

static bool resolve(JNIEnv *env, pj_request *request) {
    return pj_resolve_request(jvmti, env, request, !options.direct_off);
}

static const char *refusal(JNIEnv *env) {
    return options.direct_off ? "the agent has the option direct=off" : pj_hotspot_refusal(env);
}

static bool unbox(JNIEnv *env, jobjectArray array, jsize start, jsize count, pj_unboxed *out) {
    return !options.direct_off && pj_hotspot_unbox(env, array, start, count, out);
}

static void run_at_death(JNIEnv *env, jobject runnable) {
    jobject task = (*env)->NewGlobalRef(env, runnable);
    jobject none = NULL;
    if (task != NULL && !atomic_compare_exchange_strong(&last_task, &none, task)) {
        (*env)->DeleteGlobalRef(env, task);
    }
}

JNIEXPORT pj_agent_entry prejni_agent_interface;

const pj_agent *prejni_agent_interface(uint32_t version) {
    static const pj_agent interface = {
        .resolve = resolve,
        .gate_offset = pj_hotspot_gate_offset,
        .join_gate = pj_hotspot_join_gate,
        .refusal = refusal,
        .unbox = unbox,
        .run_at_death = run_at_death,
    };
    return version >= 1 && version <= PJ_AGENT_VERSION && atomic_load(&running) ? &interface : NULL;
}

static void enable(jvmtiEvent event) {
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL);
}

static void JNICALL on_init(jvmtiEnv *environment, JNIEnv *env, jthread thread) {
    (void)thread;
    pj_ahead_start(environment, env, &options.manifest, options.strict);
    if (options.report) {
        enable(JVMTI_EVENT_DATA_DUMP_REQUEST);
    }
}

static void JNICALL on_dump(jvmtiEnv *environment) {
    (void)environment;
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) {
        return;
    }
    /* The VM gives this event no frame of its own, and the thread lives on. */
    if ((*env)->PushLocalFrame(env, DUMP_REFERENCES) != JNI_OK) {
        (*env)->ExceptionClear(env);
        return;
    }
    pj_report_write(env, &options, refusal(env));
    (*env)->PopLocalFrame(env, NULL);
}

static void run_last_task(JNIEnv *env) {
    jobject task = atomic_load(&last_task);
    if (task == NULL) {
        return;
    }
    jmethodID run = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, task), "run", "()V");
    if (run != NULL) {
        (*env)->CallVoidMethod(env, task, run);
    }
    if ((*env)->ExceptionCheck(env)) {
        (*env)->ExceptionDescribe(env);
    }
}

/* Collections are announced until this returns, so the gate may close last. */
static void JNICALL on_death(jvmtiEnv *environment, JNIEnv *env) {
    (void)environment;
    run_last_task(env);
    if (options.report) {
        pj_report_write(env, &options, refusal(env));
    }
    pj_hotspot_stop();
}

/* Does nothing the second time. Returns false if the VM has no JVMTI. */
static bool start(JavaVM *java_vm) {
    if (atomic_flag_test_and_set(&started)) {
        return true;
    }
    vm = java_vm;
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) {
        return false;
    }
    jvmtiEventCallbacks callbacks = {
        .VMInit = on_init,
        .VMDeath = on_death,
        .ClassPrepare = pj_ahead_on_prepare,
        .DataDumpRequest = on_dump,
    };
    pj_registry_start(jvmti);
    pj_hotspot_start(jvmti, !options.direct_off, &callbacks);
    /* Direct access is unsound without VMDeath, so the agent runs only once it is promised. */
    if ((*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) != JVMTI_ERROR_NONE ||
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL) !=
            JVMTI_ERROR_NONE) {
        return false;
    }
    enable(JVMTI_EVENT_VM_INIT);
    atomic_store(&running, true);
    return true;
}

/* Returning an error would end the process too, with the VM's own vaguer lines after this one. */
static _Noreturn void stop_start(const char *cause) {
    fprintf(stderr, "prejni: %s\n", cause == NULL ? "out of memory" : cause);
    exit(EXIT_FAILURE);
}

/* Called once for each -agentpath, on one thread; their options add up. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *java_vm, char *text, void *reserved) {
    (void)reserved;
    pj_text error = {0};
    if (!pj_options_parse(&options, text, &error)) {
        stop_start(pj_text_string(&error));
    }
    if (options.help) {
        pj_options_print_help(stdout);
        exit(EXIT_SUCCESS);
    }
    if (!start(java_vm)) {
        stop_start("this JVM offers no JVMTI; start it without the agent");
    }
    return JNI_OK;
}

/* Libraries find only the copy that was loaded first, so a later one has no work. */
static bool an_agent_runs(void) {
    void *first = dlopen(PJ_AGENT_SONAME, RTLD_LAZY | RTLD_NOLOAD);
    if (first == NULL) {
        return false;
    }
    pj_agent_entry *entry = (pj_agent_entry *)dlsym(first, PJ_AGENT_ENTRY);
    bool runs = entry != NULL && entry(1) != NULL;
    dlclose(first);
    return runs;
}

/* System.load starts the agent with its default options. */
JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *java_vm, void *reserved) {
    (void)reserved;
    return an_agent_runs() || start(java_vm) ? JNI_VERSION_1_8 : JNI_ERR;
}
