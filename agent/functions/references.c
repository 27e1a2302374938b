/* Local references and their frames, classes and type checks, and exception checks. */
#include "direct.h"
#include "hotspot/jni_handles.h"
#include "hotspot/vm_structs.h"

/* -XX:MaxJNILocalCapacity. Written only by pj_replace_references. */
static jint most_local_references;

static void JNICALL delete_local(JNIEnv *env, jobject reference) {
    if (reference == NULL) {
        return;
    }
    if (PJ_LIKELY(((uintptr_t)reference & PJ_TAG_MASK) == 0 && pj_enter_heap(env))) {
        *(volatile uintptr_t *)reference = 0;
        pj_leave_vm(env);
        return;
    }
    pj_vm_functions.DeleteLocalRef(env, reference);
}

static jobject JNICALL new_local(JNIEnv *env, jobject reference) {
    if (PJ_LIKELY(reference != NULL && pj_enter_heap(env))) {
        pj_oop object = pj_resolve(reference);
        jobject result;
        if (pj_leave_with(env, object, &result) && object != 0) {
            return result;
        }
    }
    return pj_vm_functions.NewLocalRef(env, reference);
}

/* A frame changes the links that a heap dump follows, so it holds off every safepoint. */
static jint JNICALL push_frame(JNIEnv *env, jint capacity) {
    if (PJ_LIKELY(capacity >= 0 && capacity <= most_local_references && pj_enter_vm(env))) {
        pj_handle_block *block = pj_peek_free_block(env);
        if (PJ_LIKELY(block != NULL)) {
            pj_take_free_block(env, block);
            block->pop_frame_link = pj_active_handles(env);
            pj_set_active_handles(env, block);
            pj_leave_vm(env);
            return JNI_OK;
        }
        pj_leave_vm(env);
    }
    return pj_vm_functions.PushLocalFrame(env, capacity);
}

static jobject JNICALL pop_frame(JNIEnv *env, jobject kept) {
    if (PJ_LIKELY(pj_enter_vm(env))) {
        pj_handle_block *block = pj_active_handles(env);
        pj_handle_block *outer = block->pop_frame_link;
        pj_oop object = kept == NULL ? 0 : pj_resolve(kept);
        if (PJ_LIKELY(outer != NULL &&
                      (kept == NULL || (object != 0 && pj_has_free_handle(outer))))) {
            pj_set_active_handles(env, outer);
            block->pop_frame_link = NULL;
            pj_release_blocks(env, block);
            jobject result;
            pj_leave_with(env, object, &result);
            return result;
        }
        pj_leave_vm(env);
    }
    return pj_vm_functions.PopLocalFrame(env, kept);
}

static jboolean JNICALL is_same(JNIEnv *env, jobject one, jobject other) {
    if (PJ_LIKELY(pj_enter_heap(env))) {
        pj_oop first = one == NULL ? 0 : pj_peek(one);
        pj_oop second = other == NULL ? 0 : pj_peek(other);
        pj_leave_vm(env);
        /* Without barriers, 0 is a cleared reference. */
        if (PJ_LIKELY(pj_layout.heap.barrier == PJ_NO_BARRIER ||
                      ((first != 0 || one == NULL) && (second != 0 || other == NULL)))) {
            return first == second;
        }
    }
    return pj_vm_functions.IsSameObject(env, one, other);
}

static jclass JNICALL get_class(JNIEnv *env, jobject object) {
    if (PJ_LIKELY(object != NULL && pj_enter_heap(env))) {
        pj_oop instance = pj_resolve(object);
        pj_oop mirror = instance == 0 ? 0 : pj_mirror_of(pj_klass_of_oop(instance));
        jobject result;
        if (pj_leave_with(env, mirror, &result) && mirror != 0) {
            return result;
        }
    }
    return pj_vm_functions.GetObjectClass(env, object);
}

static jboolean JNICALL is_instance(JNIEnv *env, jobject object, jclass klass) {
    if (PJ_LIKELY(object != NULL && klass != NULL && pj_enter_heap(env))) {
        pj_oop instance = pj_peek(object);
        pj_oop mirror = pj_peek(klass);
        if (PJ_LIKELY(instance != 0 && mirror != 0)) {
            pj_klass super = pj_klass_of_mirror(mirror);
            bool answer = super != 0 && pj_is_subtype(pj_klass_of_oop(instance), super);
            pj_leave_vm(env);
            return answer;
        }
        pj_leave_vm(env);
    }
    return pj_vm_functions.IsInstanceOf(env, object, klass);
}

static jboolean JNICALL is_assignable(JNIEnv *env, jclass from, jclass to) {
    if (PJ_LIKELY(from != NULL && to != NULL && pj_enter_heap(env))) {
        pj_oop from_mirror = pj_peek(from);
        pj_oop to_mirror = pj_peek(to);
        if (PJ_LIKELY(from_mirror != 0 && to_mirror != 0)) {
            pj_klass klass = pj_klass_of_mirror(from_mirror);
            pj_klass super = pj_klass_of_mirror(to_mirror);
            bool answer =
                klass == 0 || super == 0 ? from_mirror == to_mirror : pj_is_subtype(klass, super);
            pj_leave_vm(env);
            return answer;
        }
        pj_leave_vm(env);
    }
    return pj_vm_functions.IsAssignableFrom(env, from, to);
}

/* Both checks are where a thread in native code stops, or takes an asynchronous exception. */
PJ_INLINE bool may_skip_vm(JNIEnv *env) {
    return !pj_poll_is_armed(env) && !pj_has_exit_condition(env) &&
           atomic_load_explicit(&pj_entries.vm, memory_order_relaxed) != PJ_ENTRY_CLOSED;
}

static jboolean JNICALL check_exception(JNIEnv *env) {
    return PJ_LIKELY(may_skip_vm(env)) ? pj_has_pending_exception(env)
                                       : pj_vm_functions.ExceptionCheck(env);
}

static jthrowable JNICALL get_exception(JNIEnv *env) {
    return PJ_LIKELY(may_skip_vm(env) && !pj_has_pending_exception(env))
               ? NULL
               : pj_vm_functions.ExceptionOccurred(env);
}

void pj_replace_references(jniNativeInterface *table) {
    int most = pj_vm_int_flag("MaxJNILocalCapacity");
    most_local_references = most == 0 ? INT32_MAX : most;
    PJ_REPLACE(table, DeleteLocalRef, delete_local);
    PJ_REPLACE(table, NewLocalRef, new_local);
    PJ_REPLACE(table, PushLocalFrame, push_frame);
    PJ_REPLACE(table, PopLocalFrame, pop_frame);
    PJ_REPLACE(table, IsSameObject, is_same);
    PJ_REPLACE(table, GetObjectClass, get_class);
    PJ_REPLACE(table, IsInstanceOf, is_instance);
    PJ_REPLACE(table, IsAssignableFrom, is_assignable);
    PJ_REPLACE(table, ExceptionCheck, check_exception);
    PJ_REPLACE(table, ExceptionOccurred, get_exception);
}
