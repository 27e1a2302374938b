/* The agent's entry points and its life in the VM. */
#include "binding.h"
#include "functions/lookups.h"
#include "hotspot/boxes.h"
#include "hotspot/current_thread.h"
#include "hotspot/heap_gate.h"
#include "hotspot/hotspot.h"
#include "hotspot/loaded_class.h"
#include "outputs.h"
#include "preload/preload.h"
#include "preload/search.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
    LOCAL_REFERENCES = 16
};

/* Written while the agent starts, before `running` is set. */
static JavaVM *vm;
static jvmtiEnv *jvmti;
/* Every -agentpath adds to it, until it is applied. */
static pj_load at_launch;
static atomic_bool launch_is_pending;

static atomic_bool running;
/* A global reference to a Runnable, kept for good. */
static _Atomic(jobject) last_task;

static jclass find_loaded_class(JNIEnv *env, const char *name, jobject *loader) {
    return pj_find_loaded_class(env, jvmti, pj_lookups_bypass(env), name, loader);
}

static bool describe_class(JNIEnv *env, jclass klass, bool *is_initialised, jobject *loader) {
    return pj_describe_class(jvmti, env, klass, is_initialised, loader);
}

static bool resolve(JNIEnv *env, pj_request *request) {
    return pj_resolve_member(jvmti, env, request);
}

static void describe_member(JNIEnv *env, pj_request *request) {
    pj_describe_member(jvmti, env, request);
}

static const char *refusal(JNIEnv *env) {
    (void)env;
    return pj_hotspot_refusal();
}

static bool unbox(JNIEnv *env, jobjectArray array, jsize start, jsize count, const pj_box *boxes,
                  pj_unboxed *out) {
    return pj_hotspot_refusal() == NULL && pj_unbox(env, array, start, count, boxes, out);
}

static bool describe_thread(JNIEnv *env, pj_attachment *attachment) {
    return pj_hotspot_refusal() == NULL && pj_describe_thread(env, attachment);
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
        .uncached_jni = pj_lookups_bypass,
        .find_loaded_class = find_loaded_class,
        .describe_class = describe_class,
        .resolve = resolve,
        .describe_member = describe_member,
        .gate = &pj_accessor_gate,
        .enter_heap = pj_hotspot_enter_heap,
        .why_not_direct = refusal,
        .unbox = unbox,
        .describe_thread = describe_thread,
        .run_at_death = run_at_death,
    };
    return version == PJ_AGENT_VERSION && atomic_load(&running) ? &interface : NULL;
}

static bool enable(jvmtiEvent event) {
    return (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, event, NULL) == JVMTI_ERROR_NONE;
}

static void JNICALL on_start(jvmtiEnv *environment, JNIEnv *env) {
    (void)env;
    if (!at_launch.options.cache_off || pj_options_observe(&at_launch.options)) {
        pj_lookups_install(environment);
    }
}

/* In VMInit, or sooner if the premain of an earlier -javaagent loads the agent again. */
static void apply_launch_options(JNIEnv *env) {
    if (atomic_exchange(&launch_is_pending, false)) {
        pj_load_apply(jvmti, env, &at_launch);
    }
}

static void JNICALL on_init(jvmtiEnv *environment, JNIEnv *env, jthread thread) {
    (void)environment;
    (void)thread;
    apply_launch_options(env);
}

static void JNICALL on_dump(jvmtiEnv *environment) {
    (void)environment;
    JNIEnv *env;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) {
        return;
    }
    /* The VM gives this event no frame of its own, and the thread lives on. */
    if ((*env)->PushLocalFrame(env, LOCAL_REFERENCES) != JNI_OK) {
        (*env)->ExceptionClear(env);
        return;
    }
    pj_outputs_write(env, refusal(env), false);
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

/* The fence comes back first: with JDK-8355631, collections are no longer announced in here. */
static void JNICALL on_death(jvmtiEnv *environment, JNIEnv *env) {
    (void)environment;
    pj_hotspot_stop();
    run_last_task(env);
    pj_outputs_write(env, refusal(env), true);
}

static bool join_vm(JavaVM *java_vm) {
    vm = java_vm;
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) {
        return false;
    }
    jvmtiEventCallbacks callbacks = {
        .VMStart = on_start,
        .VMInit = on_init,
        .VMDeath = on_death,
        .ClassPrepare = pj_preload_on_prepare,
        .DataDumpRequest = on_dump,
    };
    pj_hotspot_start(jvmti, &callbacks);
    /* Direct access is unsound without VMDeath, so the agent runs only once it is promised. */
    if ((*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) != JVMTI_ERROR_NONE ||
        (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL) !=
            JVMTI_ERROR_NONE) {
        return false;
    }
    return true;
}

/* Does nothing the second time. Returns false if the VM has no JVMTI. */
static bool start(JavaVM *java_vm) {
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;

    pthread_mutex_lock(&starting);
    if (!running) {
        running = join_vm(java_vm);
    }
    pthread_mutex_unlock(&starting);
    return running;
}

static void complain(const char *cause) {
    fprintf(stderr, "prejni: %s\n", cause == NULL ? "out of memory" : cause);
}

/* Returning an error would end the process too, with the VM's own vaguer lines after this one. */
static _Noreturn void stop_start(const char *cause) {
    complain(cause);
    exit(EXIT_FAILURE);
}

typedef jint JNICALL agent_entry(JavaVM *, char *, void *);

/*
 * A symbol of the copy of the agent that was loaded first, or NULL if that is this one. Libraries
 * find only that copy, whether or not its own load succeeded, so a later one hands it all work.
 */
