#include "core/bind/loaders.h"

#include "core/access/agent_link.h"
#include "core/access/java.h"

#include <prejni/table.h>

#include <string.h>

#define RETURNS_LOADER "()Ljava/lang/ClassLoader;"

jclass pj_find_class(JNIEnv *env, jobject loader, const char *name) {
    if (loader == NULL) {
        return (*env)->FindClass(env, name);
    }
    pj_text dotted = {0};
    pj_text_append_replacing(&dotted, name, strlen(name), '/', '.');
    jstring string = dotted.failed ? NULL : (*env)->NewStringUTF(env, pj_text_string(&dotted));
    pj_text_free(&dotted);
    if (string == NULL) {
        pj_throw_no_memory(env);
        return NULL;
    }
    jclass klass = pj_call_static(env, "java/lang/Class", "forName",
                                  "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
                                  string, JNI_TRUE, loader);
    (*env)->DeleteLocalRef(env, string);
    return klass;
}

/* May leave an exception pending. */
static bool lasts(JNIEnv *env, jobject loader) {
    jobject lasting =
        pj_call_static(env, "java/lang/ClassLoader", "getSystemClassLoader", RETURNS_LOADER);
    while (lasting != NULL && !(*env)->IsSameObject(env, lasting, loader)) {
        jobject parent = pj_call(env, lasting, "getParent", RETURNS_LOADER).l;
        (*env)->DeleteLocalRef(env, lasting);
        lasting = parent;
    }
    (*env)->DeleteLocalRef(env, lasting);
    return lasting != NULL;
}

/* Takes over `loader`, a local reference, or NULL for a loader that is known to last. */
static bool can_unload_loader(JNIEnv *env, jobject loader, pj_last_loader *last) {
    if (loader == NULL) {
        return false;
    }
    if (!(*env)->IsSameObject(env, loader, last->loader)) {
        last->can_unload = !lasts(env, loader);
        (*env)->ExceptionClear(env);
    }
    (*env)->DeleteLocalRef(env, last->loader);
    last->loader = loader;
    return last->can_unload;
}

static bool can_unload_class(JNIEnv *env, jclass klass, pj_last_loader *last) {
    if (last->get_loader == NULL) {
        jclass class_class = (*env)->GetObjectClass(env, klass);
        last->get_loader = (*env)->GetMethodID(env, class_class, "getClassLoader", RETURNS_LOADER);
        (*env)->DeleteLocalRef(env, class_class);
    }
    jobject loader =
        last->get_loader == NULL ? NULL : (*env)->CallObjectMethod(env, klass, last->get_loader);
    if ((*env)->ExceptionCheck(env)) {
        (*env)->ExceptionClear(env);
        /* A weak reference is never wrong, only slower. */
        return true;
    }
    return can_unload_loader(env, loader, last);
}

jclass pj_find_next_class(JNIEnv *env, jobject loader, const char *name, pj_last_loader *last,
                          bool *can_unload) {
    jclass klass;
    jobject definer;
    if (loader == NULL && pj_agent_find_class(env, name, &klass, &definer)) {
        *can_unload = klass != NULL && can_unload_loader(env, definer, last);
    } else {
        klass = pj_find_class(env, loader, name);
        *can_unload = klass != NULL && can_unload_class(env, klass, last);
    }
    return klass;
}

bool pj_can_unload(JNIEnv *env, jclass klass) {
    pj_last_loader last = {0};
    bool can_unload = klass != NULL && can_unload_class(env, klass, &last);
    (*env)->DeleteLocalRef(env, last.loader);
    return can_unload;
}

/* Finding an array class loads its element class without initialising it. */
jobject prejni_loader_of(JNIEnv *env, const char *class_name) {
    if ((*env)->ExceptionCheck(env)) {
        return NULL;
    }
    pj_text name = {0};
    pj_text_format(&name, *class_name == '[' ? "%s" : "[L%s;", class_name);
    if (name.failed) {
        pj_throw_no_memory(env);
        return NULL;
    }
    jclass array = (*env)->FindClass(env, pj_text_string(&name));
    pj_text_free(&name);
    jobject loader = pj_call(env, array, "getClassLoader", RETURNS_LOADER).l;
    (*env)->DeleteLocalRef(env, array);
    return loader;
}
