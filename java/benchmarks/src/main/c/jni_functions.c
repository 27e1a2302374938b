/* Plain JNI with cached IDs. Each row is a loop that counts the calls whose result was right. */
#define BENCHMARK JniFunctionBenchmark
#include "bench.h"

#define ASCII "twenty-four bytes of it."
#define ACCENTED "twenty-four byt\xC3\xA9s of it"

enum {
    TEXT_LENGTH = sizeof ASCII - 1,
    BYTES = 32,
    ELEMENTS = 4
};

/* Global references, but for one that is weak. */
static struct {
    jclass subject_class, interface;
    jobject subject, bytes, objects, text, buffer;
    jweak weak;
} kept;

static struct {
    jfieldID shared, value, one, reference;
    jmethodID constructor, sum, apply, interface_apply, choose;
} ids;

/* Local references, as a native method's arguments are. */
typedef struct {
    jobject subject, bytes, objects, text, buffer;
} arguments;

static char native_bytes[BYTES];

/* Deletes a new local reference. Returns whether there was one. */
static inline bool drop(JNIEnv *env, jobject reference) {
    (*env)->DeleteLocalRef(env, reference);
    return reference != NULL;
}

/* Defines a row, from an expression that is true if the call with index i went right. */
#define ROW(name, ...)                                                                             \
    static jint name(JNIEnv *env, arguments in __attribute__((unused)), jint calls) {              \
        jint right = 0;                                                                            \
        for (jint i = 0; i < calls; i++) {                                                         \
            right += (__VA_ARGS__);                                                                \
        }                                                                                          \
        return right;                                                                              \
    }

static jint set_field(JNIEnv *env, arguments in, jint calls) {
    for (jint i = 1; i <= calls; i++) {
        (*env)->SetLongField(env, in.subject, ids.value, i);
    }
    return (jint)(*env)->GetLongField(env, in.subject, ids.value);
}

static jint set_static_field(JNIEnv *env, arguments in __attribute__((unused)), jint calls) {
    for (jint i = 1; i <= calls; i++) {
        (*env)->SetStaticLongField(env, kept.subject_class, ids.shared, i);
    }
    return (jint)(*env)->GetStaticLongField(env, kept.subject_class, ids.shared);
}

static jint set_object_field(JNIEnv *env, arguments in, jint calls) {
    (*env)->SetObjectField(env, in.subject, ids.reference, NULL);
    for (jint i = 0; i < calls; i++) {
        (*env)->SetObjectField(env, in.subject, ids.reference, in.subject);
    }
    return drop(env, (*env)->GetObjectField(env, in.subject, ids.reference)) ? calls : 0;
}

static jint set_region(JNIEnv *env, arguments in, jint calls) {
    static const jbyte zero = 0;
    static const jbyte ones[BYTES] = {1};
    (*env)->SetByteArrayRegion(env, in.bytes, 0, 1, &zero);
    for (jint i = 0; i < calls; i++) {
        (*env)->SetByteArrayRegion(env, in.bytes, 0, BYTES, ones);
    }
    jbyte first = 0;
    (*env)->GetByteArrayRegion(env, in.bytes, 0, 1, &first);
    return first * calls;
}

/* This and the next two read the first byte, which set_region has set before them. */
static inline bool copies_region(JNIEnv *env, jbyteArray bytes) {
    jbyte copy[BYTES];
    copy[0] = 0;
    (*env)->GetByteArrayRegion(env, bytes, 0, BYTES, copy);
    return copy[0] == 1;
}

static inline bool reads_elements(JNIEnv *env, jbyteArray bytes) {
    jbyte *elements = (*env)->GetByteArrayElements(env, bytes, NULL);
    bool is_right = elements[0] == 1;
    (*env)->ReleaseByteArrayElements(env, bytes, elements, 0);
    return is_right;
}

static inline bool reads_critical(JNIEnv *env, jbyteArray bytes) {
    jbyte *elements = (*env)->GetPrimitiveArrayCritical(env, bytes, NULL);
    bool is_right = elements[0] == 1;
    (*env)->ReleasePrimitiveArrayCritical(env, bytes, elements, 0);
    return is_right;
}

static inline bool reads_utf(JNIEnv *env, jstring text) {
    const char *chars = (*env)->GetStringUTFChars(env, text, NULL);
    bool is_right = chars[TEXT_LENGTH - 1] == '.';
    (*env)->ReleaseStringUTFChars(env, text, chars);
    return is_right;
}