static void *in_first_copy(const char *symbol) {
    void *first = dlopen(PJ_AGENT_SONAME, RTLD_LAZY | RTLD_NOLOAD);
    if (first == NULL) {
        return NULL;
    }
    void *found = dlsym(first, symbol);
    Dl_info theirs;
    Dl_info ours;
    bool is_other = found != NULL && dladdr(found, &theirs) != 0 && dladdr(&vm, &ours) != 0 &&
                    theirs.dli_fbase != ours.dli_fbase;
    dlclose(first);
    return is_other ? found : NULL;
}

/* Called once for each -agentpath, on one thread; their options add up. */
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *java_vm, char *text, void *reserved) {
    void *other = in_first_copy("Agent_OnLoad");
    if (other != NULL) {
        return ((agent_entry *)other)(java_vm, text, reserved);
    }
    pj_text error = {0};
    if (!pj_options_parse(&at_launch.options, text, &error)) {
        stop_start(pj_text_string(&error));
    }
    if (at_launch.options.help) {
        pj_options_print_help(stdout);
        exit(EXIT_SUCCESS);
    }
    if (at_launch.options.direct_off) {
        pj_hotspot_close();
    }
    if (!start(java_vm) || !enable(JVMTI_EVENT_VM_START) || !enable(JVMTI_EVENT_VM_INIT)) {
        stop_start("this JVM offers no JVMTI, or refuses it; start it without the agent");
    }
    if (!at_launch.options.scan_off) {
        pj_search_begin(jvmti);
    }
    launch_is_pending = true;
    return JNI_OK;
}

/* Whether the options are sound and, unless the JVM is still starting, cannot end it. */
static bool parse_late(pj_options *options, const char *text, bool is_at_launch) {
    pj_text error = {0};
    bool is_sound = pj_options_parse(options, text, &error);
    if (!is_sound) {
        complain(pj_text_string(&error));
    } else if (options->strict && !is_at_launch) {
        complain("strict could end this JVM; give it only with -agentpath or -javaagent, or use "
                 "report");
        is_sound = false;
    }
    pj_text_free(&error);
    return is_sound;
}

/* org.prejni.agent.Agent has the same numbers. */
typedef enum {
    STARTED,
    PRINTED_HELP,
    REFUSED
} load_result;

/* Into a JVM that runs Java already. A load that does not start the agent changes nothing. */
static load_result load_late(JavaVM *java_vm, const char *text, bool is_at_launch) {
    JNIEnv *env;
    pj_load *load = calloc(1, sizeof *load);
    if (load == NULL) {
        complain(NULL);
        return REFUSED;
    }
    load_result result = STARTED;
    if (!parse_late(&load->options, text, is_at_launch)) {
        result = REFUSED;
    } else if (load->options.help) {
        pj_options_print_help(stdout);
        fflush(stdout);
        result = PRINTED_HELP;
    } else if ((*java_vm)->GetEnv(java_vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK ||
               !start(java_vm)) {
        complain("this JVM offers no JVMTI, or refuses it");
        result = REFUSED;
    }
    if (result != STARTED) {
        pj_options_free(&load->options);
        free(load);
        return result;
    }
    if (load->options.direct_off) {
        /* Handles that are direct already take the JNI path once the gate is shut. */
        pj_hotspot_close();
    }
    apply_launch_options(env);
    pj_load_apply(jvmti, env, load);
    return STARTED;
}

/* jcmd PID JVMTI.agent_load, which prints the result. */
JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *java_vm, char *text, void *reserved) {
    void *other = in_first_copy("Agent_OnAttach");
    if (other != NULL) {
        return ((agent_entry *)other)(java_vm, text, reserved);
    }
    return load_late(java_vm, text, false) == REFUSED ? JNI_ERR : JNI_OK;
}

/* Agent.start. The options end with a zero byte. */
static jint JNICALL start_from_jar(JNIEnv *env, jclass klass, jbyteArray options,
                                   jboolean is_at_launch) {
    (void)klass;
    JavaVM *java_vm;
    jsize size = (*env)->GetArrayLength(env, options);
    char *text = malloc((size_t)size);
    load_result result = REFUSED;
    if (text == NULL || (*env)->GetJavaVM(env, &java_vm) != JNI_OK) {
        complain(NULL);
    } else {
        (*env)->GetByteArrayRegion(env, options, 0, size, (jbyte *)text);
        result = load_late(java_vm, text, is_at_launch);
    }
    free(text);
    return (jint)result;
}

/* Registers Agent.start if the jar is there. True if it is the jar that loads the library. */
static bool serve_jar(JavaVM *java_vm) {
    static const JNINativeMethod method = {"start", "([BZ)I", (void *)start_from_jar};
    JNIEnv *env;
    if ((*java_vm)->GetEnv(java_vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) {
        return false;
    }
    jclass agent = (*env)->FindClass(env, "org/prejni/agent/Agent");
    jfieldID flag = agent == NULL ? NULL : (*env)->GetStaticFieldID(env, agent, "isLoading", "Z");
    bool is_loading = flag != NULL && (*env)->RegisterNatives(env, agent, &method, 1) == JNI_OK &&
                      (*env)->GetStaticBooleanField(env, agent, flag);
    (*env)->ExceptionClear(env);
    return is_loading;
}

/* System.load starts the agent with its default options, unless the jar is about to give some. */
JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *java_vm, void *reserved) {
    void *other = in_first_copy("JNI_OnLoad");
    if (other != NULL) {
        return ((jint(JNICALL *)(JavaVM *, void *))other)(java_vm, reserved);
    }
    return serve_jar(java_vm) || running || load_late(java_vm, NULL, false) == STARTED
               ? JNI_VERSION_1_8
               : JNI_ERR;
}
