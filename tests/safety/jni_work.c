/* Plain JNI that checks each of its results, for threads that run beside everything in Stress. */
#include "safety.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

#define ITEM PACKAGE "JniWork$Item"

enum {
    STEPS = 200,
    /* More than a block of local references holds. */
    KEPT = 40,
    WORDS = 24
};

static JavaVM *vm;
static jclass work_class, item_class, supplier_class, string_class;
static jfieldID number, next, text, words, shared;
static jmethodID construct, get_as_long, mix, descend, run_each;
static atomic_bool is_holding;

static jclass global_class(JNIEnv *env, const char *name) {
    jclass found = (*env)->FindClass(env, name);
    REQUIRE(found != NULL);
    return (*env)->NewGlobalRef(env, found);
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *java_vm, UNUSED void *reserved) {
    JNIEnv *env;
    vm = java_vm;
    REQUIRE((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) == JNI_OK);
    work_class = global_class(env, PACKAGE "JniWork");
    item_class = global_class(env, ITEM);
    supplier_class = global_class(env, "java/util/function/LongSupplier");
    string_class = global_class(env, "java/lang/String");
    number = (*env)->GetFieldID(env, item_class, "number", "J");
    next = (*env)->GetFieldID(env, item_class, "next", "L" ITEM ";");
    text = (*env)->GetFieldID(env, item_class, "text", "Ljava/lang/String;");
    words = (*env)->GetFieldID(env, item_class, "words", "[I");
    shared = (*env)->GetStaticFieldID(env, item_class, "shared", "L" ITEM ";");
    construct = (*env)->GetMethodID(env, item_class, "<init>", "(JLjava/lang/String;[I)V");
    get_as_long = (*env)->GetMethodID(env, supplier_class, "getAsLong", "()J");
    mix = (*env)->GetMethodID(env, item_class, "mix", "(IL" ITEM ";D)L" ITEM ";");
    descend = (*env)->GetStaticMethodID(env, work_class, "descend", "(IZ)J");
    run_each = (*env)->GetStaticMethodID(env, work_class, "runOnNativeThread", "()V");
    return JNI_VERSION_1_8;
}

static bool is_agents(const void *function) {
    Dl_info library;
    return dladdr(function, &library) != 0 && strstr(library.dli_fname, "prejni-agent") != NULL;
}

NATIVE(jstring, JniWork_replaced)(JNIEnv *env, UNUSED jclass owner) {
    char groups[64];
    snprintf(groups, sizeof groups, "%s%s%s%s",
             is_agents((const void *)(*env)->SetLongField) ? " data" : "",
             is_agents((const void *)(*env)->NewIntArray) ? " allocation" : "",
             is_agents((const void *)(*env)->CallLongMethod) ? " calls" : "",
             is_agents((const void *)(*env)->GetPrimitiveArrayCritical) ? " pins" : "");
    return (*env)->NewStringUTF(env, groups);
}

static void fill(jint *values, jsize count, jint first) {
    for (jsize i = 0; i < count; i++) {
        values[i] = first + i;
    }
}

static void require_filled(const jint *values, jsize count, jint first) {
    for (jsize i = 0; i < count; i++) {
        REQUIRE(values[i] == first + i);
    }
}

static void require_words(JNIEnv *env, jintArray array, jint first) {
    jint values[WORDS];
    REQUIRE((*env)->GetArrayLength(env, array) == WORDS);
    (*env)->GetIntArrayRegion(env, array, 0, WORDS, values);
    REQUIRE(!(*env)->ExceptionCheck(env));
    require_filled(values, WORDS, first);
}

static void require_text(JNIEnv *env, jobject item, const char *expected) {
    jstring string = (*env)->GetObjectField(env, item, text);
    const char *found = (*env)->GetStringUTFChars(env, string, NULL);
    REQUIRE(found != NULL && strcmp(found, expected) == 0);
    (*env)->ReleaseStringUTFChars(env, string, found);
    (*env)->DeleteLocalRef(env, string);
}

