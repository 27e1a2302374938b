/* Operations on a class: throwing, testing and constructing. */
#include <prejni/classes.h>
#include <prejni/methods.h>

#include "core/access/classes.h"
#include "core/access/java.h"

static jclass pin(JNIEnv *env, prejni_class klass) {
    bool can_throw = prejni_type_of(klass) == PREJNI_TYPE_THROWABLE_CLASS;
    return prejni_pin_(env, klass.bits,
                       can_throw ? PREJNI_TYPE_THROWABLE_CLASS : PREJNI_TYPE_CLASS);
}

void prejni_throw(JNIEnv *env, prejni_class klass, const char *format, ...) {
    if ((*env)->ExceptionCheck(env)) {
        return;
    }
    jclass pinned = prejni_pin_(env, klass.bits, PREJNI_TYPE_THROWABLE_CLASS);
    if (pinned != NULL) {
        va_list arguments;
        va_start(arguments, format);
        pj_throw_class(env, pinned, format, arguments);
        va_end(arguments);
        prejni_unpin_(env, klass.bits, pinned);
    }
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
    jclass pinned = prejni_pin_(env, constructor.bits, PREJNI_TYPE_CONSTRUCTOR);
    if (pinned == NULL) {
        return NULL;
    }
    jobject object = (*env)->NewObjectV(env, pinned, prejni_method_id(constructor), arguments);
    prejni_unpin_(env, constructor.bits, pinned);
    return object;
}

jobject prejni_new(JNIEnv *env, prejni_constructor constructor, ...) {
    va_list arguments;
    va_start(arguments, constructor);
    jobject object = pj_construct(env, constructor, arguments);
    va_end(arguments);
    return object;
}

jobject prejni_new_a(JNIEnv *env, prejni_constructor constructor, const jvalue *arguments) {
    jclass pinned = prejni_pin_(env, constructor.bits, PREJNI_TYPE_CONSTRUCTOR);
    if (pinned == NULL) {
        return NULL;
    }
    jobject object = (*env)->NewObjectA(env, pinned, prejni_method_id(constructor), arguments);
    prejni_unpin_(env, constructor.bits, pinned);
    return object;
}
