/* The native half of ShrinkingTest's program: each JNI function that a recording must hold. */
#include <dlfcn.h>
#include <jvmti.h>

JNIEXPORT void JNICALL Java_p_Main_call(JNIEnv *env, jclass main, jobject listener, jstring name,
                                        jstring descriptor) {
    (void)main;
    const char *name_bytes = (*env)->GetStringUTFChars(env, name, NULL);
    const char *descriptor_bytes = (*env)->GetStringUTFChars(env, descriptor, NULL);
    jmethodID method = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, listener), name_bytes,
                                           descriptor_bytes);
    (*env)->ReleaseStringUTFChars(env, name, name_bytes);
    (*env)->ReleaseStringUTFChars(env, descriptor, descriptor_bytes);
    if (method != NULL) {
        (*env)->CallObjectMethod(env, listener, method);
    }
}

JNIEXPORT jobject JNICALL Java_p_Main_allocate(JNIEnv *env, jclass main, jclass klass) {
    (void)main;
    return (*env)->AllocObject(env, klass);
}

JNIEXPORT jobject JNICALL Java_p_Main_array(JNIEnv *env, jclass main, jclass klass) {
    (void)main;
    return (*env)->NewObjectArray(env, 1, klass, NULL);
}

JNIEXPORT void JNICALL Java_p_Main_from(JNIEnv *env, jclass main, jobject field, jobject method) {
    (void)main;
    (*env)->FromReflectedField(env, field);
    (*env)->FromReflectedMethod(env, method);
}

/* The IDs of the class's only field and only method come from JVMTI, which nothing records. */
JNIEXPORT void JNICALL Java_p_Main_to(JNIEnv *env, jclass main, jclass klass) {
    (void)main;
    JavaVM *vm;
    jvmtiEnv *jvmti;
    jint count;
    jfieldID *fields;
    jmethodID *methods;
    (*env)->GetJavaVM(env, &vm);
    (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2);
    (*jvmti)->GetClassFields(jvmti, klass, &count, &fields);
    (*jvmti)->GetClassMethods(jvmti, klass, &count, &methods);
    (*env)->ToReflectedField(env, klass, fields[0], JNI_FALSE);
    (*env)->ToReflectedMethod(env, klass, methods[0], JNI_FALSE);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)fields);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)methods);
}

JNIEXPORT void JNICALL Java_p_Main_fail(JNIEnv *env, jclass main, jclass klass) {
    (void)main;
    (*env)->ThrowNew(env, klass, NULL);
}

static jint JNICALL identity(JNIEnv *env, jobject self, jint value) {
    (void)env;
    (void)self;
    return value;
}

JNIEXPORT void JNICALL Java_p_Main_register(JNIEnv *env, jclass main, jclass klass) {
    (void)main;
    const JNINativeMethod natives[] = {{"encode", "(I)I", (void *)identity},
                                       {"decode", "(I)I", (void *)identity}};
    (*env)->RegisterNatives(env, klass, natives, 2);
}

JNIEXPORT jclass JNICALL Java_p_Main_define(JNIEnv *env, jclass main, jobject loader,
                                            jbyteArray file) {
    (void)main;
    jbyte *bytes = (*env)->GetByteArrayElements(env, file, NULL);
    jclass klass = (*env)->DefineClass(env, NULL, loader, bytes, (*env)->GetArrayLength(env, file));
    (*env)->ReleaseByteArrayElements(env, file, bytes, JNI_ABORT);
    return klass;
}

/* As AWT's libraries do, it leaves the look-up to a helper of the JDK's. */
JNIEXPORT void JNICALL Java_p_Main_callByName(JNIEnv *env, jclass main, jobject object) {
    (void)main;
    typedef jvalue helper(JNIEnv *, jboolean *, jobject, const char *, const char *, ...);
    void *library = dlopen("libjava.so", RTLD_LAZY | RTLD_NOLOAD);
    jboolean has_thrown;
    ((helper *)dlsym(library, "JNU_CallMethodByName"))(env, &has_thrown, object, "byName", "()V");
    dlclose(library);
}
