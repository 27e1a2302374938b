/* Program's native methods: the references that steps work on, and the loop over the steps. */
#include "steps.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    MOST_SAMPLES = 256,
    MOST_LOCALS = 8192,
    MOST_FRAMES = 8
};

typedef struct {
    jobject reference;
    kind its_kind;
} local;

/* What one call of a native method holds. A deleted reference is NULL. */
typedef struct {
    local locals[MOST_LOCALS];
    int count;
    int frame_starts[MOST_FRAMES];
    int frames;
} scope;

FILE *trace;
jvmtiEnv *jvmti;
jclass program;

static JavaVM *vm;
static uint64_t state;
static scope *current;
static jmethodID describe, take_log, lazy_class;
static jweak cleared;
static struct {
    jobject global;
    jweak weak;
    kind its_kind;
} samples[MOST_SAMPLES];
static int sample_count;

uint64_t random_bits(void) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state ^ state >> 32;
}

int below(int limit) {
    return (int)((random_bits() >> 33) % (uint64_t)limit);
}

static jobject keep(jobject reference, kind its_kind) {
    if (reference != NULL && current->count < MOST_LOCALS) {
        current->locals[current->count++] = (local){reference, its_kind};
    }
    return reference;
}

/* As often one of the latest as any. */
static local *some_local(void) {
    static local none;
    int among = current->count > 16 && below(2) ? 16 : current->count;
    return among == 0 ? &none : &current->locals[current->count - 1 - below(among)];
}

jobject pick(JNIEnv *env, kind wanted) {
    for (int tries = below(12); tries > 0; tries--) {
        const local *found = some_local();
        if (found->reference != NULL && (wanted == ANY || found->its_kind == wanted)) {
            return found->reference;
        }
    }
    int i;
    do {
        i = below(sample_count);
    } while (wanted != ANY && samples[i].its_kind != wanted);
    switch (below(8)) {
    case 0:
        return samples[i].weak;
    case 1:
    case 2:
        return samples[i].global;
    case 3: {
        /* A concurrent marking has to hear of it. */
        jobject strong = JNI(NewLocalRef, samples[i].weak);
        expect_passed_on(env);
        return keep(strong, samples[i].its_kind);
    }
    default:
        return keep(JNI(NewLocalRef, samples[i].global), samples[i].its_kind);
    }
}

jobject pick_or_null(JNIEnv *env, kind wanted) {
    int choice = below(16);
    return choice == 0 ? NULL : choice == 1 ? cleared : pick(env, wanted);
}

void show_bytes(const void *bytes, size_t size) {
    uint64_t hash = size;
    for (size_t i = 0; i < size; i++) {
        hash = hash * 1099511628211U + ((const uint8_t *)bytes)[i];
    }
    TRACE(" #%llx", (unsigned long long)hash);
}

/* Takes over the reference. */
static void print(JNIEnv *env, jstring text) {
    if (text != NULL) {
        const char *bytes = JNI(GetStringUTFChars, text, NULL);
        TRACE(" %s", bytes);
        JNI(ReleaseStringUTFChars, text, bytes);
        JNI(DeleteLocalRef, text);
    }
}

static void print_object(JNIEnv *env, jobject object) {
    print(env, JNI(CallStaticObjectMethod, program, describe, object));
}

void show(JNIEnv *env, jobject reference, kind its_kind) {
    TRACE(reference == NULL ? " NULL" : " reference");
    print_object(env, keep(reference, its_kind));
}

jclass new_lazy_class(JNIEnv *env) {
    return keep(JNI(CallStaticObjectMethod, program, lazy_class, below(4) == 0), ANY);
}

static void delete_some(JNIEnv *env, int count) {
    for (int i = 0; i < count; i++) {
        local *gone = some_local();
        JNI(DeleteLocalRef, gone->reference);
        gone->reference = NULL;
    }
}

static void pop_frame(JNIEnv *env) {
    jobject kept = pick_or_null(env, ANY);
    current->count = current->frame_starts[--current->frames];
    show(env, JNI(PopLocalFrame, kept), ANY);
}

static void frame_step(JNIEnv *env) {
    static const jint capacities[] = {0, 1, 16, 100, 65536, 65537, -1};
    if (current->frames > below(MOST_FRAMES)) {
        pop_frame(env);
    } else if (current->frames == 0 && below(4) == 0) {
        /* With no frame to pop, the VM returns its argument. */
        jobject kept = pick_or_null(env, ANY);
        TRACE(" %d", JNI(PopLocalFrame, kept) == kept);
    } else {
        jint status = JNI(PushLocalFrame, capacities[below(COUNT(capacities))]);
        TRACE(" %d", status);
        if (status == JNI_OK) {
            current->frame_starts[current->frames++] = current->count;
        }
    }
}

