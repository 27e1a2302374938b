#include "core/callback/exit_guard.h"

#include "core/access/agent_link.h"
#include "core/access/java.h"
#include "core/os/os.h"

#include <string.h>

#define GUARD "org/prejni/internal/ExitGuard"

/* ExitGuard.java, compiled by the build. */
static const unsigned char guard_class[] = {
#include "exit_guard_class.inc"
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
static atomic_int foreign_threads;
static atomic_uint exit_watches;

static jclass define_guard(JNIEnv *env) {
    jclass klass =
        (*env)->DefineClass(env, GUARD, NULL, (const jbyte *)guard_class, sizeof guard_class);
    /* A LinkageError means that another copy of the library was first. */
    if (klass != NULL || !pj_clear_exception_if(env, PJ_LINKAGE_ERROR, NULL)) {
        return klass;
    }
    jstring name = (*env)->NewStringUTF(env, "org.prejni.internal.ExitGuard");
    return pj_call_static(env, "java/lang/Class", "forName",
                          "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;", name,
                          JNI_TRUE, NULL);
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
    jclass klass = define_guard(env);
    jmethodID method =
        klass == NULL ? NULL
                      : (*env)->GetStaticMethodID(env, klass, "adopt",
                                                  "(Ljava/nio/ByteBuffer;)Ljava/nio/ByteBuffer;");
    jfieldID hook_field =
        method == NULL ? NULL : (*env)->GetStaticFieldID(env, klass, "hook", "L" GUARD ";");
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
    if (candidate != NULL && (*env)->PushLocalFrame(env, 16) == JNI_OK) {
        memset(candidate, 0, sizeof *candidate);
        state = adopt(env, candidate);
        (*env)->PopLocalFrame(env, NULL);
    }
    if (state != candidate) {
        pj_aligned_free(candidate);
    }
    if (state == NULL) {
        pj_throw_no_memory(env);
    }
    return state;
}

void pj_note_foreign_thread(int change) {
    atomic_fetch_add(&foreign_threads, change);
}

/*
 * Closes the door, and says whether a thread is behind it. Nothing brings one back from a dead VM,
 * so a handler that joins it would wait for ever. Unloading runs this too, but never while a
 * foreign thread keeps the library mapped.
 */
static bool is_thread_caught(void) {
    atomic_store(&pj_process_is_exiting, true);
    const pj_exit_state *state = atomic_load(&watched);
    for (size_t i = 0; i < PJ_EXIT_COUNTERS; i++) {
        if (atomic_load(&state->counters[i].inside) != 0) {
            return atomic_load(&foreign_threads) != 0;
        }
    }
    return false;
}

void pj_watch_process_exit(const pj_exit_state *state) {
    if (atomic_load(&exit_watches) < MOST_EXIT_WATCHES) {
        atomic_fetch_add(&exit_watches, 1);
        atomic_store(&watched, state);
        pj_at_process_exit(is_thread_caught);
    }
}
