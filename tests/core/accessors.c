/* Fields, calls, classes, constants, structs and peers, on Sample. */
#include "check.h"

#define SAMPLE PACKAGE "Sample"
#define BASE PACKAGE "Base"
#define OBJECT "Ljava/lang/Object;"

#define SLOTS(name, ...)                                                                           \
    prejni_##name##_field name##_field;                                                            \
    prejni_static_##name##_field static_##name##_field;                                            \
    prejni_##name##_constant name##_constant;                                                      \
    prejni_method name##_echo;                                                                     \
    prejni_static_method name##_static_echo;

static struct {
    PREJNI_PRIMITIVES(SLOTS)
    SLOTS(object, )
    prejni_int_field hidden, inherited;
    prejni_long_field hiding, shared, absent;
    prejni_static_int_field from_base, from_interface;
    prejni_long_constant zero;
    prejni_method base_who, greet, fail, absent_method;
    prejni_constructor construct;
    prejni_class sample, string, io_exception, absent_class;
    prejni_peer peer;
} ids;

#define SIGNATURE_z "(Z)Z"
#define SIGNATURE_b "(B)B"
#define SIGNATURE_c "(C)C"
#define SIGNATURE_s "(S)S"
#define SIGNATURE_i "(I)I"
#define SIGNATURE_j "(J)J"
#define SIGNATURE_f "(F)F"
#define SIGNATURE_d "(D)D"
#define MEMBERS(name, type, Name, TYPE, letter)                                                    \
    PREJNI_FIELD(&ids.name##_field, SAMPLE, #letter),                                              \
        PREJNI_FIELD(&ids.static_##name##_field, SAMPLE, "static" #Name),                          \
        PREJNI_FIELD(&ids.name##_constant, SAMPLE, #TYPE),                                         \
        PREJNI_METHOD(&ids.name##_echo, SAMPLE, "echo", SIGNATURE_##letter),                       \
        PREJNI_METHOD(&ids.name##_static_echo, SAMPLE, "staticEcho", SIGNATURE_##letter),

static const prejni_member members[] = {
    PREJNI_OBJECT_FIELD(&ids.object_field, SAMPLE, "l", OBJECT),
    PREJNI_OBJECT_FIELD(&ids.static_object_field, SAMPLE, "staticObject", OBJECT),
    PREJNI_OBJECT_FIELD(&ids.object_constant, SAMPLE, "OBJECT", OBJECT),
    PREJNI_METHOD(&ids.object_echo, SAMPLE, "echo", "(" OBJECT ")" OBJECT),
    PREJNI_METHOD(&ids.object_static_echo, SAMPLE, "staticEcho", "(" OBJECT ")" OBJECT),
    PREJNI_FIELD(&ids.hidden, SAMPLE, "x"),
    PREJNI_FIELD(&ids.hiding, SAMPLE, "x"),
    PREJNI_FIELD(&ids.inherited, SAMPLE, "inherited"),
    PREJNI_FIELD(&ids.shared, SAMPLE, "shared"),
    PREJNI_FIELD(&ids.from_base, SAMPLE, "fromBase"),
    PREJNI_FIELD(&ids.from_interface, SAMPLE, "FROM_INTERFACE"),
    PREJNI_FIELD(&ids.zero, SAMPLE, "ZERO"),
    PREJNI_FIELD(&ids.peer, SAMPLE, "address"),
    PREJNI_FIELD(&ids.absent, SAMPLE, "absent", PREJNI_OPTIONAL),
    PREJNI_METHOD(&ids.absent_method, SAMPLE, "absent", "()V", PREJNI_OPTIONAL),
    PREJNI_METHOD(&ids.base_who, BASE, "who", "()I"),
    PREJNI_METHOD(&ids.greet, SAMPLE, "greet", "()I"),
    PREJNI_METHOD(&ids.fail, SAMPLE, "fail", "()V"),
    PREJNI_CONSTRUCTOR(&ids.construct, SAMPLE, "(I)V"),
    PREJNI_CLASS(&ids.sample, SAMPLE),
    PREJNI_CLASS(&ids.string, "java/lang/String"),
    PREJNI_CLASS(&ids.io_exception, "java/io/IOException"),
    PREJNI_CLASS(&ids.absent_class, PACKAGE "Absent", PREJNI_OPTIONAL),
    PREJNI_PRIMITIVES(MEMBERS)};

static prejni_table *table;

NATIVE(jstring, Accessors_bind)(JNIEnv *env, jclass self, jobject loader) {
    (void)self;
    prejni_options options = PREJNI_OPTIONS_INIT;
    options.loader = loader;
    CHECK(prejni_bind_with(vm_of(env), members, COUNT(members), &options, &table) == PREJNI_OK);
    const char *reason = prejni_why_not_direct(env);
    bool is_direct = reason == NULL;
    CHECK(prejni_is_direct(ids.int_field) == is_direct);
    CHECK(prejni_is_direct(ids.from_base) == is_direct);
    CHECK(prejni_is_direct(ids.peer) == is_direct);
    CHECK(!prejni_is_direct(ids.shared) && !prejni_is_direct(ids.object_field));
    CHECK(!is_direct || prejni_offset(ids.int_field) >= 8);
    return is_direct ? NULL : (*env)->NewStringUTF(env, reason);
}

/* Rows that lie a page apart get different holders, so an accessor that took the wrong one shows.
 */
NATIVE(void, Accessors_checkManyStatics)(JNIEnv *env, jclass self, jobject loader) {
    (void)self;
    static prejni_static_int_field slots[3000];
    static prejni_member many[COUNT(slots)];
    for (size_t i = 0; i < COUNT(slots); i++) {
        const char *name = i % 3 == 0 ? "fromBase" : "FROM_INTERFACE";
        many[i] = (prejni_member)PREJNI_FIELD(&slots[i], SAMPLE, name);
    }
    prejni_options options = PREJNI_OPTIONS_INIT;
    options.loader = loader;
    prejni_table *large;
    CHECK(prejni_bind_with(vm_of(env), many, COUNT(many), &options, &large) == PREJNI_OK);
    for (size_t i = 0; i < COUNT(slots); i++) {
        CHECK(prejni_get_static_int(env, slots[i]) == (i % 3 == 0 ? 44 : 55));
    }
    prejni_unbind(large);
    CHECK_THROWS(ILLEGAL_STATE, prejni_get_static_int(env, slots[0]));
    CHECK_THROWS(ILLEGAL_STATE, prejni_set_static_int(env, slots[0], 1));
}

NATIVE(void, Accessors_unbind)(JNIEnv *env, jclass self, jobject sample) {
    (void)self;
    prejni_unbind(table);
    CHECK(!prejni_is_bound(ids.int_field) && prejni_field_id(ids.int_field) == NULL);
    CHECK_THROWS(ILLEGAL_STATE, prejni_get_int(env, sample, ids.int_field));
    CHECK_THROWS(ILLEGAL_STATE, prejni_get_int_constant(env, ids.int_constant));
}

/* Each value goes through every accessor of its type, so Java sees any that is wrong. */
#define COPY(name, type, Name, TYPE, letter)                                                       \
    {                                                                                              \
        type value = prejni_get_##name(env, from, ids.name##_field);                               \
        CHECK(value == prejni_get_##name##_constant(env, ids.name##_constant));                    \
        CHECK(value == prejni_call_##name(env, from, ids.name##_echo, value));                     \
        CHECK(value == prejni_call_nonvirtual_##name(env, from, ids.name##_echo, value));          \
        CHECK(value == prejni_call_static_##name(env, ids.name##_static_echo, value));             \
        const jvalue argument = {.letter = value};                                                 \
        CHECK(value == prejni_call_##name##_a(env, from, ids.name##_echo, &argument));             \
        CHECK(value == prejni_call_nonvirtual_##name##_a(env, from, ids.name##_echo, &argument));  \
        CHECK(value == prejni_call_static_##name##_a(env, ids.name##_static_echo, &argument));     \
        prejni_set_static_##name(env, ids.static_##name##_field, value);                           \
        prejni_set_##name(env, to, ids.name##_field,                                               \
                          prejni_get_static_##name(env, ids.static_##name##_field));               \
    }

NATIVE(void, Accessors_copy)(JNIEnv *env, jclass self, jobject from, jobject to) {
    (void)self;
    PREJNI_PRIMITIVES(COPY)
    jobject value = prejni_get_object(env, from, ids.object_field);
    CHECK((*env)->IsSameObject(env, value, prejni_get_object_constant(env, ids.object_constant)));
    CHECK((value = prejni_call_object(env, from, ids.object_echo, value)) != NULL);
    CHECK((value = prejni_call_static_object(env, ids.object_static_echo, value)) != NULL);
    prejni_set_static_object(env, ids.static_object_field, value);
    prejni_set_object(env, to, ids.object_field,
                      prejni_get_static_object(env, ids.static_object_field));
}

#define RECORD_MEMBER(name, type, Name, TYPE, letter) type letter;
struct record {
    PREJNI_PRIMITIVES(RECORD_MEMBER)
    jlong shared;
};

#define MAPPING(name, type, Name, TYPE, letter)                                                    \
    PREJNI_MAP(&ids.name##_field, struct record, letter),
static const prejni_mapping mappings[] = {PREJNI_PRIMITIVES(MAPPING)
                                              PREJNI_MAP(&ids.shared, struct record, shared)};

#define CHECK_SAME(name, type, Name, TYPE, member) CHECK(grouped.member == record.member);

NATIVE(void, Accessors_copyAsStruct)
(JNIEnv *env, jclass self, jobject from, jobject to, jboolean with_volatile) {
    (void)self;
    struct record record = {0};
    size_t count = COUNT(mappings) - !with_volatile;
    CHECK(prejni_read_fields(env, from, mappings, count, &record));
    CHECK(record.j == prejni_get_long(env, from, ids.long_field));
    CHECK(prejni_write_fields(env, to, mappings, count, &record));

    /* With a constant count, fields are read in groups of four. */
    struct record grouped = {0};
    CHECK(prejni_read_fields(env, from, mappings, COUNT(mappings) - 2, &grouped));
    CHECK(grouped.d == 0);
    CHECK(prejni_read_fields(env, from, mappings, COUNT(mappings) - 1, &grouped));
    PREJNI_PRIMITIVES(CHECK_SAME)

    const prejni_mapping partly_absent[] = {PREJNI_MAP(&ids.long_field, struct record, shared),
                                            PREJNI_MAP(&ids.absent, struct record, j)};
    CHECK_THROWS(ILLEGAL_STATE, prejni_write_fields(env, to, partly_absent, 2, &record));
    CHECK_THROWS(NULL_POINTER, prejni_read_fields(env, NULL, mappings, count, &record));
}

NATIVE(void, Accessors_checkLookUp)(JNIEnv *env, jclass self, jobject sample) {
    (void)self;
    CHECK(prejni_get_int(env, sample, ids.hidden) == 11);
    CHECK(prejni_get_long(env, sample, ids.hiding) == 22);
    CHECK(prejni_get_int(env, sample, ids.inherited) == 33);
    CHECK(prejni_get_static_int(env, ids.from_base) == 44);
    CHECK(prejni_get_static_int(env, ids.from_interface) == 55);
    CHECK(prejni_call_int(env, sample, ids.base_who) == 2);
    CHECK(prejni_call_nonvirtual_int(env, sample, ids.base_who) == 1);
    CHECK(prejni_call_int(env, sample, ids.greet) == 66);
    for (int round = 0; round < 2; round++) {
        CHECK(prejni_get_long_constant(env, ids.zero) == 0);
    }
    /* Only Unsafe can tell that a 0 is final. */
    CHECK((prejni_row_of_(ids.zero.bits)->id != NULL) == (getenv("UNSAFE_IS_HIDDEN") == NULL));

    jclass klass = prejni_class_of(env, ids.inherited);
    CHECK((*env)->IsSameObject(env, klass, (*env)->GetObjectClass(env, sample)));
    CHECK(prejni_field_id(ids.hidden) == (*env)->GetFieldID(env, klass, "x", "I"));
    CHECK(prejni_field_id(ids.from_base) == (*env)->GetStaticFieldID(env, klass, "fromBase", "I"));
    CHECK(prejni_method_id(ids.fail) == (*env)->GetMethodID(env, klass, "fail", "()V"));
    CHECK(ids.from_base.bits >> 62 == 2 && ids.object_field.bits >> 62 == 1);
    CHECK(prejni_is_static(ids.static_object_field) && prejni_is_object(ids.static_object_field));
    CHECK(prejni_type_of(ids.greet) == PREJNI_TYPE_INT);
}

NATIVE(void, Accessors_checkReferences)(JNIEnv *env, jclass self, jobject sample) {
    (void)self;
    jobject global = (*env)->NewGlobalRef(env, sample);
    jweak weak = (*env)->NewWeakGlobalRef(env, sample);
    prejni_set_int(env, global, ids.int_field, 7);
    CHECK(prejni_get_int(env, weak, ids.int_field) == 7);
    (*env)->DeleteGlobalRef(env, global);
    (*env)->DeleteWeakGlobalRef(env, weak);

    for (jboolean value = 2; value <= 3; value++) {
        prejni_set_boolean(env, sample, ids.boolean_field, value);
        CHECK(prejni_get_boolean(env, sample, ids.boolean_field) == (value & 1));
        prejni_set_static_boolean(env, ids.static_boolean_field, value);
        CHECK(prejni_get_static_boolean(env, ids.static_boolean_field) == (value & 1));
    }
}

NATIVE(void, Accessors_checkMisuse)(JNIEnv *env, jclass self, jobject sample) {
    (void)self;
    CHECK(!prejni_is_bound(ids.absent) && !prejni_is_bound(ids.absent_class));
    CHECK_THROWS(ILLEGAL_STATE, prejni_set_long(env, sample, ids.absent, 1));
    CHECK_THROWS(ILLEGAL_STATE, prejni_call_void(env, sample, ids.absent_method));
    CHECK_THROWS(ILLEGAL_STATE, prejni_is_instance(env, sample, ids.absent_class));
    CHECK_THROWS(NULL_POINTER, prejni_get_int(env, NULL, ids.int_field));
    CHECK_THROWS(NULL_POINTER, prejni_set_object(env, NULL, ids.object_field, NULL));
    CHECK_THROWS(NULL_POINTER, prejni_call_int(env, NULL, ids.greet));
    CHECK_THROWS(NULL_POINTER, prejni_peer_get(env, NULL, ids.peer));
    CHECK_THROWS(NULL_POINTER, prejni_peer_take(env, NULL, ids.peer));
    CHECK_THROWS(ILLEGAL_ARGUMENT, prejni_call_object(env, sample, ids.greet));
    CHECK_THROWS(ILLEGAL_ARGUMENT, prejni_throw(env, ids.string, "not a Throwable"));
    CHECK_THROWS("java/lang/ArithmeticException", prejni_call_void(env, sample, ids.fail));
}

NATIVE(void, Accessors_checkObjects)(JNIEnv *env, jclass self) {
    (void)self;
    const jvalue six = {.i = 6};
    jobject made;
    CHECK((made = prejni_new(env, ids.construct, 5)) != NULL);
    CHECK(prejni_get_int(env, made, ids.int_field) == 5);
    CHECK((made = prejni_new_a(env, ids.construct, &six)) != NULL);
    CHECK(prejni_get_int(env, made, ids.int_field) == 6);
    CHECK(prejni_is_instance(env, made, ids.sample) && !prejni_is_instance(env, made, ids.string));
    CHECK(!prejni_is_instance(env, NULL, ids.sample));
    jobjectArray strings = prejni_new_array(env, ids.string, 3);
    CHECK((*env)->GetArrayLength(env, strings) == 3);
    CHECK_THROWS("java/lang/ArrayStoreException",
                 (*env)->SetObjectArrayElement(env, strings, 0, made));
    CHECK_THROWS("java/lang/NegativeArraySizeException", prejni_new_array(env, ids.string, -1));

    int first = 0;
    int second = 0;
    jobject owner = prejni_peer_new(env, ids.peer, &first, ids.construct, 9);
    CHECK(prejni_peer_get(env, owner, ids.peer) == &first);
    CHECK(prejni_get_int(env, owner, ids.int_field) == 9);
    prejni_peer_set(env, owner, ids.peer, &second);
    CHECK(prejni_peer_take(env, owner, ids.peer) == &second);
    CHECK(prejni_peer_take(env, owner, ids.peer) == NULL);
    CHECK_THROWS(ILLEGAL_STATE, prejni_peer_get(env, owner, ids.peer));
    CHECK_THROWS("java/lang/ArithmeticException",
                 prejni_peer_new(env, ids.peer, &first, ids.construct, -1));
    owner = prejni_peer_new_a(env, ids.peer, &second, ids.construct, &(jvalue){.i = 8});
    CHECK(prejni_get_int(env, owner, ids.int_field) == 8);
    CHECK(prejni_peer_get_or_throw(env, owner, ids.peer, ids.io_exception) == &second);
    prejni_peer_take(env, owner, ids.peer);
    CHECK_THROWS("java/io/IOException",
                 prejni_peer_get_or_throw(env, owner, ids.peer, ids.io_exception));
}

NATIVE(void, Accessors_throwTwice)(JNIEnv *env, jclass self) {
    (void)self;
    prejni_throw(env, ids.io_exception, "%s at %d", "100%s", 7);
    prejni_throw(env, ids.io_exception, "second");
}
