#include "core/callback/exit_guard.h"

#include "core/access/agent_link.h"
#include "core/access/java.h"
#include "core/callback/boot_class.h"
#include "core/os/os.h"

#include <string.h>

static const unsigned char exit_hook_bytes[] = {
#include "ExitHook.inc"
};

/* Of java.lang.Shutdown's ten slots, the JDK uses the first three. */
enum {
    FIRST_FREE_SLOT = 3,
    LAST_SLOT = 9
};

enum {
    /* Each takes an entry in the C library's list of exit handlers. */
    MOST_EXIT_WATCHES = 256
};

atomic_bool pj_process_is_exiting;

static _Atomic(const pj_exit_state *) watched;
static atomic_int attached_threads;
static atomic_uint exit_watches;

static jclass hook_class(JNIEnv *env) {
    return pj_boot_class(env, "org.prejni.internal.ExitHook", exit_hook_bytes,
                         sizeof exit_hook_bytes);
}

/*
 * An ordinary shutdown hook would run beside the application's, which may still need callbacks.
 * The JDK's own slots run after those. A slot that is taken, or already past, throws.
 */
static void run_after_shutdown_hooks(JNIEnv *env, jobject hook) {
    for (jint slot = LAST_SLOT; slot >= FIRST_FREE_SLOT; slot--) {
        pj_call_static(env, "java/lang/Shutdown", "add", "(IZLjava/lang/Runnable;)V", slot,
                       JNI_TRUE, hook);
        if (!(*env)->ExceptionCheck(env)) {
            return;
        }
        (*env)->ExceptionClear(env);
    }
}

static pj_exit_state *adopt(JNIEnv *env, pj_exit_state *candidate) {
    jclass klass = hook_class(env);
    jmethodID method =
        klass == NULL ? NULL
                      : (*env)->GetStaticMethodID(env, klass, "adopt",
                                                  "(Ljava/nio/ByteBuffer;)Ljava/nio/ByteBuffer;");
    jfieldID hook_field =
        method == NULL ? NULL
                       : (*env)->GetStaticFieldID(env, klass, "hook", "Ljava/lang/Runnable;");
    jobject buffer =
        hook_field == NULL ? NULL : (*env)->NewDirectByteBuffer(env, candidate, sizeof *candidate);
    if (buffer == NULL) {
        return NULL;
    }
    jobject adopted = (*env)->CallStaticObjectMethod(env, klass, method, buffer);
    if ((*env)->ExceptionCheck(env)) {
        return NULL;
    }
    pj_exit_state *state = (*env)->GetDirectBufferAddress(env, adopted);
    jobject hook = (*env)->GetStaticObjectField(env, klass, hook_field);
    if (state == candidate) {
        run_after_shutdown_hooks(env, hook);
    }
    /* Runtime.halt runs no hooks, but the agent sees it. */
    const pj_agent *agent = pj_find_agent();
    if (agent != NULL) {
        agent->run_at_death(env, hook);
    }
    return state;
}

pj_exit_state *pj_exit_guard(JNIEnv *env) {
    pj_exit_state *state = NULL;
    pj_exit_state *candidate = pj_aligned_alloc(_Alignof(pj_exit_state), sizeof *candidate);
    if (candidate != NULL) {
        memset(candidate, 0, sizeof *candidate);
        state = PJ_HAS_BOOT_CLASSES ? adopt(env, candidate) : candidate;
    }
    if (state != candidate) {
        pj_aligned_free(candidate);
    }
    if (state == NULL) {
        pj_throw_no_memory(env);
    }
    return state;
}

void pj_drain_at_exit(JNIEnv *env, void *tail, pj_queue_progress *progress, jlongArray batch) {
    if (!PJ_HAS_BOOT_CLASSES) {
        return;
    }
    jclass klass = hook_class(env);
    jmethodID watch =
        klass == NULL ? NULL
                      : (*env)->GetStaticMethodID(
                            env, klass, "watch", "(Ljava/nio/ByteBuffer;Ljava/nio/ByteBuffer;[J)V");
    jvalue arguments[3] = {[2].l = batch};
    if (watch != NULL &&
        (arguments[0].l = (*env)->NewDirectByteBuffer(env, tail, sizeof(uint64_t))) != NULL &&
        (arguments[1].l = (*env)->NewDirectByteBuffer(env, progress, sizeof *progress)) != NULL) {
        (*env)->CallStaticVoidMethodA(env, klass, watch, arguments);
    } else {
        pj_throw_no_memory(env);
    }
}

void pj_count_attached_threads(int change) {
    atomic_fetch_add(&attached_threads, change);
}

/*
 * Blocks new callbacks; true if the thread is still in the JVM. Unloading runs this too, but never
 * while a thread that this copy attached keeps it mapped.
 */
static bool close_and_find(long thread) {
    atomic_store(&pj_process_is_exiting, true);
    const pj_exit_counter *counters = atomic_load(&watched)->counters;
    for (size_t i = 0; i < PJ_EXIT_COUNTERS; i++) {
        if (atomic_load(&counters[i].inside) != 0 &&
            (thread == PJ_ANY_THREAD || atomic_load(&counters[i].first_thread) == thread)) {
            return atomic_load(&attached_threads) != 0;
        }
    }
    return false;
}

void pj_watch_process_exit(const pj_exit_state *state) {
    if (atomic_load(&exit_watches) < MOST_EXIT_WATCHES) {
        atomic_fetch_add(&exit_watches, 1);
        atomic_store(&watched, state);
        pj_at_process_exit(close_and_find);
    }
}
