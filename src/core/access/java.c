#include "core/access/java.h"

#include "core/access/agent_link.h"

#include <stdatomic.h>
#include <string.h>

static char result_letter(const char *descriptor) {
    return strchr(descriptor, ')')[1];
}

jvalue pj_call(JNIEnv *env, jobject object, const char *name, const char *descriptor, ...) {
    const jvalue nothing = {.j = 0};
    if (object == NULL || (*env)->ExceptionCheck(env)) {
        return nothing;
    }
    jclass klass = (*env)->GetObjectClass(env, object);
    jmethodID method = (*env)->GetMethodID(env, klass, name, descriptor);
    (*env)->DeleteLocalRef(env, klass);
    if (method == NULL) {
        return nothing;
    }
    jvalue result = nothing;
    va_list arguments;
    va_start(arguments, descriptor);
    switch (result_letter(descriptor)) {
    case 'V':
        (*env)->CallVoidMethodV(env, object, method, arguments);
        break;
    case 'Z':
        result.z = (*env)->CallBooleanMethodV(env, object, method, arguments);
        break;
    case 'I':
        result.i = (*env)->CallIntMethodV(env, object, method, arguments);
        break;
    case 'J':
        result.j = (*env)->CallLongMethodV(env, object, method, arguments);
        break;
    default:
        result.l = (*env)->CallObjectMethodV(env, object, method, arguments);
    }
    va_end(arguments);
    return (*env)->ExceptionCheck(env) ? nothing : result;
}

jobject pj_call_static(JNIEnv *env, const char *class_name, const char *name,
                       const char *descriptor, ...) {
    jclass klass = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, class_name);
    if (klass == NULL) {
        return NULL;
    }
    jobject result = NULL;
    jmethodID method = (*env)->GetStaticMethodID(env, klass, name, descriptor);
    if (method != NULL) {
        va_list arguments;
        va_start(arguments, descriptor);
        if (result_letter(descriptor) == 'V') {
            (*env)->CallStaticVoidMethodV(env, klass, method, arguments);
        } else {
            result = (*env)->CallStaticObjectMethodV(env, klass, method, arguments);
        }
        va_end(arguments);
    }
    (*env)->DeleteLocalRef(env, klass);
    return (*env)->ExceptionCheck(env) ? NULL : result;
}

jobject pj_get_static(JNIEnv *env, const char *class_name, const char *name,
                      const char *descriptor) {
    jclass klass = (*env)->ExceptionCheck(env) ? NULL : (*env)->FindClass(env, class_name);
    jfieldID field = klass == NULL ? NULL : (*env)->GetStaticFieldID(env, klass, name, descriptor);
    jobject value = field == NULL ? NULL : (*env)->GetStaticObjectField(env, klass, field);
    (*env)->DeleteLocalRef(env, klass);
    return value;
}

jclass pj_load_class(JNIEnv *env, const char *name, jobject loader) {
    pj_text dotted = {0};
    pj_text_append_replacing(&dotted, name, strlen(name), '/', '.');
    jstring string = dotted.failed ? NULL : (*env)->NewStringUTF(env, pj_text_string(&dotted));
    pj_text_free(&dotted);
    if (string == NULL) {
        pj_throw_no_memory(env);
        return NULL;
    }
    jclass string_class = (*env)->GetObjectClass(env, string);
    jclass class_class = (*env)->GetObjectClass(env, string_class);
    /* Only a loader's classes cannot be had otherwise, so only then must a recording list this. */
    jmethodID for_name =
        (loader == NULL ? pj_uncached_jni(env) : *env)
            ->GetStaticMethodID(env, class_class, "forName",
                                "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;");
    jclass klass = for_name == NULL ? NULL
                                    : (*env)->CallStaticObjectMethod(env, class_class, for_name,
                                                                     string, JNI_FALSE, loader);
    (*env)->DeleteLocalRef(env, class_class);
    (*env)->DeleteLocalRef(env, string_class);
    (*env)->DeleteLocalRef(env, string);
    return (*env)->ExceptionCheck(env) ? NULL : klass;
}

