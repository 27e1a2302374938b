/* The native half of FirstUse.java: a library that its own classes load from their initialisers. */
#include "check.h"

#include <pthread.h>

#define NESTED(name) PACKAGE "FirstUse$" name

static prejni_long_field context;
static prejni_static_int_field compress_level, decompress_level, slow_value, failing_value;
static prejni_int_constant failing_constant;
static jint loads;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    static const prejni_member members[] = {
        PREJNI_FIELD(&context, NESTED("Compressor"), "context"),
        PREJNI_FIELD(&compress_level, NESTED("Compressor"), "level"),
        PREJNI_FIELD(&decompress_level, NESTED("Decompressor"), "level"),
        PREJNI_FIELD(&slow_value, NESTED("Slow"), "value"),
        PREJNI_FIELD(&failing_value, NESTED("Failing"), "value"),
        PREJNI_FIELD(&failing_constant, NESTED("Failing"), "CONSTANT"),
    };
    static prejni_table *table;
    loads++;
    return prejni_bind(vm, members, PREJNI_COUNT(members), &table) == PREJNI_OK ? JNI_VERSION_1_8
                                                                                : JNI_ERR;
}

NATIVE(jint, FirstUse_loads)(JNIEnv *env, jclass self) {
    (void)self;
    bool is_direct = prejni_why_not_direct(env) == NULL;
    CHECK(prejni_is_direct(context) == is_direct && prejni_is_direct(slow_value) == is_direct);
    return loads;
}

NATIVE(jlong, FirstUse_context)(JNIEnv *env, jclass self, jobject compressor) {
    (void)self;
    return prejni_get_long(env, compressor, context);
}

/* Through copies, which know nothing of what happens to the slots. */
NATIVE(jint, FirstUse_read)(JNIEnv *env, jclass self, jint which) {
    (void)self;
    const prejni_static_int_field copies[] = {compress_level, decompress_level, slow_value,
                                              failing_value};
    return which < (jint)PREJNI_COUNT(copies) ? prejni_get_static_int(env, copies[which])
                                              : prejni_get_int_constant(env, failing_constant);
}

static struct {
    prejni_static_int_field number;
    prejni_static_object_field text;
    prejni_int_constant constant;
    prejni_long_field field;
    prejni_peer peer;
    prejni_static_method get;
    prejni_method method;
    prejni_constructor create;
    prejni_class klass, array, other;
} ids;
static prejni_table *lazy_table;

NATIVE(void, FirstUse_bindLazy)(JNIEnv *env, jclass self, jobject loader) {
    (void)self;
    static const prejni_member members[] = {
        PREJNI_FIELD(&ids.number, NESTED("Lazy"), "number"),
        PREJNI_OBJECT_FIELD(&ids.text, NESTED("Lazy"), "text", "Ljava/lang/String;"),
        PREJNI_FIELD(&ids.constant, NESTED("Lazy"), "CONSTANT"),
        PREJNI_FIELD(&ids.field, NESTED("Lazy"), "field"),
        PREJNI_FIELD(&ids.peer, NESTED("Lazy"), "field"),
        PREJNI_METHOD(&ids.get, NESTED("Lazy"), "get", "()I"),
        PREJNI_METHOD(&ids.method, NESTED("Lazy"), "take", "(L" NESTED("Hidden") ";)V"),
        PREJNI_CONSTRUCTOR(&ids.create, NESTED("Lazy"), "()V"),
        PREJNI_CLASS(&ids.klass, NESTED("Lazy")),
        PREJNI_CLASS(&ids.array, "[L" NESTED("Parent") ";"),
        PREJNI_CLASS(&ids.other, NESTED("Parent")),
    };
    prejni_options options = PREJNI_OPTIONS_INIT;
    options.loader = loader;
    prejni_unbind(lazy_table);
    CHECK(prejni_bind_with(vm_of(env), members, PREJNI_COUNT(members), &options, &lazy_table) ==
          PREJNI_OK);
    CHECK(prejni_is_bound(ids.number) && !prejni_is_instance(env, NULL, ids.array));
}

