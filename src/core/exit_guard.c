#include "core/exit_guard.h"

#include "core/agent_link.h"
#include "core/java.h"

#include <stdlib.h>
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

static jclass define_guard(JNIEnv *env) {
    jclass klass =
        (*env)->DefineClass(env, GUARD, NULL, (const jbyte *)guard_class, sizeof guard_class);
    if (klass != NULL) {
        return klass;
    }
    /* Another copy of the library was first. */
    (*env)->ExceptionClear(env);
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
    pj_exit_state *candidate = aligned_alloc(_Alignof(pj_exit_state), sizeof *candidate);
    if (candidate != NULL && (*env)->PushLocalFrame(env, 16) == JNI_OK) {
        memset(candidate, 0, sizeof *candidate);
        state = adopt(env, candidate);
        (*env)->PopLocalFrame(env, NULL);
    }
    if (state != candidate) {
        free(candidate);
    }
    if (state == NULL) {
        pj_throw_no_memory(env);
    }
    return state;
}