/* A slot that is given out twice shows as another object. */
static void reference_step(JNIEnv *env) {
    int many = below(100) == 0 ? 3000 : below(10) == 0 ? 70 : 2;
    for (int i = below(many); i > 0; i--) {
        const local *from = some_local();
        int sample = below(sample_count);
        if (from->reference != NULL && below(2)) {
            keep(JNI(NewLocalRef, from->reference), from->its_kind);
        } else {
            keep(JNI(NewLocalRef, samples[sample].global), samples[sample].its_kind);
        }
    }
    delete_some(env, below(2 * many));
    jobject object = pick_or_null(env, ANY);
    jobject copy = JNI(NewLocalRef, object);
    TRACE(" %d", copy == NULL ? -1 : (int)(*env)->GetObjectRefType(env, copy));
    show(env, copy, ANY);
    print_object(env, some_local()->reference);
}

/* Sometimes the next step finds the exception still pending. */
static void end_step(JNIEnv *env, bool may_leave_pending) {
    TRACE(" pending %d", JNI0(ExceptionCheck));
    jthrowable thrown = JNI0(ExceptionOccurred);
    (*env)->ExceptionClear(env);
    if (thrown != NULL) {
        print_object(env, thrown);
    }
    print(env, JNI(CallStaticObjectMethod, program, take_log));
    if (thrown != NULL && may_leave_pending && below(3) == 0) {
        (*env)->Throw(env, thrown);
    }
    JNI(DeleteLocalRef, thrown);
    TRACE("\n");
}

NATIVE(void, run)(JNIEnv *env, jclass self, jint count) {
#define STEP(name)                                                                                 \
    { #name, name##_step }
    static const struct {
        const char *name;
        void (*take)(JNIEnv *);
    } steps[] = {STEP(field),  STEP(field),        STEP(array),      STEP(array),
                 STEP(array),  STEP(object_array), STEP(critical),   STEP(string),
                 STEP(string), STEP(new_string),   STEP(buffer),     STEP(type),
                 STEP(frame),  STEP(reference),    STEP(new_object), STEP(call),
                 STEP(call),   STEP(call),         STEP(call),       STEP(call)};
    (void)self;
    scope *outer = current;
    current = calloc(1, sizeof *current);
    if (current == NULL) {
        abort();
    }
    for (int i = count; i > 0; i--) {
        int step = below(COUNT(steps));
        TRACE("%s:", steps[step].name);
        steps[step].take(env);
        end_step(env, i > 1);
    }
    /* A native method may return with frames still pushed, but they would pile up. */
    while (current->frames > 0 && outer == NULL) {
        pop_frame(env);
    }
    free(current);
    current = outer;
}

static void *run_attached(void *count) {
    JNIEnv *env;
    if ((*vm)->AttachCurrentThread(vm, (void **)&env, NULL) != JNI_OK) {
        abort();
    }
    Java_org_prejni_tests_differential_Program_run(env, program, *(jint *)count);
    (*vm)->DetachCurrentThread(vm);
    return NULL;
}

NATIVE(void, runOnNativeThread)(JNIEnv *env, jclass self, jint count) {
    (void)env;
    (void)self;
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_attached, &count) != 0) {
        abort();
    }
    pthread_join(thread, NULL);
}

NATIVE(void, start)(JNIEnv *env, jclass self, jstring path, jlong seed, jobject garbage) {
    const char *name = (*env)->GetStringUTFChars(env, path, NULL);
    trace = fopen(name, "w");
    (*env)->ReleaseStringUTFChars(env, path, name);
    (*env)->GetJavaVM(env, &vm);
    if (trace == NULL || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK) {
        abort();
    }
    state = (uint64_t)seed;
    program = (*env)->NewGlobalRef(env, self);
    cleared = (*env)->NewWeakGlobalRef(env, garbage);
    describe =
        (*env)->GetStaticMethodID(env, self, "describe", "(Ljava/lang/Object;)Ljava/lang/String;");
    take_log = (*env)->GetStaticMethodID(env, self, "takeLog", "()Ljava/lang/String;");
    lazy_class = (*env)->GetStaticMethodID(env, self, "newLazyClass", "(Z)Ljava/lang/Class;");
}

NATIVE(jboolean, isGarbageGone)(JNIEnv *env, jclass self) {
    (void)self;
    return (*env)->IsSameObject(env, cleared, NULL);
}

NATIVE(void, addSample)(JNIEnv *env, jclass self, jint its_kind, jobject object) {
    (void)self;
    if (sample_count == MOST_SAMPLES) {
        abort();
    }
    samples[sample_count].global = (*env)->NewGlobalRef(env, object);
    samples[sample_count].weak = (*env)->NewWeakGlobalRef(env, object);
    samples[sample_count++].its_kind = (kind)its_kind;
}

NATIVE(jint, redefine)(JNIEnv *env, jclass self, jclass klass, jbyteArray file) {
    (void)self;
    jbyte *bytes = (*env)->GetByteArrayElements(env, file, NULL);
    jvmtiClassDefinition definition = {klass, (*env)->GetArrayLength(env, file),
                                       (unsigned char *)bytes};
    (*jvmti)->AddCapabilities(jvmti, &(jvmtiCapabilities){.can_redefine_classes = 1});
    jvmtiError error = (*jvmti)->RedefineClasses(jvmti, 1, &definition);
    (*env)->ReleaseByteArrayElements(env, file, bytes, JNI_ABORT);
    return (jint)error;
}

NATIVE(void, finish)(JNIEnv *env, jclass self, jstring last_line) {
    (void)self;
    print(env, last_line);
    fclose(trace);
}