static void *ask_detached(void *unused) {
    (void)unused;
    return prejni_method_id(ids.method);
}

static bool gets_id_detached(void) {
    pthread_t thread;
    void *id = NULL;
    return pthread_create(&thread, NULL, ask_detached, NULL) == 0 &&
           pthread_join(thread, &id) == 0 && id != NULL;
}

static bool keeps_pending_exception(JNIEnv *env) {
    (*env)->ThrowNew(env, (*env)->FindClass(env, NULL_POINTER), "thrown first");
    bool is_right =
        prejni_get_int_constant(env, ids.constant) == 6 && prejni_field_id(ids.field) != NULL;
    return threw(env, NULL_POINTER) && is_right;
}

/* Makes one kind of use, or returns false if there are no more. */
NATIVE(jboolean, FirstUse_useLazy)(JNIEnv *env, jclass self, jint kind) {
    jobject made;
    switch (kind) {
    case 0:
        CHECK(prejni_get_static_int(env, ids.number) == 5);
        break;
    case 1:
        prejni_set_static_int(env, ids.number, 9);
        CHECK(prejni_call_static_int(env, ids.get) == 9);
        break;
    case 2:
        CHECK(prejni_get_static_object(env, ids.text) != NULL);
        break;
    case 3:
        CHECK(prejni_get_int_constant(env, ids.constant) == 6);
        break;
    case 4:
        CHECK(prejni_call_static_int(env, ids.get) == 5);
        break;
    case 5:
        CHECK((made = prejni_new(env, ids.create)) != NULL);
        CHECK(prejni_get_long(env, made, ids.field) == 7);
        CHECK(prejni_peer_take(env, made, ids.peer) == (void *)7);
        break;
    case 6:
        CHECK(!prejni_is_instance(env, self, ids.klass));
        break;
    case 7:
        CHECK(prejni_new_array(env, ids.klass, 1) != NULL);
        break;
    case 8:
        CHECK_THROWS("java/lang/RuntimeException", prejni_throw(env, ids.klass, "thrown"));
        break;
    case 9:
        CHECK(prejni_class_of(env, ids.field) != NULL);
        break;
    case 10:
        CHECK(prejni_field_id(ids.field) != NULL);
        break;
    case 11:
        CHECK(gets_id_detached());
        break;
    case 12:
        CHECK(keeps_pending_exception(env));
        break;
    default:
        return JNI_FALSE;
    }
    return JNI_TRUE;
}

NATIVE(void, FirstUse_checkLazyUnloaded)(JNIEnv *env, jclass self) {
    (void)self;
    CHECK(prejni_field_id(ids.field) == NULL && prejni_class_of(env, ids.klass) == NULL);
    CHECK_THROWS(ILLEGAL_STATE, prejni_get_static_int(env, ids.number));
    prejni_unbind(lazy_table);
}

/* The handle of one member, less its row; 0 if it is optional and absent. */
NATIVE(jlong, FirstUse_bindOne)
(JNIEnv *env, jclass self, jobject loader, jint kind, jobjectArray words, jboolean is_optional) {
    (void)self;
    jstring strings[3];
    const char *texts[3];
    for (jsize i = 0; i < 3; i++) {
        strings[i] = (*env)->GetObjectArrayElement(env, words, i);
        texts[i] = (*env)->GetStringUTFChars(env, strings[i], NULL);
    }
    uint64_t slot = 0;
    const prejni_member member = {&slot,    (uint32_t)kind, is_optional ? PREJNI_OPTIONAL : 0,
                                  texts[0], texts[1],       texts[2]};
    prejni_options options = PREJNI_OPTIONS_INIT;
    options.loader = loader;
    prejni_table *table;
    prejni_bind_with(vm_of(env), &member, 1, &options, &table);
    uint64_t bits = slot & ~PREJNI_ROW_MASK;
    prejni_unbind(table);
    for (jsize i = 0; i < 3; i++) {
        (*env)->ReleaseStringUTFChars(env, strings[i], texts[i]);
    }
    return (jlong)bits;
}
