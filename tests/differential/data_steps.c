/* Steps over fields, arrays, strings, direct buffers and types. */
#include "steps.h"

#include <string.h>

enum {
    /* No array or string is longer. */
    LONGEST = 700
};

static jclass fields_class;
static jfieldID fields[128], static_fields[128], referent;
static jmethodID collect;

/* Larger than any copy, so that a write past the end shows. */
static union {
    jlong aligned;
    char bytes[8 * LONGEST + 64];
} buffer;

/* Each field is named after its type's letter. `collects` is whether a critical section may. */
NATIVE(void, addFields)(JNIEnv *env, jclass self, jclass klass, jboolean collects) {
    fields_class = (*env)->NewGlobalRef(env, klass);
    for (const char *type = "ZBCSIJFDL"; *type != '\0'; type++) {
        char letter[] = {*type, '\0'};
        const char *descriptor = *type == 'L' ? "Ljava/lang/Object;" : letter;
        fields[(int)*type] =
            (*env)->GetFieldID(env, klass, (char[]){'m', 'y', *type, '\0'}, descriptor);
        static_fields[(int)*type] =
            (*env)->GetStaticFieldID(env, klass, (char[]){'o', 'u', 'r', *type, '\0'}, descriptor);
    }
    jclass reference = (*env)->FindClass(env, "java/lang/ref/Reference");
    referent = (*env)->GetFieldID(env, reference, "referent", "Ljava/lang/Object;");
    collect = collects ? (*env)->GetStaticMethodID(env, self, "collect", "()V") : NULL;
}

static void fill(void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)bytes)[i] = (uint8_t)(random_bits() >> 40);
    }
}

static jsize some_length(void) {
    return below(8) == 0 ? below(LONGEST) : below(2) ? below(70) : below(10);
}

static jsize bad_number(jsize length) {
    const jsize numbers[] = {-1, INT32_MIN, INT32_MAX, length, length + 1};
    return numbers[below(COUNT(numbers))];
}

typedef struct {
    jsize start, length;
} range;

static range some_range(jsize length) {
    range chosen = {.start = below(2) ? 0 : below(length + 1)};
    chosen.length = length - chosen.start - (below(2) ? 0 : below(length - chosen.start + 1));
    switch (below(16)) {
    case 0:
        chosen.start = bad_number(length);
        break;
    case 1:
        chosen.length = bad_number(length - chosen.start);
        break;
    default:
        break;
    }
    TRACE(" %d+%d of %d", chosen.start, chosen.length, length);
    return chosen;
}