/* Reaches the one item by each kind of reference: a write through one must show through all. */
NATIVE(jlong, JniWork_touchData)
(JNIEnv *env, UNUSED jclass owner, jobjectArray holder) {
    jobject item = (*env)->GetObjectArrayElement(env, holder, 0);
    jobject global = (*env)->NewGlobalRef(env, item);
    jweak weak = (*env)->NewWeakGlobalRef(env, item);
    for (jint step = 0; step < STEPS; step++) {
        REQUIRE((*env)->PushLocalFrame(env, 8) == JNI_OK);
        jobject ways[] = {item, global, weak, (*env)->GetObjectField(env, item, next),
                          (*env)->GetObjectArrayElement(env, holder, 0)};
        jobject way = ways[(size_t)step % COUNT(ways)];
        (*env)->SetLongField(env, way, number, step + 1);
        REQUIRE((*env)->GetLongField(env, item, number) == step + 1);
        REQUIRE((*env)->IsSameObject(env, way, item));
        REQUIRE((*env)->IsInstanceOf(env, way, supplier_class));
        REQUIRE((*env)->IsSameObject(env, (*env)->GetObjectClass(env, way), item_class));
        require_text(env, way, "item");
        require_text(env, (*env)->GetStaticObjectField(env, item_class, shared), "item");

        jintArray array = (*env)->PopLocalFrame(env, (*env)->GetObjectField(env, way, words));
        jint *values = (*env)->GetIntArrayElements(env, array, NULL);
        require_filled(values, WORDS, step);
        fill(values, WORDS, step + 1);
        if (step % 2 == 0) {
            (*env)->SetIntArrayRegion(env, array, 0, WORDS, values);
        }
        (*env)->ReleaseIntArrayElements(env, array, values, step % 2 == 0 ? JNI_ABORT : 0);
        REQUIRE(!(*env)->ExceptionCheck(env));
        (*env)->DeleteLocalRef(env, array);
    }
    (*env)->DeleteWeakGlobalRef(env, weak);
    (*env)->DeleteGlobalRef(env, global);
    return STEPS;
}

static jobject new_item(JNIEnv *env, jint value) {
    static const jint zeros[WORDS];
    jint values[WORDS];
    REQUIRE((*env)->PushLocalFrame(env, 8) == JNI_OK);
    jintArray array = (*env)->NewIntArray(env, WORDS);
    (*env)->GetIntArrayRegion(env, array, 0, WORDS, values);
    REQUIRE(!(*env)->ExceptionCheck(env) && memcmp(values, zeros, sizeof zeros) == 0);
    fill(values, WORDS, value);
    (*env)->SetIntArrayRegion(env, array, 0, WORDS, values);
    REQUIRE(!(*env)->ExceptionCheck(env));
    jstring string = (*env)->NewStringUTF(env, "made in C");
    jobject item = (*env)->NewObject(env, item_class, construct, (jlong)value, string, array);
    REQUIRE(!(*env)->ExceptionCheck(env));
    return (*env)->PopLocalFrame(env, item);
}

/* Only local references hold the new objects, until they go to Java in an array. */
NATIVE(jobjectArray, JniWork_allocate)(JNIEnv *env, UNUSED jclass owner) {
    static char memory[KEPT];
    jobject items[KEPT];
    jobject buffers[KEPT];
    REQUIRE((*env)->EnsureLocalCapacity(env, 3 * KEPT) == JNI_OK);
    for (jint i = 0; i < KEPT; i++) {
        items[i] = new_item(env, i);
        buffers[i] = (*env)->NewDirectByteBuffer(env, memory + i, KEPT - i);
        REQUIRE(!(*env)->ExceptionCheck(env));
    }
    jobjectArray all = (*env)->NewObjectArray(env, KEPT, item_class, NULL);
    for (jint i = 0; i < KEPT; i++) {
        REQUIRE((*env)->GetDirectBufferAddress(env, buffers[i]) == memory + i);
        REQUIRE((*env)->GetDirectBufferCapacity(env, buffers[i]) == KEPT - i);
        REQUIRE((*env)->GetObjectArrayElement(env, all, i) == NULL);
        require_text(env, items[i], "made in C");
        require_words(env, (*env)->GetObjectField(env, items[i], words), i);
        (*env)->SetObjectArrayElement(env, all, i, items[i]);
        REQUIRE(!(*env)->ExceptionCheck(env));
    }
    return all;
}

static void nap(long microseconds) {
    nanosleep(&(struct timespec){.tv_nsec = 1000 * microseconds}, NULL);
}

/* Bounded, because the other thread may be waiting for a collection that this section holds up. */
static void linger(void) {
    is_holding = true;
    for (int naps = 0; naps < 100 && is_holding; naps++) {
        nap(1000);
    }
    nap(30000);
}

