/*
 * No lock is held here. Threads that race each make JNI's look-up, which waits for the initialiser
 * as the JVM sees fit, and each stores the same results.
 */
#include "core/access/first_use.h"

#include "core/access/agent_link.h"
#include "core/access/java.h"
#include "core/access/rows.h"
#include "core/access/unsafe.h"

#include <prejni/members.h>

#include <stdlib.h>
#include <string.h>

struct prejni_deferred_ {
    JavaVM *vm;
    uint32_t kind;
    bool is_static;
    /* When the table was bound. */
    bool was_initialised;
    const char *descriptor;
    /* The descriptor follows it. */
    char name[];
};

bool pj_defer(JNIEnv *env, uint64_t bits, uint32_t kind, const pj_request *request,
              bool is_initialised) {
    size_t name_size = strlen(request->name) + 1;
    size_t descriptor_size = strlen(request->descriptor) + 1;
    struct prejni_deferred_ *deferred = malloc(sizeof *deferred + name_size + descriptor_size);
    if (deferred == NULL) {
        pj_throw_no_memory(env);
        return false;
    }
    (*env)->GetJavaVM(env, &deferred->vm);
    deferred->kind = kind;
    deferred->is_static = request->is_static;
    deferred->was_initialised = is_initialised;
    memcpy(deferred->name, request->name, name_size);
    deferred->descriptor = memcpy(deferred->name + name_size, request->descriptor, descriptor_size);
    prejni_row_of_(bits)->deferred = deferred;
    return true;
}

#define READ_CASE(name, type, Name, TYPE, member)                                                  \
    case PREJNI_TYPE_##TYPE:                                                                       \
        value.member = (*env)->GetStatic##Name##Field(env, klass, id);                             \
        break;

/* `j` has all of the result's bytes. */
static jvalue read_static(JNIEnv *env, jclass klass, jfieldID id, uint64_t bits) {
    jvalue value;
    memset(&value, 0, sizeof value);
    switch (prejni_type_(bits)) {
        PREJNI_PRIMITIVES(READ_CASE)
    default:
        break;
    }
    return value;
}

/*
 * A final field that is not 0 has been assigned. A 0 counts only if read after the end of the
 * declaring class's initialiser, and JNI does not run an interface's.
 */
static bool cache_constant(JNIEnv *env, jclass klass, jfieldID id, uint64_t bits) {
    if (read_static(env, klass, id, bits).j == 0 && !pj_unsafe_is_assigned(env, klass, id)) {
        return false;
    }
    uint64_t bytes = (uint64_t)read_static(env, klass, id, bits).j;
    __atomic_store_n(&prejni_row_of_(bits)->extra.value, bytes, __ATOMIC_RELAXED);
    return true;
}

/*
 * A look-up returns at once to the thread that runs the initialiser. As in Java, other threads must
 * still wait for a static member, and fail if the initialiser does, so its ID is not stored yet.
 */
static bool is_for_all_threads(JNIEnv *env, jclass klass, const struct prejni_deferred_ *deferred) {
    if (!deferred->is_static || deferred->was_initialised || pj_unsafe_is_initialised(env, klass)) {
        return true;
    }
    (*env)->ExceptionClear(env);
    return false;
}

/* The ID, or NULL with an exception pending. */
static void *look_up_deferred(JNIEnv *env, jclass klass, uint64_t bits) {
    prejni_row_ *row = prejni_row_of_(bits);
    const struct prejni_deferred_ *deferred = row->deferred;
    void *id = NULL;
    if (deferred->kind != PREJNI_KIND_CLASS) {
        pj_request request = {.klass = klass,
                              .name = deferred->name,
                              .descriptor = deferred->descriptor,
                              .is_static = deferred->is_static};
        id = pj_ask_jni(pj_uncached_jni(env), env, &request);
    } else if (pj_unsafe_initialise(env, klass)) {
        id = row->klass;
    }
    if (id != NULL && deferred->kind == PREJNI_KIND_PEER) {
        jlong offset;
        if (!pj_unsafe_offset(env, klass, id, &offset)) {
            return NULL;
        }
        __atomic_store_n(&row->extra.unsafe_offset, offset, __ATOMIC_RELAXED);
    }
    bool has_value = deferred->kind == PREJNI_KIND_CONSTANT && (bits & PREJNI_OBJECT_BIT) == 0;
    if (id != NULL && is_for_all_threads(env, klass, deferred) &&
        (!has_value || cache_constant(env, klass, id, bits))) {
        pj_row_store_id(bits, id);
    }
    return id;
}

/* Later uses leave a pending exception alone, so the first one must too. `value` may be NULL. */
static void *use_deferred(JNIEnv *env, uint64_t bits, jvalue *value) {
    if (prejni_row_of_(bits)->deferred == NULL) {
        prejni_throw_misuse_(env, 0, PREJNI_TYPE_VOID);
        return NULL;
    }
    jthrowable pending = pj_take_exception(env);
    void *id = NULL;
    if ((*env)->PushLocalFrame(env, 8) == JNI_OK) {
        jclass klass = prejni_pin_(env, bits, prejni_type_(bits));
        id = klass == NULL ? NULL : look_up_deferred(env, klass, bits);
        if (id != NULL && value != NULL) {
            *value = read_static(env, klass, id, bits);
        }
        (*env)->PopLocalFrame(env, NULL);
    }
    if (id == NULL) {
        pj_throw_no_memory(env);
    }
    pj_restore_exception(env, pending);
    return id;
}

void *prejni_first_use_(JNIEnv *env, uint64_t bits) {
    return use_deferred(env, bits, NULL);
}

jvalue prejni_read_constant_(JNIEnv *env, uint64_t bits) {
    jvalue value = {.j = 0};
    use_deferred(env, bits, &value);
    return value;
}

static void *use_if_loaded(JNIEnv *env, uint64_t bits) {
    jthrowable pending = pj_take_exception(env);
    jclass klass = pj_new_local(env, prejni_row_of_(bits)->klass);
    void *id = klass == NULL ? NULL : use_deferred(env, bits, NULL);
    (*env)->DeleteLocalRef(env, klass);
    pj_restore_exception(env, pending);
    return id;
}

void *prejni_first_use_anywhere_(uint64_t bits) {
    const struct prejni_deferred_ *deferred = prejni_row_of_(bits)->deferred;
    if (deferred == NULL) {
        return NULL;
    }
    JavaVM *vm = deferred->vm;
    void *env = NULL;
    if ((*vm)->GetEnv(vm, &env, JNI_VERSION_1_6) == JNI_OK) {
        return use_if_loaded(env, bits);
    }
    /* Detaching hands an initialiser's exception to the handler of uncaught ones. */
    void *id = NULL;
    if ((*vm)->AttachCurrentThreadAsDaemon(vm, (void *)&env, NULL) == JNI_OK) {
        id = use_if_loaded(env, bits);
        (*vm)->DetachCurrentThread(vm);
    }
    return id;
}
