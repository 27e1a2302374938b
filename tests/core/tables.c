/* Binding: mismatches, first use, shading and constants that are not yet assigned. */
#include "check.h"

#define SAMPLE PACKAGE "Sample"

NATIVE(void, Tables_bindMismatches)(JNIEnv *env, jclass self) {
    (void)self;
    static struct {
        prejni_int_field good, wrong_type, dotted;
        prejni_long_field misspelt;
        prejni_static_long_field not_static;
        prejni_object_field primitive;
        prejni_int_constant changing;
        prejni_method method, malformed;
        prejni_constructor constructor;
        prejni_class missing;
    } ids;
    static const prejni_member members[] = {
        PREJNI_FIELD(&ids.good, SAMPLE, "i"),
        PREJNI_FIELD(&ids.misspelt, SAMPLE, "adress"),
        PREJNI_FIELD(&ids.wrong_type, SAMPLE, "shared"),
        PREJNI_FIELD(&ids.not_static, SAMPLE, "address"),
        PREJNI_OBJECT_FIELD(&ids.primitive, SAMPLE, "j", "J"),
        PREJNI_FIELD(&ids.changing, SAMPLE, "staticInt"),
        PREJNI_METHOD(&ids.method, SAMPLE, "greet", "(Ljava/lang/String;)I"),
        PREJNI_METHOD(&ids.malformed, SAMPLE, "fail", "(V"),
        PREJNI_CONSTRUCTOR(&ids.constructor, SAMPLE, "(J)V"),
        PREJNI_CLASS(&ids.missing, PACKAGE "Absent"),
        PREJNI_FIELD(&ids.dotted, "java.lang.Integer", "value"),
    };
    prejni_table *table = NULL;
    prejni_status status = prejni_bind(vm_of(env), members, COUNT(members), &table);
    jthrowable thrown = (*env)->ExceptionOccurred(env);
    (*env)->ExceptionClear(env);
    CHECK(status == PREJNI_MISMATCH && table == NULL && !prejni_is_bound(ids.good));
    (*env)->Throw(env, thrown);
}

NATIVE(void, Tables_checkBadArguments)(JNIEnv *env, jclass self) {
    static prejni_int_field slot;
    static const prejni_member members[2] = {PREJNI_FIELD(&slot, SAMPLE, "i")};
    prejni_table *table = NULL;
    prejni_options options = PREJNI_OPTIONS_INIT;
    options.loader = self;
    CHECK_THROWS(ILLEGAL_ARGUMENT, prejni_bind(vm_of(env), members, 2, &table));
    CHECK_THROWS(ILLEGAL_ARGUMENT, prejni_bind(vm_of(env), members, SIZE_MAX, &table));
    CHECK_THROWS(ILLEGAL_ARGUMENT, prejni_bind_with(vm_of(env), members, 1, &options, &table));
    CHECK_THROWS(ILLEGAL_ARGUMENT,
                 prejni_bind_with(vm_of(env), members, 1, &(prejni_options){0}, &table));

    /* As a later version's header would have them. */
    struct {
        prejni_options known;
        const char *added;
    } newer = {{.size = sizeof newer}, "set"};
    CHECK_THROWS(ILLEGAL_ARGUMENT, prejni_bind_with(vm_of(env), members, 1, &newer.known, &table));
    newer.added = NULL;
    CHECK(prejni_bind_with(vm_of(env), members, 1, &newer.known, &table) == PREJNI_OK);
    prejni_unbind(table);

    CHECK(prejni_bind(NULL, members, 1, &table) == PREJNI_NO_VM);
    CHECK_THROWS(ILLEGAL_STATE, prejni_ready(env, table));
    CHECK(prejni_bind(vm_of(env), NULL, 0, &table) == PREJNI_OK && prejni_ready(env, table));
    prejni_unbind(table);
}

/* More rows than a page, in more runs of one class than -Xcheck:jni allows local references. */
NATIVE(void, Tables_checkLargeTable)(JNIEnv *env, jclass self, jobject sample) {
    (void)self;
    enum {
        SIZE = 3000
    };
    static prejni_int_field slots[SIZE];
    static prejni_member members[SIZE];
    for (size_t i = 0; i < SIZE; i++) {
        members[i] = (prejni_member)PREJNI_FIELD(&slots[i], i % 30 == 0 ? PACKAGE "Base" : SAMPLE,
                                                 i % 2 == 0 ? "x" : "inherited");
    }
    prejni_table *first = NULL;
    prejni_table *second = NULL;
    CHECK(prejni_bind(vm_of(env), members, SIZE, &first) == PREJNI_OK);
    CHECK(prejni_bind(vm_of(env), members, SIZE, &second) == PREJNI_OK);
    prejni_unbind(first);
    for (size_t i = 0; i < SIZE; i++) {
        CHECK(prejni_get_int(env, sample, slots[i]) == (i % 2 == 0 ? 11 : 33));
    }
    prejni_unbind(second);
}