/* An array that moved inside its section would miss the writes. */
NATIVE(void, JniWork_holdArrays)
(JNIEnv *env, UNUSED jclass owner, jintArray outer, jintArray inner, jboolean lingers) {
    for (jint step = STEPS / 10; step > 0; step--) {
        jint *first = (*env)->GetPrimitiveArrayCritical(env, outer, NULL);
        jint *second = (*env)->GetPrimitiveArrayCritical(env, inner, NULL);
        if (step == 1 && lingers) {
            linger();
            /* This waits out a pause. */
            void *again = (*env)->GetPrimitiveArrayCritical(env, outer, NULL);
            (*env)->ReleasePrimitiveArrayCritical(env, outer, again, JNI_ABORT);
        }
        fill(second, WORDS, -step);
        (*env)->ReleasePrimitiveArrayCritical(env, inner, second, 0);
        fill(first, WORDS, step);
        (*env)->ReleasePrimitiveArrayCritical(env, outer, first, 0);
        require_words(env, outer, step);
        require_words(env, inner, -step);
    }
}

NATIVE(void, JniWork_awaitHolder)(UNUSED JNIEnv *env, UNUSED jclass owner) {
    while (!atomic_exchange(&is_holding, false)) {
        nap(100);
    }
}

NATIVE(jlong, JniWork_call)(JNIEnv *env, UNUSED jclass owner, jobject item, jobject other) {
    jlong sum = 0;
    for (jint step = 0; step < STEPS; step++) {
        jvalue arguments[] = {{.i = step}, {.l = other}, {.d = 0.5}};
        jobject same = step % 2 == 0 ? (*env)->CallObjectMethod(env, item, mix, step, other, 0.5)
                                     : (*env)->CallNonvirtualObjectMethodA(env, item, item_class,
                                                                           mix, arguments);
        REQUIRE(!(*env)->ExceptionCheck(env) && (*env)->IsSameObject(env, same, other));
        sum = (*env)->CallLongMethod(env, same, get_as_long);
        REQUIRE(!(*env)->ExceptionCheck(env) && sum == (jlong)step * (step + 1) / 2);
        (*env)->DeleteLocalRef(env, same);
    }
    return sum;
}

/* One level of a stack of native and Java frames by turns, whose deepest may throw. */
NATIVE(jlong, JniWork_descendInC)
(JNIEnv *env, jclass owner, jobject item, jint depth, jboolean throws) {
    jlong below = (*env)->CallStaticLongMethod(env, owner, descend, depth - 1, throws);
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    REQUIRE((thrown != NULL) == throws);
    (*env)->ExceptionClear(env);
    REQUIRE((*env)->IsInstanceOf(env, item, item_class));
    (*env)->SetLongField(env, item, number, depth);
    if (thrown != NULL) {
        (*env)->Throw(env, thrown);
    }
    return below + 1;
}

/* Uses the stack up in C, in frames so large that a compiled callee's probe skips the guard pages.
 */
NATIVE(void, JniWork_overflow)(JNIEnv *env, jclass owner, jobject item) {
    volatile char frame[40000];
    frame[0] = 0;
    (*env)->CallLongMethod(env, item, get_as_long);
    if (!(*env)->ExceptionCheck(env)) {
        Java_org_prejni_tests_safety_JniWork_overflow(env, owner, item);
    }
    REQUIRE(frame[0] == 0);
}

NATIVE(jstring, JniWork_askVersion)(JNIEnv *env, UNUSED jclass owner, jclass versioned) {
    jmethodID make = (*env)->GetMethodID(env, versioned, "<init>", "()V");
    jmethodID version = (*env)->GetMethodID(env, versioned, "toString", "()Ljava/lang/String;");
    jstring answer = NULL;
    for (jint step = 0; step < STEPS / 10; step++) {
        (*env)->DeleteLocalRef(env, answer);
        jobject instance = (*env)->NewObject(env, versioned, make);
        REQUIRE(!(*env)->ExceptionCheck(env));
        answer = (*env)->CallObjectMethod(env, instance, version);
        REQUIRE(!(*env)->ExceptionCheck(env) && (*env)->IsInstanceOf(env, answer, string_class));
        (*env)->DeleteLocalRef(env, instance);
    }
    return answer;
}

/* Below its calls there is no Java frame, and it attaches anew each time. */
static void *work_for_good(void *unused) {
    JNIEnv *env;
    while ((*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL) == JNI_OK) {
        for (jint step = 0; step < KEPT; step++) {
            jobject item = new_item(env, step);
            (*env)->CallStaticVoidMethod(env, work_class, run_each);
            REQUIRE(!(*env)->ExceptionCheck(env));
            require_text(env, item, "made in C");
            (*env)->DeleteLocalRef(env, item);
        }
        (*vm)->DetachCurrentThread(vm);
    }
    return unused;
}

NATIVE(void, JniWork_startNativeThread)(UNUSED JNIEnv *env, UNUSED jclass owner) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, work_for_good, NULL) == 0);
    pthread_detach(thread);
}
