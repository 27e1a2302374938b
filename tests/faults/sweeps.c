/*
 * One attempt at each part of the C API, for CoreSweeps.java to repeat with every fault. An attempt
 * gives right answers until something fails, and then cleans up as a binding would.
 */
#include "faults.h"

#include <prejni/prejni.h>

#include <pthread.h>

#define PACKAGE "org/prejni/tests/faults/"
#define TARGET PACKAGE "Target"
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define EXPECT(condition)                                                                          \
    ((condition) ? (void)0 : faults_complain("sweeps.c:%d: not %s", __LINE__, #condition))

/* The arguments are a Target, and what the attempt's Java half says. */
#define ATTEMPT(name)                                                                              \
    static void name(JNIEnv *env, jobject target, jobject extra);                                  \
    JNIEXPORT void JNICALL Java_org_prejni_tests_faults_CoreSweeps_##name(                         \
        JNIEnv *env, __attribute__((unused)) jclass self, jobject target, jobject extra) {         \
        faults_jni->GetJavaVM(env, &vm);                                                           \
        faults_watch_locals();                                                                     \
        name(env, target, extra);                                                                  \
        faults_check_locals();                                                                     \
    }                                                                                              \
    static void name(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jobject target,  \
                     __attribute__((unused)) jobject extra)

/* Unless an exception is pending, evaluates the condition, which must then hold or throw. */
#define STEP(condition)                                                                            \
    do {                                                                                           \
        if (!threw(env)) {                                                                         \
            bool holds = (condition);                                                              \
            EXPECT(holds || threw(env));                                                           \
        }                                                                                          \
    } while (false)

static JavaVM *vm;

static bool threw(JNIEnv *env) {
    return faults_jni->ExceptionCheck(env);
}

static bool is_made(JNIEnv *env, jobject local) {
    (*env)->DeleteLocalRef(env, local);
    return local != NULL;
}

static struct {
    prejni_int_field number;
    prejni_static_long_field shared, inherited;
    prejni_int_constant answer, zero, twin;
    prejni_object_constant name;
    prejni_peer peer;
    prejni_method twice, fail, absent;
    prejni_static_method negate;
    prejni_constructor create;
    prejni_class klass, error, absent_class;
} ids;

#define MEMBERS(package)                                                                           \
    {                                                                                              \
        PREJNI_CLASS(&ids.klass, package "Target"),                                                \
            PREJNI_FIELD(&ids.number, package "Target", "number"),                                 \
            PREJNI_FIELD(&ids.shared, package "Target", "shared"),                                 \
            PREJNI_FIELD(&ids.inherited, package "Target", "inherited"),                           \
            PREJNI_FIELD(&ids.answer, package "Target", "ANSWER"),                                 \
            PREJNI_FIELD(&ids.zero, package "Target", "ZERO"),                                     \
            PREJNI_FIELD(&ids.twin, package "Target", "twin"),                                     \
            PREJNI_OBJECT_FIELD(&ids.name, package "Target", "NAME", "Ljava/lang/String;"),        \
            PREJNI_FIELD(&ids.peer, package "Target", "peer"),                                     \
            PREJNI_METHOD(&ids.twice, package "Target", "twice", "(I)I"),                          \
            PREJNI_METHOD(&ids.fail, package "Target", "fail", "()V"),                             \
            PREJNI_METHOD(&ids.absent, package "Target", "absent", "()V", PREJNI_OPTIONAL),        \
            PREJNI_METHOD(&ids.negate, package "Target", "negate", "(I)I"),                        \
            PREJNI_CONSTRUCTOR(&ids.create, package "Target", "()V"),                              \
            PREJNI_CLASS(&ids.absent_class, package "Absent", PREJNI_OPTIONAL),                    \
            PREJNI_CLASS(&ids.error, "java/lang/ArithmeticException"),                             \
    }

static const prejni_member members[] = MEMBERS(PACKAGE);
static const prejni_member shaded_members[] = MEMBERS("faults/");

static void use_handles(JNIEnv *env, jobject target) {
    EXPECT(!prejni_is_bound(ids.absent) && !prejni_is_bound(ids.absent_class));
    STEP(prejni_get_int(env, target, ids.number) == 7);
    STEP(prejni_get_static_long(env, ids.shared) == 8);
    STEP(prejni_get_static_long(env, ids.inherited) == 9);
    STEP(prejni_get_int_constant(env, ids.answer) == 42);
    STEP(prejni_get_int_constant(env, ids.zero) == 0);
    STEP(prejni_get_int_constant(env, ids.twin) == 2);
    STEP(is_made(env, prejni_get_object_constant(env, ids.name)));
    STEP(prejni_call_int(env, target, ids.twice, 4) == 8);
    STEP(prejni_call_static_int(env, ids.negate, 4) == -4);
    STEP(prejni_is_instance(env, target, ids.klass));
    STEP(is_made(env, prejni_class_of(env, ids.klass)));
    STEP(is_made(env, prejni_new(env, ids.create)));
    STEP(is_made(env, prejni_new_a(env, ids.create, NULL)));
    STEP(is_made(env, prejni_new_array(env, ids.klass, 2)));
    jobject made = NULL;
    STEP((made = prejni_peer_new(env, ids.peer, &ids, ids.create)) != NULL);
    STEP(prejni_peer_get(env, made, ids.peer) == &ids);
    STEP(prejni_peer_take(env, made, ids.peer) == &ids);
    STEP(prejni_peer_take(env, made, ids.peer) == NULL);
    is_made(env, made);
    made = NULL;
    STEP((made = prejni_peer_new_a(env, ids.peer, &ids, ids.create, NULL)) != NULL);
    STEP(prejni_peer_get_or_throw(env, made, ids.peer, ids.error) == &ids);
    is_made(env, made);
}

static prejni_table *bind(JNIEnv *env, const prejni_member *rows, const prejni_options *options) {
    prejni_table *table = NULL;
    prejni_status status = prejni_bind_with(vm, rows, COUNT(members), options, &table);
    EXPECT((status == PREJNI_OK) == (table != NULL) && (status == PREJNI_OK) != threw(env));
    EXPECT(status != PREJNI_MISMATCH && (table != NULL || !prejni_is_bound(ids.klass)));
    return table;
}

ATTEMPT(bindEagerly) {
    prejni_table *table = bind(env, members, NULL);
    if (table != NULL) {
        use_handles(env, target);
    }
    prejni_unbind(table);
}

/* `extra` is the Target's loader. */
ATTEMPT(bindLazily) {
    static const prejni_relocation elsewhere = {"com.example", "net.plugin"};
    prejni_options options = PREJNI_OPTIONS_INIT;
    options.at_first_use = true;
    options.loader = extra;
    options.relocations = &elsewhere;
    options.relocation_count = 1;
    options.loading_class = "faults/CoreSweeps";
    prejni_table *table = bind(env, shaded_members, &options);
    STEP(prejni_ready(env, table));
    if (!threw(env)) {
        use_handles(env, target);
    }
    prejni_unbind(table);
}

static jint seven(__attribute__((unused)) JNIEnv *env, __attribute__((unused)) jclass klass) {
    return 7;
}

ATTEMPT(registerNatives) {
    static const prejni_native natives[] = {
        PREJNI_STATIC_NATIVE(seven, PACKAGE "CoreSweeps$Registered", "seven", "()I"),
        PREJNI_STATIC_NATIVE(seven, PACKAGE "CoreSweeps$Registered", "absent", "()I",
                             PREJNI_OPTIONAL),
        PREJNI_STATIC_NATIVE(seven, PACKAGE "Absent", "seven", "()I", PREJNI_OPTIONAL),
        PREJNI_STATIC_NATIVE(seven, PACKAGE "CoreSweeps$Registered", "again", "()I"),
    };
    prejni_table *table = NULL;
    if (prejni_bind(vm, NULL, 0, &table) == PREJNI_OK) {
        prejni_status status = prejni_register_natives(env, table, natives, COUNT(natives));
        EXPECT(status != PREJNI_MISMATCH && (status == PREJNI_OK) != threw(env));
    }
    prejni_unbind(table);
}

ATTEMPT(findLoader) {
    STEP(is_made(env, prejni_loader_of(env, TARGET)));
    STEP(is_made(env, prejni_loader_of(env, "[L" TARGET ";")));
}

static void refuse(JNIEnv *env, const prejni_member *rows, size_t count) {
    prejni_table *table = NULL;
    prejni_status status = prejni_bind(vm, rows, count, &table);
    EXPECT(status != PREJNI_OK && table == NULL && threw(env));
    prejni_unbind(table);
    jthrowable thrown = faults_jni->ExceptionOccurred(env);
    if (thrown != NULL) {
        faults_jni->ExceptionClear(env);
        jclass mismatch = faults_jni->FindClass(env, "java/lang/UnsatisfiedLinkError");
        EXPECT((status == PREJNI_MISMATCH) == faults_jni->IsInstanceOf(env, thrown, mismatch));
        faults_jni->Throw(env, thrown);
    }
}

ATTEMPT(bindMismatches) {
    static const prejni_member rows[] = {
        PREJNI_FIELD(&ids.shared, TARGET, "inheritd"),
        PREJNI_FIELD(&ids.answer, TARGET, "changing"),
        PREJNI_METHOD(&ids.twice, TARGET, "negate", "(I)I"),
        PREJNI_CONSTRUCTOR(&ids.create, TARGET, "(J)V"),
        PREJNI_CLASS(&ids.klass, PACKAGE "Absent"),
    };
    refuse(env, rows, COUNT(rows));
}

/* `extra` is a loader that has not initialised the class. */
ATTEMPT(bindUninitialised) {
    prejni_options options = {.size = sizeof options, .loader = extra};
    prejni_table *table = bind(env, members, &options);
    jobject made = NULL;
    STEP(prejni_get_static_long(env, ids.shared) == 8);
    STEP((made = prejni_new(env, ids.create)) != NULL);
    if (!threw(env)) {
        use_handles(env, made);
    }
    is_made(env, made);
    prejni_unbind(table);
}

/* `extra` is a loader that lacks the constant's type, which JNI has no need of. */
ATTEMPT(bindConstantOfAbsentType) {
    static const prejni_member row =
        PREJNI_OBJECT_FIELD(&ids.name, TARGET "$Needy", "NOTHING", "L" TARGET "$Hidden;");
    prejni_options options = {.size = sizeof options, .loader = extra};
    prejni_table *table = NULL;
    STEP(prejni_bind_with(vm, &row, 1, &options, &table) == PREJNI_OK);
    STEP(prejni_get_object_constant(env, ids.name) == NULL);
    prejni_unbind(table);
}

/* On the direct path and from the cache these make no JNI call, so they must work anywhere. */
ATTEMPT(cleanUpAfterThrowing) {
    prejni_table *table = bind(env, members, NULL);
    jobject made = NULL;
    STEP((made = prejni_peer_new(env, ids.peer, &ids, ids.create)) != NULL);
    if (made != NULL) {
        prejni_throw(env, ids.error, "thrown first");
        EXPECT(prejni_get_int_constant(env, ids.zero) == 0);
        EXPECT(prejni_peer_take(env, made, ids.peer) == &ids || faults_fired() != NULL);
        is_made(env, made);
    }
    prejni_unbind(table);
}

/* As a library that knows nothing of prejni: the second round may come from the agent's cache. */
ATTEMPT(lookUp) {
    jclass klass = faults_jni->GetObjectClass(env, target);
    for (int round = 0; round < 2; round++) {
#define LOOK_UP(function, ...)                                                                     \
    {                                                                                              \
        void *id = NULL;                                                                           \
        STEP((id = (*env)->function(env, klass, __VA_ARGS__)) != NULL);                            \
        EXPECT(id == NULL ||                                                                       \
               (!threw(env) && id == faults_jni->function(env, klass, __VA_ARGS__)));              \
    }
        LOOK_UP(GetFieldID, "number", "I")
        LOOK_UP(GetStaticFieldID, "inherited", "J")
        LOOK_UP(GetMethodID, "twice", "(I)I")
        LOOK_UP(GetStaticMethodID, "negate", "(I)I")
        jclass found = NULL;
        STEP((found = (*env)->FindClass(env, "java/lang/Cloneable")) != NULL);
        EXPECT(found == NULL || (!threw(env) && faults_jni->IsInstanceOf(env, target, found)));
        is_made(env, found);
    }
}

/* The attempts from here on use a table that lasts. */
ATTEMPT(bindForGood) {
    /* Volatile, so that it stays where the search for leaks finds it. */
    static prejni_table *volatile table;
    EXPECT((table = bind(env, members, NULL)) != NULL);
}

ATTEMPT(throwFormatted) {
    prejni_throw(env, ids.error, "%d is odd", 3);
}

ATTEMPT(refuseArgument) {
    EXPECT(prejni_call_int(env, target, ids.twice, 0.5) == 0);
}

ATTEMPT(refuseCount) {
    EXPECT(prejni_call_static_int(env, ids.negate) == 0);
}

ATTEMPT(useClosedPeer) {
    EXPECT(prejni_peer_get(env, target, ids.peer) == NULL);
}

ATTEMPT(acquireClosedPeer) {
    EXPECT(prejni_peer_acquire(env, target, (prejni_counted_peer){ids.peer, ids.error}) == NULL);
}

static void count_and_throw(JNIEnv *env, void *destroyed) {
    EXPECT(!threw(env));
    ++*(int *)destroyed;
    prejni_throw(env, ids.error, "from the destructor");
}

/* More pointers are in use than there are slots. The last is closed then, and its user throws. */
ATTEMPT(closePeerInUse) {
    const prejni_counted_peer peer = {ids.peer, ids.error};
    int destroyed[513] = {0};
    size_t held = 0;
    while (held < COUNT(destroyed) && !threw(env)) {
        prejni_peer_set(env, target, ids.peer, &destroyed[held]);
        held += prejni_peer_acquire(env, target, peer) != NULL;
    }
    bool is_closed = false;
    STEP((is_closed = prejni_peer_close(env, target, peer, count_and_throw)));
    prejni_throw(env, ids.error, "thrown first");
    while (held > 0) {
        EXPECT(destroyed[--held] == 0);
        prejni_peer_release(env, &destroyed[held]);
        EXPECT(destroyed[held] == (is_closed && held == COUNT(destroyed) - 1));
    }
    EXPECT(threw(env));
}

static bool add_up(JNIEnv *env, const prejni_argument *argument, void *sum) {
    (void)env;
    *(jlong *)sum += argument->kind == PREJNI_ARGUMENT_BOXED   ? argument->value.i
                     : argument->kind == PREJNI_ARGUMENT_ARRAY ? argument->length
                                                               : 100;
    return true;
}

/* `extra` is {10, new float[3], "", null}. */
ATTEMPT(walkArguments) {
    jlong sum = 0;
    STEP(prejni_walk_arguments(env, extra, add_up, &sum) == PREJNI_OK && sum == 213);
}

/* The text is too long for the stack, and its UTF-8 outgrows the first guess. */
ATTEMPT(convertStrings) {
    size_t length = 0;
    char *utf8 = NULL;
    STEP((utf8 = prejni_to_utf8(env, extra, &length)) != NULL && length == 6000);
    STEP(is_made(env, prejni_new_string(env, utf8, length)));
    prejni_free_utf8(utf8);
    STEP(is_made(env, prejni_new_byte_array(env, "abc", 3)));
}

/* `extra` is a long[4]. */
ATTEMPT(acquireSpans) {
    static char memory[8];
    jobject buffer = NULL;
    STEP((buffer = prejni_new_buffer(env, memory, sizeof memory)) != NULL);
    prejni_span spans[] = {
        prejni_long_span(extra, 0, 1, PREJNI_WRITE | PREJNI_CRITICAL),
        prejni_long_span(extra, 1, 1, PREJNI_WRITE),
        prejni_buffer_span(buffer, 2, 0, PREJNI_WRITE | PREJNI_TO_END),
        prejni_long_span(extra, 2, 1, PREJNI_READ),
        prejni_long_span(extra, 3, 1, PREJNI_READ | PREJNI_CRITICAL),
    };
    if (buffer != NULL && prejni_acquire(env, spans, COUNT(spans))) {
        bool is_right = spans[2].data == memory + 2 && spans[2].length == 6;
        prejni_release(env, spans, COUNT(spans));
        EXPECT(is_right && !threw(env));
    } else {
        EXPECT(threw(env));
    }
    is_made(env, buffer);
}

/* `extra` is a read-only buffer. */
ATTEMPT(refuseSpan) {
    prejni_span span = prejni_buffer_span(extra, 0, 1, PREJNI_WRITE);
    EXPECT(!prejni_acquire(env, &span, 1));
}

/* Runs it on this thread, and then on one that the JVM does not know. */
static void run_on_both_threads(void *(*work)(void *), void *data) {
    work(data);
    pthread_t thread;
    if (pthread_create(&thread, NULL, work, data) == 0) {
        pthread_join(thread, NULL);
    }
}

static void *enter_scope(void *unused) {
    prejni_scope scope;
    JNIEnv *env = prejni_enter(&scope);
    EXPECT(env != NULL || faults_fired() != NULL);
    if (env != NULL) {
        EXPECT(!threw(env));
        prejni_throw(env, ids.error, "for the handler");
        prejni_leave(&scope);
    }
    EXPECT(!prejni_in_inline_callback());
    return unused;
}

ATTEMPT(startThreads) {
    STEP(prejni_threads_init(env) == PREJNI_OK);
}

ATTEMPT(enterScopes) {
    STEP(prejni_threads_init(env) == PREJNI_OK);
    if (!threw(env)) {
        run_on_both_threads(enter_scope, NULL);
        EXPECT(!threw(env));
    }
}

typedef struct {
    prejni_callbacks *set;
    prejni_token twice;
    prejni_token fail;
} callbacks;

static void *call_back(void *data) {
    const callbacks *tokens = data;
    jvalue result;
    prejni_status status =
        prejni_callback_call(tokens->set, tokens->twice, &(jvalue){.i = 21}, &result);
    EXPECT(status == PREJNI_OK ? result.i == 42 : result.j == 0 && faults_fired() != NULL);
    status = prejni_callback_call(tokens->set, tokens->fail, NULL, NULL);
    EXPECT(status == PREJNI_EXCEPTION || (status == PREJNI_NO_VM && faults_fired() != NULL));
    return NULL;
}

static void *cancel(void *data) {
    const callbacks *tokens = data;
    EXPECT(prejni_callback_cancel(tokens->set, tokens->twice));
    return NULL;
}

ATTEMPT(callBack) {
    callbacks tokens = {0};
    STEP(prejni_callbacks_new(env, NULL, NULL, &tokens.set) == PREJNI_OK);
    STEP((tokens.twice = prejni_callback_add(env, tokens.set, target, ids.twice, 0)) != NULL);
    STEP((tokens.fail = prejni_callback_add(env, tokens.set, target, ids.fail, 0)) != NULL);
    pthread_t thread;
    if (!threw(env)) {
        run_on_both_threads(call_back, &tokens);
        EXPECT(!threw(env));
        if (pthread_create(&thread, NULL, cancel, &tokens) == 0) {
            pthread_join(thread, NULL);
        }
    }
    prejni_callbacks_free(tokens.set);
}

/* Whatever fails, a caller whose callback ran must end with an exception. */
ATTEMPT(throwToCaller) {
    prejni_callbacks *set = NULL;
    prejni_token token = NULL;
    STEP(prejni_callbacks_new(env, NULL, NULL, &set) == PREJNI_OK);
    STEP((token = prejni_callback_add(env, set, target, ids.fail, PREJNI_TO_CALLER)) != NULL);
    if (!threw(env)) {
        prejni_caller caller;
        prejni_caller_begin(&caller);
        bool has_run = prejni_callback_call(set, token, NULL, NULL) == PREJNI_EXCEPTION;
        EXPECT(!threw(env) && has_run == prejni_caller_has_exception());
        prejni_scope scope;
        if (prejni_enter(&scope) != NULL) {
            prejni_throw(env, ids.error, "for the handler");
            prejni_leave_to_caller(&scope);
        }
        /* After a fault, prejni_caller_end has to throw with no help. */
        if (!has_run || faults_fired() == NULL) {
            prejni_throw(env, ids.error, "thrown later");
        }
        EXPECT((prejni_caller_end(env, &caller) || !has_run) && threw(env));
    }
    prejni_callbacks_free(set);
}

typedef struct {
    prejni_dispatcher *dispatcher;
    prejni_token token;
    jlong calls;
    /* What a callback that runs gives back, and how many calls were said to run. */
    jlong result;
    jlong accepted;
} burst;

static void *dispatch_burst(void *data) {
    burst *work = data;
    for (jlong i = 0; i < work->calls; i++) {
        jlong result;
        bool runs = prejni_dispatch(work->dispatcher, work->token, 1, 2, 3, &result) == PREJNI_OK;
        EXPECT(runs ? result == work->result : result == 0 && faults_fired() != NULL);
        work->accepted += runs;
    }
    return NULL;
}

JNIEXPORT jlong JNICALL Java_org_prejni_tests_faults_CoreSweeps_open(JNIEnv *env, jclass self,
                                                                     jobject object) {
    (void)self;
    prejni_dispatcher *dispatcher = NULL;
    faults_watch_locals();
    STEP(prejni_dispatcher_open(env, object, &dispatcher) == PREJNI_OK);
    EXPECT((dispatcher == NULL) == threw(env));
    faults_check_locals();
    return (intptr_t)dispatcher;
}

JNIEXPORT jlong JNICALL Java_org_prejni_tests_faults_CoreSweeps_dispatch(JNIEnv *env, jclass self,
                                                                         jlong dispatcher,
                                                                         jlong token, jlong calls,
                                                                         jlong result) {
    (void)self;
    burst work = {(prejni_dispatcher *)dispatcher, (prejni_token)token, calls, result, 0};
    faults_watch_locals();
    run_on_both_threads(dispatch_burst, &work);
    EXPECT(!threw(env));
    faults_check_locals();
    return work.accepted;
}

JNIEXPORT void JNICALL Java_org_prejni_tests_faults_CoreSweeps_close(JNIEnv *env, jclass self,
                                                                     jlong dispatcher) {
    (void)self;
    prejni_dispatcher_close((prejni_dispatcher *)dispatcher);
    EXPECT(!threw(env));
}