static inline bool reads_critical_string(JNIEnv *env, jstring text) {
    const jchar *chars = (*env)->GetStringCritical(env, text, NULL);
    bool is_right = chars[TEXT_LENGTH - 1] == '.';
    (*env)->ReleaseStringCritical(env, text, chars);
    return is_right;
}

static inline bool makes_global(JNIEnv *env, jobject object) {
    jobject global = (*env)->NewGlobalRef(env, object);
    (*env)->DeleteGlobalRef(env, global);
    return global != NULL;
}

static inline bool calls_with_array(JNIEnv *env, arguments in) {
    jvalue values[] = {{.l = in.text}, {.j = 1}, {.d = 0.5}};
    return drop(env, (*env)->CallObjectMethodA(env, in.subject, ids.choose, values));
}

static jint do_nothing(JNIEnv *env __attribute__((unused))) {
    return 1;
}

/* Volatile, so that each call loads the table and its entry, as a JNI call does. */
static const struct JNINativeInterface_ empty_functions = {.GetVersion = do_nothing};
static const struct JNINativeInterface_ *volatile empty_table = &empty_functions;

ROW(call_nothing, empty_table->GetVersion(env))
ROW(get_object_field, drop(env, (*env)->GetObjectField(env, in.subject, ids.reference)))
ROW(get_element, drop(env, (*env)->GetObjectArrayElement(env, in.objects, i % ELEMENTS)))
ROW(get_class, drop(env, (*env)->GetObjectClass(env, in.subject)))
ROW(array_length, (*env)->GetArrayLength(env, in.bytes) == BYTES)
ROW(string_length, (*env)->GetStringLength(env, in.text) == TEXT_LENGTH)
ROW(is_of_class, (*env)->IsInstanceOf(env, in.subject, kept.subject_class))
ROW(is_of_interface, (*env)->IsInstanceOf(env, in.subject, kept.interface))
ROW(is_same, !(*env)->IsSameObject(env, in.subject, in.text))
ROW(check_exception, !(*env)->ExceptionCheck(env))
ROW(buffer_address, (*env)->GetDirectBufferAddress(env, in.buffer) != NULL)
ROW(new_buffer, drop(env, (*env)->NewDirectByteBuffer(env, native_bytes, BYTES)))
ROW(get_region, copies_region(env, in.bytes))
ROW(call_virtual, (*env)->CallIntMethod(env, in.subject, ids.apply, i) == i + 1)
ROW(call_interface, (*env)->CallIntMethod(env, in.subject, ids.interface_apply, i) == i + 1)
ROW(call_nonvirtual,
    (*env)->CallNonvirtualIntMethod(env, in.subject, kept.subject_class, ids.apply, i) == i + 1)
ROW(call_static, (*env)->CallStaticIntMethod(env, kept.subject_class, ids.sum, i, 2) == i + 2)
ROW(call_with_array, calls_with_array(env, in))
ROW(new_object, drop(env, (*env)->NewObject(env, kept.subject_class, ids.constructor, (jlong)i)))
ROW(new_string, drop(env, (*env)->NewStringUTF(env, ASCII)))
ROW(get_utf, reads_utf(env, in.text))
ROW(new_bytes, drop(env, (*env)->NewByteArray(env, BYTES)))
ROW(new_objects, drop(env, (*env)->NewObjectArray(env, ELEMENTS, kept.subject_class, NULL)))
ROW(get_elements, reads_elements(env, in.bytes))
ROW(get_critical, reads_critical(env, in.bytes))
ROW(get_int_field, (*env)->GetIntField(env, in.subject, ids.one))
ROW(new_global, makes_global(env, in.subject))
ROW(strengthen, drop(env, (*env)->NewLocalRef(env, kept.weak)))
ROW(new_accented_string, drop(env, (*env)->NewStringUTF(env, ACCENTED)))
ROW(get_critical_string, reads_critical_string(env, in.text))

