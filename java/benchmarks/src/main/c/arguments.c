/*
 * Adding up a kernel's arguments: boxed numbers and buffers. The JNI variant tests only for the
 * types that occur, and reads a box's field instead of calling its getter.
 */
#define BENCHMARK ArgumentsBenchmark
#include "bench.h"

#define BUFFER PACKAGE "ArgumentsBenchmark$Buffer"

static struct {
    prejni_class buffer;
    prejni_long_field value;
} ids;

static const prejni_member members[] = {
    PREJNI_CLASS(&ids.buffer, BUFFER),
    PREJNI_FIELD(&ids.value, BUFFER, "value"),
};

/* Each has a field named "value". */
static struct kind {
    const char *name;
    const char *descriptor;
    jclass klass;
    jfieldID value;
} kinds[] = {
    {.name = "java/lang/Integer", .descriptor = "I"},
    {.name = "java/lang/Float", .descriptor = "F"},
    {.name = "java/lang/Long", .descriptor = "J"},
    {.name = "java/lang/Double", .descriptor = "D"},
    {.name = BUFFER, .descriptor = "J"},
};

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    JNIEnv *env = bind_table(vm, members, COUNT(members));
    if (env == NULL) {
        return JNI_ERR;
    }
    for (struct kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
        kind->klass = global_class(env, kind->name);
        kind->value = (*env)->GetFieldID(env, kind->klass, "value", kind->descriptor);
    }
    return JNI_VERSION_1_8;
}

static bool add(JNIEnv *env, const prejni_argument *argument, void *data) {
    jlong *sum = data;
    switch (argument->type) {
    case PREJNI_TYPE_INT:
        *sum += argument->value.i;
        return true;
    case PREJNI_TYPE_LONG:
        *sum += argument->value.j;
        return true;
    case PREJNI_TYPE_FLOAT:
        *sum += (jlong)argument->value.f;
        return true;
    case PREJNI_TYPE_DOUBLE:
        *sum += (jlong)argument->value.d;
        return true;
    default:
        if (!prejni_is_instance(env, argument->value.l, ids.buffer)) {
            return false;
        }
        *sum += prejni_get_long(env, argument->value.l, ids.value);
        return true;
    }
}

NATIVE(jlong, sumByWalker, jobjectArray arguments) {
    jlong sum = 0;
    return prejni_walk_arguments(env, arguments, add, &sum) == PREJNI_OK ? sum : -1;
}

static jlong value_of(JNIEnv *env, jobject object, const struct kind *kind, jfieldID value) {
    switch (kind->descriptor[0]) {
    case 'I':
        return (*env)->GetIntField(env, object, value);
    case 'F':
        return (jlong)(*env)->GetFloatField(env, object, value);
    case 'D':
        return (jlong)(*env)->GetDoubleField(env, object, value);
    default:
        return (*env)->GetLongField(env, object, value);
    }
}

NATIVE(jlong, sumByCachedId, jobjectArray arguments) {
    jlong sum = 0;
    jsize count = (*env)->GetArrayLength(env, arguments);
    for (jsize i = 0; i < count; i++) {
        jobject argument = (*env)->GetObjectArrayElement(env, arguments, i);
        for (const struct kind *kind = kinds; kind < kinds + COUNT(kinds); kind++) {
            if ((*env)->IsInstanceOf(env, argument, kind->klass)) {
                sum += value_of(env, argument, kind, kind->value);
                break;
            }
        }
        (*env)->DeleteLocalRef(env, argument);
    }
    return sum;
}
