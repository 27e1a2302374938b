/* Operations on a class: throwing, testing and constructing. */
#include <prejni/classes.h>
#include <prejni/methods.h>

#include "core/access/classes.h"
#include "core/access/java.h"

/* Uses a class handle: its class until prejni_unpin_, or NULL with an exception pending. */
static jclass pin_as(JNIEnv *env, prejni_class klass, prejni_type type) {
    jclass pinned;
    return prejni_use_pinned_(env, klass.bits, type, &pinned) == NULL ? NULL : pinned;
}

static jclass pin(JNIEnv *env, prejni_class klass) {
    bool can_throw = prejni_type_of(klass) == PREJNI_TYPE_THROWABLE_CLASS;
    return pin_as(env, klass, can_throw ? PREJNI_TYPE_THROWABLE_CLASS : PREJNI_TYPE_CLASS);
}

/* Adds the message that could not be thrown to the pending exception, which says why. */
__attribute__((format(PJ_PRINTF, 2, 0))) static void keep_message(JNIEnv *env, const char *format,
                                                                  va_list arguments) {
    jthrowable reason = pj_take_exception(env);
    jclass exception = (*env)->FindClass(env, "java/lang/Exception");
    if (exception != NULL) {
        pj_throw_class(env, exception, format, arguments);
    }
    pj_suppress_pending(env, reason);
    (*env)->DeleteLocalRef(env, exception);
    pj_restore_exception(env, reason);
}

void prejni_throw(JNIEnv *env, prejni_class klass, const char *format, ...) {
    if ((*env)->ExceptionCheck(env)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    jclass pinned = pin_as(env, klass, PREJNI_TYPE_THROWABLE_CLASS);
    if (pinned != NULL &&
        (*env)->GetMethodID(env, pinned, "<init>", "(Ljava/lang/String;)V") != NULL) {
        pj_throw_class(env, pinned, format, arguments);
    } else {
        keep_message(env, format, arguments);
    }
    va_end(arguments);
    prejni_unpin_(env, klass.bits, pinned);
}

bool prejni_is_instance(JNIEnv *env, jobject object, prejni_class klass) {
    jclass pinned = pin(env, klass);
    if (pinned == NULL) {
        return false;
    }
    bool is_instance = object != NULL && (*env)->IsInstanceOf(env, object, pinned);
    prejni_unpin_(env, klass.bits, pinned);
    return is_instance;
}

jobjectArray prejni_new_array(JNIEnv *env, prejni_class element, jsize length) {
    jclass pinned = pin(env, element);
    if (pinned == NULL) {
        return NULL;
    }
    jobjectArray array = (*env)->NewObjectArray(env, length, pinned, NULL);
    prejni_unpin_(env, element.bits, pinned);
    return array;
}

jobject pj_construct(JNIEnv *env, prejni_constructor constructor, va_list arguments) {
    jclass pinned;
    jmethodID id = prejni_use_pinned_(env, constructor.bits, PREJNI_TYPE_CONSTRUCTOR, &pinned);
    if (id == NULL) {
        return NULL;
    }
    jobject object = (*env)->NewObjectV(env, pinned, id, arguments);
    prejni_unpin_(env, constructor.bits, pinned);
    return object;
}

jobject(prejni_new)(JNIEnv *env, prejni_constructor constructor, ...) {
    va_list arguments;
    va_start(arguments, constructor);
    jobject object = pj_construct(env, constructor, arguments);
    va_end(arguments);
    return object;
}

jobject prejni_new_a(JNIEnv *env, prejni_constructor constructor, const jvalue *arguments) {
    jclass pinned;
    jmethodID id = prejni_use_pinned_(env, constructor.bits, PREJNI_TYPE_CONSTRUCTOR, &pinned);
    if (id == NULL) {
        return NULL;
    }
    jobject object = (*env)->NewObjectA(env, pinned, id, arguments);
    prejni_unpin_(env, constructor.bits, pinned);
    return object;
}
