/*
 * A binding that uses each part of the C API, for Sample.java. It is both C and C++, and builds for
 * any system.
 */
#include <prejni/prejni.h>

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define SAMPLE "com/example/Sample"
#define NATIVE(type, name) JNIEXPORT type JNICALL Java_com_example_Sample_##name
#define COUNT(array) (sizeof(array) / sizeof *(array))

#define SLOTS(name, type, Name, TYPE, member)                                                      \
    prejni_##name##_field member;                                                                  \
    prejni_static_##name##_field static_##member;

static struct {
    PREJNI_PRIMITIVES(SLOTS)
    prejni_object_field l;
    prejni_long_constant answer;
    prejni_int_field absent;
    prejni_peer peer;
    prejni_constructor create;
    prejni_method add;
    prejni_static_method twice;
    prejni_class failure;
} ids;

#define FIELDS(name, type, Name, TYPE, member)                                                     \
    PREJNI_FIELD(&ids.member, SAMPLE, #member),                                                    \
        PREJNI_FIELD(&ids.static_##member, SAMPLE, "static" #Name),

static const prejni_member members[] = {
    PREJNI_OBJECT_FIELD(&ids.l, SAMPLE, "l", "Ljava/lang/Object;"),
    PREJNI_FIELD(&ids.answer, SAMPLE, "ANSWER"),
    PREJNI_FIELD(&ids.absent, SAMPLE, "absent", PREJNI_OPTIONAL),
    PREJNI_FIELD(&ids.peer, SAMPLE, "address"),
    PREJNI_CONSTRUCTOR(&ids.create, SAMPLE, "()V"),
    PREJNI_METHOD(&ids.add, SAMPLE, "add", "(J)J"),
    PREJNI_METHOD(&ids.twice, SAMPLE, "twice", "(J)J"),
    PREJNI_CLASS(&ids.failure, "java/io/IOException"),
    PREJNI_PRIMITIVES(FIELDS)};
PREJNI_CHECKABLE(members);

static JavaVM *the_vm;
static prejni_table *table;
static prejni_callbacks *callbacks;

typedef struct {
    jint first;
    jdouble second;
} pair;

static const prejni_mapping pair_fields[] = {PREJNI_MAP(&ids.i, pair, first),
                                             PREJNI_MAP(&ids.d, pair, second)};

typedef struct {
    pthread_t thread;
    prejni_token token;
    jlong calls;
} caller;

static void *call_back(void *data) {
    const caller *self = (const caller *)data;
    jvalue one;
    one.j = 1;
    for (jlong i = 0; i < self->calls; i++) {
        if (prejni_callback_call(callbacks, self->token, &one, NULL) == PREJNI_NO_VM) {
            break;
        }
    }
    return NULL;
}

static void *throw_in_scope(void *data) {
    prejni_scope scope;
    JNIEnv *env = prejni_enter(&scope);
    if (env != NULL) {
        prejni_throw(env, ids.failure, "%s of %zu", (const char *)data, sizeof(jlong));
        prejni_leave(&scope);
    }
    return NULL;
}

static caller driver;

/* As drivers do. Without the exit guard, the thread stays in the dead JVM and this hangs. */
static void join_driver(void) {
    pthread_join(driver.thread, NULL);
    puts("the driver was joined");
    fflush(stdout);
}

static bool add_argument(JNIEnv *env, const prejni_argument *argument, void *data) {
    (void)env;
    jlong *sum = (jlong *)data;
    if (argument->kind == PREJNI_ARGUMENT_ARRAY) {
        *sum += argument->length;
    } else if (argument->kind == PREJNI_ARGUMENT_BOXED) {
        *sum += argument->type == PREJNI_TYPE_INT ? argument->value.i : argument->value.j;
    }
    return true;
}

PREJNI_BEGIN_

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    the_vm = vm;
    return prejni_bind(vm, members, COUNT(members), &table) == PREJNI_OK ? JNI_VERSION_1_6
                                                                         : JNI_ERR;
}

/* Also makes the set of callbacks, which needs a JNIEnv. */
NATIVE(jstring, open)(JNIEnv *env, jclass klass) {
    (void)klass;
    if (prejni_callbacks_new(env, NULL, NULL, &callbacks) != PREJNI_OK) {
        return NULL;
    }
    const char *reason = prejni_why_not_direct(env);
    if ((reason == NULL) != prejni_is_direct(ids.j) || prejni_is_bound(ids.absent)) {
        prejni_throw(env, ids.failure, "wrong handles: %" PRIx64 ", %" PRIx64, ids.j.bits,
                     ids.absent.bits);
        return NULL;
    }
    return PREJNI_JNI_(env)->NewStringUTF(env, reason == NULL ? "direct" : reason);
}

NATIVE(void, copyThroughStatics)(JNIEnv *env, jobject self, jobject to) {
#define COPY(name, type, Name, TYPE, member)                                                       \
    prejni_set_static_##name(env, ids.static_##member, prejni_get_##name(env, self, ids.member));  \
    prejni_set_##name(env, to, ids.member, prejni_get_static_##name(env, ids.static_##member));
    PREJNI_PRIMITIVES(COPY)
    prejni_set_object(env, to, ids.l, prejni_get_object(env, self, ids.l));
}

NATIVE(void, copyPair)(JNIEnv *env, jobject self, jobject to) {
    pair moved = {0, 0};
    if (prejni_read_fields(env, self, pair_fields, COUNT(pair_fields), &moved)) {
        prejni_write_fields(env, to, pair_fields, COUNT(pair_fields), &moved);
    }
}

NATIVE(void, count)(JNIEnv *env, jobject self, jint times) {
    for (jint i = 0; i < times; i++) {
        prejni_set_long(env, self, ids.j, prejni_get_long(env, self, ids.j) + 1);
    }
}

NATIVE(jlong, twiceTheAnswer)(JNIEnv *env, jclass klass) {
    (void)klass;
    jlong twice =
        prejni_call_static_long(env, ids.twice, prejni_get_long_constant(env, ids.answer));
    return PREJNI_JNI_(env)->ExceptionCheck(env) ? 0 : twice;
}

/* What a library without a table does, for the agent to see. */
NATIVE(jint, lookUp)(JNIEnv *env, jobject self) {
    jclass klass = PREJNI_JNI_(env)->FindClass(env, SAMPLE);
    jfieldID field = klass == NULL ? NULL : PREJNI_JNI_(env)->GetFieldID(env, klass, "plain", "I");
    return field == NULL ? 0 : PREJNI_JNI_(env)->GetIntField(env, self, field);
}

NATIVE(void, bindMisspelt)(JNIEnv *env, jclass klass) {
    (void)env;
    (void)klass;
    static prejni_long_field slot;
    static const prejni_member wrong[] = {PREJNI_FIELD(&slot, SAMPLE, "adress")};
    prejni_table *unbound;
    prejni_bind(the_vm, wrong, COUNT(wrong), &unbound);
}

NATIVE(jlong, sum)(JNIEnv *env, jclass klass, jobjectArray arguments) {
    (void)klass;
    jlong sum = 0;
    prejni_walk_arguments(env, arguments, add_argument, &sum);
    return sum;
}

NATIVE(jobject, newPeer)(JNIEnv *env, jclass klass) {
    (void)klass;
    static jint content = 7;
    return prejni_peer_new(env, ids.peer, &content, ids.create);
}

NATIVE(jint, content)(JNIEnv *env, jobject self) {
    const jint *content = (const jint *)prejni_peer_get(env, self, ids.peer);
    return content == NULL ? 0 : *content;
}

NATIVE(jboolean, close)(JNIEnv *env, jobject self) {
    return prejni_peer_take(env, self, ids.peer) != NULL;
}

NATIVE(void, addFromTwoThreads)(JNIEnv *env, jobject self, jlong calls, jboolean once) {
    prejni_token token = prejni_callback_add(env, callbacks, self, ids.add, once ? PREJNI_ONCE : 0);
    caller callers[2];
    for (size_t i = 0; i < COUNT(callers); i++) {
        callers[i].token = token;
        callers[i].calls = calls;
        if (pthread_create(&callers[i].thread, NULL, call_back, &callers[i]) != 0) {
            abort();
        }
    }
    for (size_t i = 0; i < COUNT(callers); i++) {
        pthread_join(callers[i].thread, NULL);
    }
    prejni_callback_cancel(callbacks, token);
}

NATIVE(void, throwOnAThread)(JNIEnv *env, jclass klass) {
    (void)env;
    (void)klass;
    static char word[] = "bytes";
    pthread_t thread;
    if (pthread_create(&thread, NULL, throw_in_scope, word) == 0) {
        pthread_join(thread, NULL);
    }
}

NATIVE(void, startDriver)(JNIEnv *env, jobject self) {
    driver.token = prejni_callback_add(env, callbacks, self, ids.add, 0);
    driver.calls = INT64_MAX;
    atexit(join_driver);
    if (pthread_create(&driver.thread, NULL, call_back, &driver) != 0) {
        abort();
    }
}

PREJNI_END_