/* The Java class gives a row its target by its name. */
static const struct {
    const char *name;
    jint (*repeat)(JNIEnv *env, arguments in, jint calls);
} rows[] = {
    {"Floor: an empty function in a table", call_nothing},
    {"SetLongField", set_field},
    {"SetStaticLongField", set_static_field},
    {"GetObjectField", get_object_field},
    {"GetObjectArrayElement", get_element},
    {"GetObjectClass", get_class},
    {"GetArrayLength", array_length},
    {"GetStringLength", string_length},
    {"IsInstanceOf, a class", is_of_class},
    {"IsInstanceOf, an interface", is_of_interface},
    {"IsSameObject", is_same},
    {"ExceptionCheck", check_exception},
    {"GetDirectBufferAddress", buffer_address},
    {"NewDirectByteBuffer", new_buffer},
    {"SetByteArrayRegion, 32 bytes", set_region},
    {"GetByteArrayRegion, 32 bytes", get_region},
    {"CallIntMethod, virtual", call_virtual},
    {"CallIntMethod, interface", call_interface},
    {"CallNonvirtualIntMethod", call_nonvirtual},
    {"CallStaticIntMethod", call_static},
    {"CallObjectMethodA, 3 arguments", call_with_array},
    {"NewObject", new_object},
    {"NewStringUTF, 24 bytes", new_string},
    {"GetStringUTFChars, 24 bytes", get_utf},
    {"NewByteArray, 32 bytes", new_bytes},
    {"NewObjectArray, 4 nulls", new_objects},
    {"GetByteArrayElements, 32 bytes", get_elements},
    {"GetPrimitiveArrayCritical", get_critical},
    {"Outside ASCII: NewStringUTF", new_accented_string},
    {"Left to the JVM: GetIntField", get_int_field},
    {"Left to the JVM: SetObjectField", set_object_field},
    {"Left to the JVM: NewGlobalRef", new_global},
    {"Left to the JVM: NewLocalRef of a weak reference", strengthen},
    {"Left to the JVM: GetStringCritical", get_critical_string},
};

static void look_up_members(JNIEnv *env) {
    jclass subject = kept.subject_class;
    ids.shared = (*env)->GetStaticFieldID(env, subject, "shared", "J");
    ids.value = (*env)->GetFieldID(env, subject, "value", "J");
    ids.one = (*env)->GetFieldID(env, subject, "one", "I");
    ids.reference = (*env)->GetFieldID(env, subject, "reference", "Ljava/lang/Object;");
    ids.constructor = (*env)->GetMethodID(env, subject, "<init>", "(J)V");
    ids.sum = (*env)->GetStaticMethodID(env, subject, "sum", "(II)I");
    ids.apply = (*env)->GetMethodID(env, subject, "applyAsInt", "(I)I");
    ids.interface_apply = (*env)->GetMethodID(env, kept.interface, "applyAsInt", "(I)I");
    ids.choose =
        (*env)->GetMethodID(env, subject, "choose", "(Ljava/lang/Object;JD)Ljava/lang/Object;");
}

NATIVE(jobjectArray, prepare, jobject subject, jbyteArray bytes, jobject buffer) {
    kept.subject_class = global_class(env, PACKAGE "JniFunctionBenchmark$Subject");
    kept.interface = global_class(env, "java/util/function/IntUnaryOperator");
    kept.subject = (*env)->NewGlobalRef(env, subject);
    kept.weak = (*env)->NewWeakGlobalRef(env, subject);
    kept.bytes = (*env)->NewGlobalRef(env, bytes);
    kept.buffer = (*env)->NewGlobalRef(env, buffer);
    kept.text = (*env)->NewGlobalRef(env, (*env)->NewStringUTF(env, ASCII));
    kept.objects = (*env)->NewGlobalRef(
        env, (*env)->NewObjectArray(env, ELEMENTS, kept.subject_class, subject));
    look_up_members(env);

    jclass string_class = (*env)->GetObjectClass(env, kept.text);
    jobjectArray names = (*env)->NewObjectArray(env, COUNT(rows), string_class, NULL);
    for (jsize i = 0; i < (jsize)COUNT(rows); i++) {
        jstring name = (*env)->NewStringUTF(env, rows[i].name);
        (*env)->SetObjectArrayElement(env, names, i, name);
        (*env)->DeleteLocalRef(env, name);
    }
    return names;
}

NATIVE(jint, repeat, jint row, jint calls) {
    arguments in = {
        .subject = (*env)->NewLocalRef(env, kept.subject),
        .bytes = (*env)->NewLocalRef(env, kept.bytes),
        .objects = (*env)->NewLocalRef(env, kept.objects),
        .text = (*env)->NewLocalRef(env, kept.text),
        .buffer = (*env)->NewLocalRef(env, kept.buffer),
    };
    return rows[row].repeat(env, in, calls);
}