jclass pj_find_jdk_class(JNIEnv *env, const char *name) {
    jclass klass = pj_load_class(env, name, NULL);
    /* A security manager may refuse the boot loader. */
    return klass == NULL && pj_clear_exception_if(env, PJ_LINKAGE_ERROR, "java/lang/Exception")
               ? pj_uncached_jni(env)->FindClass(env, name)
               : klass;
}

void pj_add_string_result(JNIEnv *env, pj_text *text, jobject object, const char *method) {
    jstring string = pj_call(env, object, method, "()Ljava/lang/String;").l;
    if (string == NULL) {
        return;
    }
    const char *bytes = (*env)->GetStringUTFChars(env, string, NULL);
    if (bytes != NULL) {
        pj_text_add(text, bytes);
        (*env)->ReleaseStringUTFChars(env, string, bytes);
    }
    if (bytes == NULL || text->failed) {
        pj_throw_no_memory(env);
    }
    (*env)->DeleteLocalRef(env, string);
}

bool pj_is_a(JNIEnv *env, jobject object, const char *class_name) {
    if (object == NULL || (*env)->ExceptionCheck(env)) {
        return false;
    }
    jclass klass = (*env)->FindClass(env, class_name);
    bool is_instance = klass != NULL && (*env)->IsInstanceOf(env, object, klass);
    (*env)->DeleteLocalRef(env, klass);
    return is_instance;
}

jthrowable pj_take_exception(JNIEnv *env) {
    if (!(*env)->ExceptionCheck(env)) {
        return NULL;
    }
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    return thrown;
}

void pj_restore_exception(JNIEnv *env, jthrowable taken) {
    if (taken != NULL) {
        (*env)->ExceptionClear(env);
        (*env)->Throw(env, taken);
        (*env)->DeleteLocalRef(env, taken);
    }
}

jthrowable pj_catch(JNIEnv *env, const char *class_name, const char *other_name) {
    jthrowable thrown = pj_take_exception(env);
    if (pj_is_a(env, thrown, class_name) ||
        (other_name != NULL && pj_is_a(env, thrown, other_name))) {
        return thrown;
    }
    /* If the test itself failed, its exception is the one to go on: the first may be harmless. */
    if ((*env)->ExceptionCheck(env)) {
        (*env)->DeleteLocalRef(env, thrown);
    } else {
        pj_restore_exception(env, thrown);
    }
    return NULL;
}

bool pj_clear_exception_if(JNIEnv *env, const char *class_name, const char *other_name) {
    (*env)->DeleteLocalRef(env, pj_catch(env, class_name, other_name));
    return !(*env)->ExceptionCheck(env);
}

jobject pj_new_global(JNIEnv *env, jobject object, bool weakly) {
    jobject held =
        weakly ? (*env)->NewWeakGlobalRef(env, object) : (*env)->NewGlobalRef(env, object);
    if (held == NULL) {
        pj_throw_no_memory(env);
    }
    return held;
}

bool pj_keep_global(JNIEnv *env, _Atomic(jobject) *place, jobject object) {
    jobject global = pj_new_global(env, object, false);
    jobject unset = NULL;
    if (global != NULL && !atomic_compare_exchange_strong(place, &unset, global)) {
        pj_delete_global(env, global, false);
    }
    return global != NULL;
}

jobject pj_new_local(JNIEnv *env, jobject held) {
    jobject local = (*env)->NewLocalRef(env, held);
    if (local == NULL && !(*env)->IsSameObject(env, held, NULL)) {
        pj_throw_no_memory(env);
    }
    return local;
}

void pj_delete_global(JNIEnv *env, jobject held, bool weakly) {
    if (held != NULL) {
        (weakly ? (*env)->DeleteWeakGlobalRef : (*env)->DeleteGlobalRef)(env, held);
    }
}
