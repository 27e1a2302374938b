#include "core/bind/loaders.h"

#include "core/access/agent_link.h"
#include "core/access/java.h"
#include "core/access/unsafe.h"

#include <prejni/table.h>

#define RETURNS_LOADER "()Ljava/lang/ClassLoader;"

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
static bool can_unload_loader(JNIEnv *env, jobject loader, pj_class_finder *last) {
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

/* Calls a method of Class. Its ID is kept in `id`. NULL may come with an exception pending. */
static jobject ask_class(JNIEnv *env, jclass klass, jmethodID *id, const char *name,
                         const char *descriptor) {
    if (*id == NULL) {
        jclass class_class = (*env)->GetObjectClass(env, klass);
        *id = pj_uncached_jni(env)->GetMethodID(env, class_class, name, descriptor);
        (*env)->DeleteLocalRef(env, class_class);
    }
    jobject result = *id == NULL ? NULL : (*env)->CallObjectMethod(env, klass, *id);
    return (*env)->ExceptionCheck(env) ? NULL : result;
}

static bool can_unload_class(JNIEnv *env, jclass klass, pj_class_finder *last) {
    jobject loader = ask_class(env, klass, &last->get_loader, "getClassLoader", RETURNS_LOADER);
    if ((*env)->ExceptionCheck(env)) {
        (*env)->ExceptionClear(env);
        /* A weak reference is never wrong, only slower. */
        return true;
    }
    return can_unload_loader(env, loader, last);
}

bool pj_can_unload(JNIEnv *env, jclass klass) {
    pj_class_finder last = {0};
    bool can_unload = klass != NULL && can_unload_class(env, klass, &last);
    (*env)->DeleteLocalRef(env, last.loader);
    return can_unload;
}

/* FindClass initialises what it finds, but only loads the element class of an array. */
static jclass find_array_of(JNIEnv *env, const char *name) {
    pj_text array_name = {0};
    pj_text_add(&array_name, *name == '[' ? "" : "[L");
    pj_text_add(&array_name, name);
    pj_text_add(&array_name, *name == '[' ? "" : ";");
    jclass array = NULL;
    if (array_name.failed) {
        pj_throw_no_memory(env);
    } else {
        array = pj_uncached_jni(env)->FindClass(env, array_name.data);
    }
    pj_text_free(&array_name);
    return array;
}

static jclass load_for_caller(JNIEnv *env, pj_class_finder *finder, const char *name) {
    const pj_agent *agent = pj_known_agent();
    if (agent != NULL) {
        jclass loaded = agent->find_loaded_class(env, name, &finder->asked_loader);
        if (loaded != NULL || !pj_clear_exception_if(env, PJ_LINKAGE_ERROR, NULL)) {
            return loaded;
        }
    }
    jclass array = find_array_of(env, name);
    if (*name == '[') {
        return array;
    }
    jclass klass = array == NULL ? NULL
                                 : ask_class(env, array, &finder->get_component_type,
                                             "getComponentType", "()Ljava/lang/Class;");
    (*env)->DeleteLocalRef(env, array);
    /* This fails in turn, with the class's own name; or succeeds in a VM that lacks the array. */
    return klass == NULL && pj_clear_exception_if(env, PJ_LINKAGE_ERROR, NULL)
               ? (*env)->FindClass(env, name)
               : klass;
}

bool pj_find_class(JNIEnv *env, pj_class_finder *finder, jobject loader, const char *name,
                   pj_found_class *found) {
    jclass klass =
        loader == NULL ? load_for_caller(env, finder, name) : pj_load_class(env, name, loader);
    *found = (pj_found_class){.klass = klass};
    if (klass == NULL) {
        return false;
    }
    const pj_agent *agent = pj_known_agent();
    jobject definer;
    if (agent != NULL && agent->describe_class(env, klass, &found->is_initialised, &definer)) {
        found->can_unload = can_unload_loader(env, definer, finder);
        return true;
    }
    found->can_unload = can_unload_class(env, klass, finder);
    found->is_assumed = !pj_has_unsafe(env);
    found->is_initialised =
        found->is_assumed || (*name != '[' && pj_unsafe_is_initialised(env, klass));
    return !(*env)->ExceptionCheck(env);
}

jobject prejni_loader_of(JNIEnv *env, const char *class_name) {
    jclass array = (*env)->ExceptionCheck(env) ? NULL : find_array_of(env, class_name);
    jobject loader = pj_call(env, array, "getClassLoader", RETURNS_LOADER).l;
    (*env)->DeleteLocalRef(env, array);
    return loader;
}
