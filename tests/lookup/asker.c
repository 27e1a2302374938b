/* The native half of Asker.java: makes look-ups, and says what JVMTI takes each answer for. */
#include <jvmti.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* As in Asker.java. */
enum {
    FIELD,
    STATIC_FIELD,
    METHOD,
    STATIC_METHOD,
    CLASS
};

enum {
    MOST_BYTES = 4096
};

static JavaVM *vm;
static jvmtiEnv *jvmti;
static jclass object_class;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *java_vm, void *reserved) {
    (void)reserved;
    JNIEnv *env;
    vm = java_vm;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK ||
        (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) {
        return JNI_ERR;
    }
    object_class = (*env)->NewGlobalRef(env, (*env)->FindClass(env, "java/lang/Object"));
    return JNI_VERSION_1_8;
}

static void *look_up(JNIEnv *env, jint function, jclass klass, const char *name, const char *type) {
    switch (function) {
    case FIELD:
        return (*env)->GetFieldID(env, klass, name, type);
    case STATIC_FIELD:
        return (*env)->GetStaticFieldID(env, klass, name, type);
    case METHOD:
        return (*env)->GetMethodID(env, klass, name, type);
    case STATIC_METHOD:
        return (*env)->GetStaticMethodID(env, klass, name, type);
    default:
        return (*env)->FindClass(env, name);
    }
}

/* {declaring class, "name descriptor modifiers"} */
static jobject describe(JNIEnv *env, jint function, jclass klass, void *id) {
    jclass holder = NULL;
    char *name = NULL;
    char *type = NULL;
    jint modifiers = -1;
    if (function < METHOD) {
        (*jvmti)->GetFieldDeclaringClass(jvmti, klass, id, &holder);
        (*jvmti)->GetFieldName(jvmti, klass, id, &name, &type, NULL);
        (*jvmti)->GetFieldModifiers(jvmti, klass, id, &modifiers);
    } else {
        (*jvmti)->GetMethodDeclaringClass(jvmti, id, &holder);
        (*jvmti)->GetMethodName(jvmti, id, &name, &type, NULL);
        (*jvmti)->GetMethodModifiers(jvmti, id, &modifiers);
    }
    char words[2 * MOST_BYTES];
    snprintf(words, sizeof words, "%s %s %d", name == NULL ? "?" : name, type == NULL ? "?" : type,
             modifiers);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)type);
    jobjectArray pair = (*env)->NewObjectArray(env, 2, object_class, holder);
    (*env)->SetObjectArrayElement(env, pair, 1, (*env)->NewStringUTF(env, words));
    return pair;
}

static const char *copy(JNIEnv *env, jstring string, char *buffer) {
    if (string == NULL) {
        return NULL;
    }
    (*env)->GetStringUTFRegion(env, string, 0, (*env)->GetStringLength(env, string), buffer);
    return (*env)->ExceptionCheck(env) ? NULL : buffer;
}

/* Returns the class, the member's description, or what is pending afterwards. */
JNIEXPORT jobject JNICALL Java_org_prejni_tests_lookup_Asker_ask(JNIEnv *env, jclass self,
                                                                 jint function, jclass klass,
                                                                 jstring name, jstring type,
                                                                 jthrowable pending) {
    (void)self;
    /* Every look-up of a thread has its names at the same two addresses. */
    static _Thread_local char buffers[2][MOST_BYTES];
    char kept[2][MOST_BYTES];
    static _Thread_local int depth;
    /* An initialiser may ask too, while the VM still needs the outer call's names. */
    char(*texts)[MOST_BYTES] = depth++ == 0 ? buffers : kept;
    const char *name_text = copy(env, name, texts[0]);
    const char *type_text = copy(env, type, texts[1]);
    if (pending != NULL) {
        (*env)->Throw(env, pending);
    }
    void *answer = look_up(env, function, klass, name_text, type_text);
    depth--;
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    if (thrown != NULL || answer == NULL) {
        return thrown;
    }
    return function == CLASS ? answer : describe(env, function, klass, answer);
}

/* Global references. */
typedef struct {
    jint function;
    jclass klass;
    jstring name;
    jstring type;
    jobject answer;
} errand;

static void *run_errand(void *argument) {
    errand *task = argument;
    JNIEnv *env;
    if ((*vm)->AttachCurrentThread(vm, (void **)&env, NULL) == JNI_OK) {
        task->answer = (*env)->NewGlobalRef(
            env, Java_org_prejni_tests_lookup_Asker_ask(env, NULL, task->function, task->klass,
                                                        task->name, task->type, NULL));
        (*vm)->DetachCurrentThread(vm);
    }
    return NULL;
}

JNIEXPORT jobject JNICALL Java_org_prejni_tests_lookup_Asker_askAttached(JNIEnv *env, jclass self,
                                                                         jint function,
                                                                         jclass klass, jstring name,
                                                                         jstring type) {
    (void)self;
    errand task = {function, (*env)->NewGlobalRef(env, klass), (*env)->NewGlobalRef(env, name),
                   (*env)->NewGlobalRef(env, type), NULL};
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_errand, &task) == 0) {
        pthread_join(thread, NULL);
    }
    jobject answer = (*env)->NewLocalRef(env, task.answer);
    const jobject references[] = {task.klass, task.name, task.type, task.answer};
    for (size_t i = 0; i < sizeof references / sizeof(jobject); i++) {
        (*env)->DeleteGlobalRef(env, references[i]);
    }
    return answer;
}

JNIEXPORT void JNICALL Java_org_prejni_tests_lookup_Asker_lendAsk(JNIEnv *env, jclass self,
                                                                  jclass to, jstring descriptor) {
    (void)self;
    char text[MOST_BYTES];
    JNINativeMethod method = {"ask", (char *)copy(env, descriptor, text),
                              (void *)(uintptr_t)Java_org_prejni_tests_lookup_Asker_ask};
    (*env)->RegisterNatives(env, to, &method, 1);
}

JNIEXPORT jint JNICALL Java_org_prejni_tests_lookup_Asker_redefine(JNIEnv *env, jclass self,
                                                                   jclass klass, jbyteArray bytes) {
    (void)self;
    (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_redefine_classes = 1});
    jbyte *content = (*env)->GetByteArrayElements(env, bytes, NULL);
    jvmtiClassDefinition definition = {klass, (*env)->GetArrayLength(env, bytes),
                                       (unsigned char *)content};
    jvmtiError error = (*jvmti)->RedefineClasses(jvmti, 1, &definition);
    (*env)->ReleaseByteArrayElements(env, bytes, content, JNI_ABORT);
    return (jint)error;
}

JNIEXPORT jboolean JNICALL Java_org_prejni_tests_lookup_Asker_throwNew(JNIEnv *env, jclass self,
                                                                       jclass klass) {
    (void)self;
    return (*env)->ThrowNew(env, klass, "thrown") == JNI_OK;
}
