#include <prejni/arguments.h>

#include "core/access/java.h"

#include <stdatomic.h>

/*
 * The boxes and primitive arrays, commonest first. References are set once and kept: the classes
 * are the JDK's own, so they hold nothing alive.
 */
static struct primitive {
    prejni_type type;
    const char *box_name;
    const char *array_name;
    _Atomic(jclass) box;
    _Atomic(jclass) array;
    _Atomic(jfieldID) value;
} primitives[] = {
    {.type = PREJNI_TYPE_INT, .box_name = "java/lang/Integer", .array_name = "[I"},
    {.type = PREJNI_TYPE_FLOAT, .box_name = "java/lang/Float", .array_name = "[F"},
    {.type = PREJNI_TYPE_LONG, .box_name = "java/lang/Long", .array_name = "[J"},
    {.type = PREJNI_TYPE_DOUBLE, .box_name = "java/lang/Double", .array_name = "[D"},
    {.type = PREJNI_TYPE_BYTE, .box_name = "java/lang/Byte", .array_name = "[B"},
    {.type = PREJNI_TYPE_SHORT, .box_name = "java/lang/Short", .array_name = "[S"},
    {.type = PREJNI_TYPE_BOOLEAN, .box_name = "java/lang/Boolean", .array_name = "[Z"},
    {.type = PREJNI_TYPE_CHAR, .box_name = "java/lang/Character", .array_name = "[C"},
};

enum {
    PRIMITIVES = sizeof primitives / sizeof *primitives
};

/* Every box is Comparable and every array Cloneable, which rules most objects out in two tests. */
static _Atomic(jclass) comparable;
static _Atomic(jclass) cloneable;
/* Set last, so it says that all are set. */
static _Atomic(jclass) object_array;

static bool keep_class(JNIEnv *env, _Atomic(jclass) *place, const char *name) {
    jclass local = (*env)->FindClass(env, name);
    bool is_kept = local != NULL && pj_keep_global(env, place, local);
    (*env)->DeleteLocalRef(env, local);
    return is_kept;
}

static bool find_classes(JNIEnv *env) {
    for (struct primitive *p = primitives; p < primitives + PRIMITIVES; p++) {
        if (!keep_class(env, &p->box, p->box_name) || !keep_class(env, &p->array, p->array_name)) {
            return false;
        }
        jfieldID value = (*env)->GetFieldID(env, p->box, "value", p->array_name + 1);
        if (value == NULL) {
            return false;
        }
        p->value = value;
    }
    return keep_class(env, &comparable, "java/lang/Comparable") &&
           keep_class(env, &cloneable, "java/lang/Cloneable") &&
           keep_class(env, &object_array, "[Ljava/lang/Object;");
}

#define UNBOX_CASE(name, type, Name, TYPE, member)                                                 \
    case PREJNI_TYPE_##TYPE:                                                                       \
        argument->value.member = (*env)->Get##Name##Field(env, element, p->value);                 \
        break;

static bool take_box(JNIEnv *env, jobject element, prejni_argument *argument) {
    for (struct primitive *p = primitives; p < primitives + PRIMITIVES; p++) {
        if ((*env)->IsInstanceOf(env, element, p->box)) {
            argument->kind = PREJNI_ARGUMENT_BOXED;
            argument->type = p->type;
            switch (p->type) {
                PREJNI_PRIMITIVES(UNBOX_CASE)
            default:
                break;
            }
            return true;
        }
    }
    return false;
}

static bool is_array(JNIEnv *env, jobject element, prejni_type *type) {
    if (!(*env)->IsInstanceOf(env, element, cloneable)) {
        return false;
    }
    for (struct primitive *p = primitives; p < primitives + PRIMITIVES; p++) {
        if ((*env)->IsInstanceOf(env, element, p->array)) {
            *type = p->type;
            return true;
        }
    }
    return (*env)->IsInstanceOf(env, element, object_array);
}

static void classify(JNIEnv *env, jobject element, prejni_argument *argument) {
    if ((*env)->IsInstanceOf(env, element, comparable) && take_box(env, element, argument)) {
        return;
    }
    argument->kind = PREJNI_ARGUMENT_OBJECT;
    argument->value.l = element;
    if (is_array(env, element, &argument->type)) {
        argument->kind = PREJNI_ARGUMENT_ARRAY;
        argument->length = (*env)->GetArrayLength(env, element);
    }
}

static bool visit(JNIEnv *env, jobjectArray arguments, jsize index,
                  prejni_argument_visitor *visitor, void *data) {
    prejni_argument argument = {index, PREJNI_ARGUMENT_NULL, PREJNI_TYPE_OBJECT, 0, {.j = 0}};
    jobject element = (*env)->GetObjectArrayElement(env, arguments, index);
    if (element == NULL) {
        return visitor(env, &argument, data);
    }
    classify(env, element, &argument);
    bool going = visitor(env, &argument, data);
    (*env)->DeleteLocalRef(env, element);
    return going;
}

prejni_status prejni_walk_arguments(JNIEnv *env, jobjectArray arguments,
                                    prejni_argument_visitor *visitor, void *data) {
    if (arguments == NULL) {
        pj_throw(env, PJ_NULL_POINTER, "the array of arguments is null");
        return PREJNI_EXCEPTION;
    }
    if (object_array == NULL && !find_classes(env)) {
        return PREJNI_EXCEPTION;
    }
    jsize length = (*env)->GetArrayLength(env, arguments);
    for (jsize index = 0; index < length; index++) {
        if (!visit(env, arguments, index, visitor, data)) {
            return PREJNI_STOPPED;
        }
    }
    return PREJNI_OK;
}
