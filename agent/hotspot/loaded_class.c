#include "loaded_class.h"

#include "klass.h"

#include <dlfcn.h>
#include <string.h>

/* JVM_FindLoadedClass, which is behind ClassLoader.findLoadedClass. */
typedef jclass JNICALL class_finder(JNIEnv *env, jobject loader, jstring name);

/* In JNI_OnLoad the caller is this class, and FindClass asks it whose library is being loaded. */
static jclass library_owner(JNIEnv *env, jvmtiEnv *jvmti, const jniNativeInterface *jni,
                            jclass caller) {
    char *name = NULL;
    bool is_loading = (*jvmti)->GetClassSignature(jvmti, caller, &name, NULL) == JVMTI_ERROR_NONE &&
                      strcmp(name, "Ljdk/internal/loader/NativeLibraries;") == 0;
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    jmethodID getter =
        is_loading ? jni->GetStaticMethodID(env, caller, "getFromClass", "()Ljava/lang/Class;")
                   : NULL;
    jclass owner = getter == NULL ? NULL : jni->CallStaticObjectMethodA(env, caller, getter, NULL);
    return jni->ExceptionCheck(env) ? NULL : owner;
}

/* The loader that FindClass would ask. NULL for the boot loader, and in any doubt. */
static jobject loader_of_caller(JNIEnv *env, jvmtiEnv *jvmti, const jniNativeInterface *jni) {
    const jlocation in_native_method = -1;
    jmethodID method;
    jlocation location;
    jclass caller;
    if ((*jvmti)->GetFrameLocation(jvmti, NULL, 0, &method, &location) != JVMTI_ERROR_NONE ||
        location != in_native_method ||
        (*jvmti)->GetMethodDeclaringClass(jvmti, method, &caller) != JVMTI_ERROR_NONE) {
        return NULL;
    }
    if (pj_klass_is_boot(pj_klass_of(env, caller))) {
        jclass owner = library_owner(env, jvmti, jni, caller);
        jni->DeleteLocalRef(env, caller);
        caller = owner;
    }
    jobject loader = NULL;
    if (caller != NULL) {
        (*jvmti)->GetClassLoader(jvmti, caller, &loader);
        jni->DeleteLocalRef(env, caller);
    }
    return loader;
}

jclass pj_find_loaded_class(JNIEnv *env, jvmtiEnv *jvmti, const jniNativeInterface *jni,
                            const char *name, jobject *loader) {
    static _Atomic(class_finder *) known;

    class_finder *find = known;
    if (find == NULL) {
        find = (class_finder *)dlsym(RTLD_DEFAULT, "JVM_FindLoadedClass");
        known = find;
    }
    if (find == NULL || !pj_klass_is_readable() ||
        (*loader == NULL && (*loader = loader_of_caller(env, jvmti, jni)) == NULL)) {
        return NULL;
    }
    jstring string = jni->NewStringUTF(env, name);
    jclass klass = string == NULL ? NULL : find(env, *loader, string);
    jni->DeleteLocalRef(env, string);
    return klass;
}