NATIVE(void, Tables_checkShading)(JNIEnv *env, jclass self, jobject sample) {
    (void)self;
    static prejni_method pair;
    static prejni_class samples, list;
    static const prejni_member members[] = {
        PREJNI_METHOD(&pair, "core/Sample", "pair",
                      "([Lcore/Sample;Ljava/util/List;)Lcore/Sample;"),
        PREJNI_CLASS(&samples, "[Lcore/Sample;"),
        PREJNI_CLASS(&list, "java/util/List"),
    };
    const char *const packages[] = {NULL, "core/"};
    for (size_t i = 0; i < COUNT(packages); i++) {
        prejni_options options = PREJNI_OPTIONS_INIT;
        options.package_prefix = "org.prejni.tests.";
        options.shaded_package = packages[i];
        prejni_table *table = NULL;
        CHECK(prejni_bind_with(vm_of(env), members, COUNT(members), &options, &table) == PREJNI_OK);
        jobject result;
        CHECK((result = prejni_call_object(env, sample, pair, NULL, NULL)) != NULL);
        CHECK((*env)->IsSameObject(env, result, sample));
        prejni_unbind(table);
    }
}

static prejni_int_constant late;
static prejni_table *late_table;

NATIVE(void, Tables_declareLate)(JNIEnv *env, jclass self) {
    (void)self;
    static const prejni_member members[] = {PREJNI_FIELD(&late, PACKAGE "Tables$Late", "VALUE")};
    prejni_options options = PREJNI_OPTIONS_INIT;
    options.at_first_use = true;
    options.loader = prejni_loader_of(env, PACKAGE "Tables$Late");
    CHECK(options.loader != NULL);
    CHECK(prejni_bind_with(vm_of(env), members, 1, &options, &late_table) == PREJNI_OK);
    CHECK(!prejni_is_bound(late));
}

NATIVE(jint, Tables_readLate)(JNIEnv *env, jclass self) {
    (void)self;
    return prejni_ready(env, late_table) ? prejni_get_int_constant(env, late) : -1;
}

static prejni_static_int_field weak_field;
static prejni_static_method weak_method;
static prejni_table *weak_table;

NATIVE(void, Tables_bindWeakly)(JNIEnv *env, jclass self, jobject loader) {
    (void)self;
    static const prejni_member members[] = {
        PREJNI_FIELD(&weak_field, SAMPLE, "fromBase"),
        PREJNI_METHOD(&weak_method, SAMPLE, "staticEcho", "(I)I"),
    };
    prejni_options options = PREJNI_OPTIONS_INIT;
    options.loader = loader;
    CHECK(prejni_bind_with(vm_of(env), members, 2, &options, &weak_table) == PREJNI_OK);
    prejni_set_static_int(env, weak_field, 99);
    CHECK(prejni_get_static_int(env, weak_field) == 99);
}

NATIVE(void, Tables_checkUnloaded)(JNIEnv *env, jclass self) {
    (void)self;
    CHECK(prejni_class_of(env, weak_field) == NULL);
    CHECK_THROWS(ILLEGAL_STATE, prejni_get_static_int(env, weak_field));
    CHECK_THROWS(ILLEGAL_STATE, prejni_call_static_int(env, weak_method, 1));
    prejni_unbind(weak_table);
}

NATIVE(void, Tables_throwBytes)(JNIEnv *env, jclass self, jbyteArray text, jboolean can_throw) {
    (void)self;
    static prejni_class plain, unchecked;
    static const prejni_member members[] = {
        PREJNI_CLASS(&plain, ILLEGAL_STATE),
        /* It has no constructor that takes only a String. */
        PREJNI_CLASS(&unchecked, "java/io/UncheckedIOException"),
    };
    char bytes[32] = {0};
    (*env)->GetByteArrayRegion(env, text, 0, (*env)->GetArrayLength(env, text), (jbyte *)bytes);
    prejni_table *table = NULL;
    CHECK(prejni_bind(vm_of(env), members, COUNT(members), &table) == PREJNI_OK);
    prejni_throw(env, can_throw ? plain : unchecked, "%s%c.", bytes, 0);
    prejni_unbind(table);
}