/* The bytes that a copy of this many may touch, and some more, all set to a pattern. */
static size_t prepare_buffer(size_t size) {
    memset(buffer.bytes, 0x5a, size + 32);
    return size + 32;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define DEFINE_STEPS(Type, type, member, letter)                                                   \
    static void type##_field_step(JNIEnv *env, jobject object, jclass klass) {                     \
        jvalue value = {.j = (jlong)random_bits()};                                                \
        if (below(2)) {                                                                            \
            JNI(Set##Type##Field, object, fields[letter], value.member);                           \
        } else {                                                                                   \
            JNI(SetStatic##Type##Field, klass, static_fields[letter], value.member);               \
        }                                                                                          \
        type read = JNI(GetStatic##Type##Field, klass, static_fields[letter]);                     \
        show_bytes(&read, sizeof read);                                                            \
    }                                                                                              \
                                                                                                   \
    static void type##_elements_step(JNIEnv *env, jarray array, size_t size) {                     \
        jboolean is_copy = 7;                                                                      \
        type *elements = JNI(Get##Type##ArrayElements, array, below(2) ? &is_copy : NULL);         \
        jint mode = below(4);                                                                      \
        TRACE(" copy %d mode %d", is_copy, mode);                                                  \
        show_bytes(elements, size);                                                                \
        fill(elements, size);                                                                      \
        JNI(Release##Type##ArrayElements, array, elements, mode);                                  \
        /* Neither JNI_COMMIT nor a mode that does not exist frees them. */                        \
        if (mode % 2 == 1) {                                                                       \
            fill(elements, size);                                                                  \
            JNI(Release##Type##ArrayElements, array, elements, JNI_ABORT);                         \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static void type##_array_step(JNIEnv *env) {                                                   \
        /* Libraries do read wider elements as bytes. */                                           \
        jarray array = pick(env, Type##Array);                                                     \
        if ((letter) == 'B' && below(8) == 0) {                                                    \
            array = pick(env, IntArray);                                                           \
        }                                                                                          \
        jsize length = JNI(GetArrayLength, array);                                                 \
        size_t size = (size_t)length * sizeof(type);                                               \
        range part = some_range(length);                                                           \
        type *region = (type *)buffer.bytes + below(2);                                            \
        size_t touched = prepare_buffer(size);                                                     \
        switch (below(4)) {                                                                        \
        case 0:                                                                                    \
            JNI(Get##Type##ArrayRegion, array, part.start, part.length,                            \
                part.length == 0 ? NULL : region);                                                 \
            show_bytes(buffer.bytes, touched);                                                     \
            return;                                                                                \
        case 1:                                                                                    \
            fill(buffer.bytes, touched);                                                           \
            JNI(Set##Type##ArrayRegion, array, part.start, part.length, region);                   \
            break;                                                                                 \
        case 2:                                                                                    \
            type##_elements_step(env, array, size);                                                \
            break;                                                                                 \
        default:                                                                                   \
            length = below(16) == 0 ? bad_number(0) : some_length();                               \
            show(env, JNI(New##Type##Array, length), Type##Array);                                 \
            return;                                                                                \
        }                                                                                          \
        show(env, JNI(NewLocalRef, array), ANY);                                                   \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

PRIMITIVES(DEFINE_STEPS)

#define FIELD_STEP(Type, type, member, letter) type##_field_step,
#define ARRAY_STEP(Type, type, member, letter) type##_array_step,

void field_step(JNIEnv *env) {
    static void (*const steps[])(JNIEnv *, jobject, jclass) = {PRIMITIVES(FIELD_STEP)};
    jobject object = pick(env, FIELDS);
    /* The VM takes a static field's class from its ID. */
    jclass klass = below(4) == 0 ? pick_or_null(env, CLASS) : fields_class;
    int choice = below(COUNT(steps) + 3);
    if (choice < COUNT(steps)) {
        steps[choice](env, object, klass);
        show(env, JNI(NewLocalRef, object), FIELDS);
    } else if (below(4) == 0) {
        jobject reference = pick(env, REFERENCE);
        jobject target = JNI(GetObjectField, reference, referent);
        expect_passed_on(env);
        show(env, target, ANY);
    } else {
        jobject value = pick_or_null(env, STRING);
        if (below(2)) {
            (*env)->SetObjectField(env, object, fields['L'], value);
        } else {
            (*env)->SetStaticObjectField(env, klass, static_fields['L'], value);
        }
        show(env, JNI(GetObjectField, object, fields['L']), STRING);
        show(env, JNI(GetStaticObjectField, klass, static_fields['L']), STRING);
    }
}

void array_step(JNIEnv *env) {
    static void (*const steps[])(JNIEnv *) = {PRIMITIVES(ARRAY_STEP)};
    steps[below(COUNT(steps))](env);
}

void object_array_step(JNIEnv *env) {
    if (below(3) == 0) {
        /* The VM survives neither a primitive type nor an initial element of the wrong class. */
        jobject example = pick(env, below(2) ? CALLEE : (kind)below(FIELDS));
        bool is_lazy = below(10) == 0;
        jclass element = is_lazy ? new_lazy_class(env) : JNI(GetObjectClass, example);
        jsize length = below(16) == 0 ? bad_number(0) : below(40);
        jobject initial = is_lazy || below(4) != 0 ? NULL : example;
        show(env, JNI(NewObjectArray, length, element, initial), OBJECT_ARRAY);
        return;
    }
    jobjectArray array = pick(env, OBJECT_ARRAY);
    jsize index = some_range(JNI(GetArrayLength, array)).start;
    if (below(3) == 0) {
        (*env)->SetObjectArrayElement(env, array, index, pick_or_null(env, STRING));
    }
    show(env, JNI(GetObjectArrayElement, array, index), ANY);
}

/* Sections nest, and end in either order. */
void critical_step(JNIEnv *env) {
    static const size_t element_sizes[] = {1, 1, 2, 2, 4, 8, 4, 8};
    jarray arrays[3] = {0};
    size_t sizes[3] = {0};
    void *elements[3] = {0};
    int count = 1 + below(3);
    for (int i = 0; i < count; i++) {
        int type = below(COUNT(element_sizes));
        arrays[i] = pick(env, (kind)type);
        sizes[i] = element_sizes[type] * (size_t)JNI(GetArrayLength, arrays[i]);
    }
    /* A collection would move a new array, and what is written below would be lost. */
    bool collects = below(100) == 0;
    if (collects) {
        sizes[0] = 64;
        arrays[0] = JNI(NewByteArray, 64);
    }
    for (int i = 0; i < count; i++) {
        jboolean is_copy = 7;
        elements[i] = JNI(GetPrimitiveArrayCritical, arrays[i], below(2) ? &is_copy : NULL);
        TRACE(" copy %d", is_copy);
    }
    if (collects && collect != NULL) {
        JNI(CallStaticVoidMethod, program, collect);
    }
    for (int left = count, first = below(count); left > 0; left--) {
        int i = (first + left) % count;
        show_bytes(elements[i], sizes[i]);
        fill(elements[i], sizes[i]);
        JNI(ReleasePrimitiveArrayCritical, arrays[i], elements[i], below(3));
    }
    show(env, JNI(NewLocalRef, arrays[0]), ANY);
}

void string_step(JNIEnv *env) {
    jstring string = pick(env, STRING);
    jsize length = JNI(GetStringLength, string);
    range part = some_range(length);
    size_t touched = prepare_buffer(3 * (size_t)length);
    jboolean is_copy = 7;
    jboolean *asks = below(2) ? &is_copy : NULL;
    switch (below(4)) {
    case 0:
        JNI(GetStringRegion, string, part.start, part.length, (jchar *)buffer.bytes);
        break;
    case 1:
        JNI(GetStringUTFRegion, string, part.start, part.length,
            part.length == 0 && below(2) ? NULL : buffer.bytes);
        break;
    case 2: {
        const jchar *chars = JNI(GetStringChars, string, asks);
        show_bytes(chars, ((size_t)length + 1) * sizeof *chars);
        JNI(ReleaseStringChars, string, chars);
        JNI(ReleaseStringChars, NULL, NULL);
        break;
    }
    default: {
        const char *bytes = JNI(GetStringUTFChars, string, asks);
        show_bytes(bytes, strlen(bytes));
        JNI(ReleaseStringUTFChars, below(2) ? string : NULL, bytes);
        JNI(ReleaseStringUTFChars, string, NULL);
    }
    }
    show_bytes(buffer.bytes, touched);
    TRACE(" copy %d size %d", is_copy, JNI(GetStringUTFLength, string));
}

/* ASCII, often with one or two other characters anywhere in it. */
void new_string_step(JNIEnv *env) {
    static const jchar odd_chars[] = {0,     1,     0x7f,   0x80,   0xff,  0x100,
                                      0x7ff, 0x800, 0xd83d, 0xde00, 0xffff};
    static const char *const odd_bytes[] = {
        "\x7f", "\xc0\x80", "\xc3\xa9", "\xc4\x80", "\xc2\x80", "\xc3\xbf", "\xdf\xbf",
        "\xe0\xa0\x80", "\xef\xbf\xbf", "\xe2\x82\xac", "\xed\xa0\xbd\xed\xb8\x80",
        /* These are not modified UTF-8. */
        "\x80", "\xc3", "\xe2\x82", "\xf0\x9f\x98\x80", "\xff", "\xc1\xbf", "\xe0\x83\xa9"};
    jchar chars[LONGEST];
    char bytes[LONGEST + 16] = {0};
    jsize length = some_length() * 9 / 10;
    for (jsize i = 0; i < length; i++) {
        chars[i] = (jchar)(1 + below(127));
        bytes[i] = (char)chars[i];
    }
    for (int odd = below(3); odd > 0 && length > 0; odd--) {
        const char *sequence = odd_bytes[below(COUNT(odd_bytes))];
        int at = below(length);
        chars[at] = odd_chars[below(COUNT(odd_chars))];
        while (*sequence != '\0') {
            bytes[at++] = *sequence++;
        }
    }
    bool is_odd = below(32) == 0;
    if (below(2)) {
        show(env, JNI(NewStringUTF, is_odd ? NULL : bytes), STRING);
    } else {
        show(env, JNI(NewString, length == 0 ? NULL : chars, is_odd ? -1 : length), STRING);
    }
}

/* The buffers' memory is never touched. */
void buffer_step(JNIEnv *env) {
    static const jlong capacities[] = {0, INT32_MAX, -1, 1LL << 31, (1LL << 32) + 5};
    if (below(2)) {
        jlong capacity = below(4) == 0 ? capacities[below(COUNT(capacities))] : below(1 << 20);
        uintptr_t address = below(8) == 0 ? 0 : random_bits();
        jobject made = JNI(NewDirectByteBuffer, (void *)address, capacity);
        TRACE(" %d", made != NULL && (uintptr_t)JNI(GetDirectBufferAddress, made) == address);
        show(env, made, BUFFER);
        return;
    }
    jobject any = pick(env, below(8) == 0 ? ANY : BUFFER);
    TRACE(" %p", JNI(GetDirectBufferAddress, any));
    TRACE(" %lld", (long long)JNI(GetDirectBufferCapacity, below(16) == 0 ? NULL : any));
}

void type_step(JNIEnv *env) {
    jobject object = pick(env, ANY);
    jobject other = pick_or_null(env, ANY);
    jobject third = below(2) ? pick_or_null(env, ANY) : JNI(NewLocalRef, other);
    jclass own = JNI(GetObjectClass, object);
    TRACE(" same %d", JNI(IsSameObject, other, third));
    TRACE(" %d", JNI(IsSameObject, NULL, third));
    for (int i = 0; i < 8; i++) {
        jclass from = pick(env, CLASS);
        jclass to = pick(env, CLASS);
        TRACE(" %d", JNI(IsInstanceOf, below(16) == 0 ? NULL : object, to));
        TRACE("%d", JNI(IsAssignableFrom, from, to));
        TRACE("%d", JNI(IsAssignableFrom, own, to));
    }
    show(env, own, CLASS);
}

/* Gives back the buffers that the last call got, and gets new ones. The agent comes or goes in
 * between. */
NATIVE(void, swapBuffers)(JNIEnv *env, jclass self, jlongArray array, jstring string) {
    static jlong *elements;
    static const jchar *chars;
    static const char *bytes;
    (void)self;
    if (elements != NULL) {
        elements[0]++;
        TRACE("held: %lld %d %s\n", (long long)elements[0], chars[0], bytes);
        JNI(ReleaseLongArrayElements, array, elements, 0);
        JNI(ReleaseStringChars, string, chars);
        JNI(ReleaseStringUTFChars, string, bytes);
    }
    elements = JNI(GetLongArrayElements, array, NULL);
    chars = JNI(GetStringChars, string, NULL);
    bytes = JNI(GetStringUTFChars, string, NULL);
}

NATIVE(jobject, newBuffer)(JNIEnv *env, jclass self, jlong address, jint capacity) {
    (void)self;
    return (*env)->NewDirectByteBuffer(env, (void *)(uintptr_t)address, capacity);
}
