#include <prejni/arguments.h>

#include "core/access/agent_link.h"
#include "core/access/java.h"

#include <pthread.h>
#include <stdatomic.h>

/* How many elements the agent reads in one pass of the gate. */
enum {
    STRIDE = 16
};

/*
 * The boxes and primitive arrays, commonest first. References are set once and kept: the classes
 * are the JDK's own, so they hold nothing alive.
 */
static struct primitive {
    prejni_type type;
    size_t size;
    const char *box_name;
    const char *array_name;
    _Atomic(jclass) box;
    _Atomic(jclass) array;
    _Atomic(jfieldID) value;
} primitives[PJ_BOXES] = {
    {PREJNI_TYPE_INT, sizeof(jint), .box_name = "java/lang/Integer", .array_name = "[I"},
    {PREJNI_TYPE_FLOAT, sizeof(jfloat), .box_name = "java/lang/Float", .array_name = "[F"},
    {PREJNI_TYPE_LONG, sizeof(jlong), .box_name = "java/lang/Long", .array_name = "[J"},
    {PREJNI_TYPE_DOUBLE, sizeof(jdouble), .box_name = "java/lang/Double", .array_name = "[D"},
    {PREJNI_TYPE_BYTE, sizeof(jbyte), .box_name = "java/lang/Byte", .array_name = "[B"},
    {PREJNI_TYPE_SHORT, sizeof(jshort), .box_name = "java/lang/Short", .array_name = "[S"},
    {PREJNI_TYPE_BOOLEAN, sizeof(jboolean), .box_name = "java/lang/Boolean", .array_name = "[Z"},
    {PREJNI_TYPE_CHAR, sizeof(jchar), .box_name = "java/lang/Character", .array_name = "[C"},
};

/* The same, for the agent. */
static pj_box boxes[PJ_BOXES];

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

static void list_boxes(void) {
    for (size_t i = 0; i < PJ_BOXES; i++) {
        boxes[i] = (pj_box){primitives[i].box, primitives[i].value, primitives[i].size};
    }
}

static bool find_classes(JNIEnv *env) {
    static pthread_once_t listing = PTHREAD_ONCE_INIT;
    pj_find_agent();
    for (struct primitive *p = primitives; p < primitives + PJ_BOXES; p++) {
        if (!keep_class(env, &p->box, p->box_name) || !keep_class(env, &p->array, p->array_name)) {
            return false;
        }
        jfieldID value = (*env)->GetFieldID(env, p->box, "value", p->array_name + 1);
        if (value == NULL) {
            return false;
        }
        p->value = value;
    }
    pthread_once(&listing, list_boxes);
    return keep_class(env, &comparable, "java/lang/Comparable") &&
           keep_class(env, &cloneable, "java/lang/Cloneable") &&
           keep_class(env, &object_array, "[Ljava/lang/Object;");
}

#define UNBOX_CASE(name, type, Name, TYPE, member)                                                 \
    case PREJNI_TYPE_##TYPE:                                                                       \
        argument->value.member = (*env)->Get##Name##Field(env, element, p->value);                 \
        break;

static bool take_box(JNIEnv *env, jobject element, prejni_argument *argument) {
    for (struct primitive *p = primitives; p < primitives + PJ_BOXES; p++) {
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
    for (struct primitive *p = primitives; p < primitives + PJ_BOXES; p++) {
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

/* `known` is what the agent read of the element, or NULL. */
static bool visit(JNIEnv *env, jobjectArray arguments, jsize index, const pj_unboxed *known,
                  prejni_argument_visitor *visitor, void *data) {
    prejni_argument argument = {index, PREJNI_ARGUMENT_NULL, PREJNI_TYPE_OBJECT, 0, {.j = 0}};
    jobject element = NULL;
    if (known == NULL || known->box == PJ_NOT_UNBOXED) {
        element = (*env)->GetObjectArrayElement(env, arguments, index);
    } else {
        argument.kind = PREJNI_ARGUMENT_BOXED;
        argument.type = primitives[known->box].type;
        argument.value = known->value;
    }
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
    const pj_agent *agent = pj_known_agent();
    jsize length = (*env)->GetArrayLength(env, arguments);
    for (jsize start = 0, count = 0; start < length; start += count) {
        count = length - start < STRIDE ? length - start : STRIDE;
        pj_unboxed known[STRIDE];
        bool is_known = agent != NULL && agent->unbox(env, arguments, start, count, boxes, known);
        for (jsize i = 0; i < count; i++) {
            if (!visit(env, arguments, start + i, is_known ? &known[i] : NULL, visitor, data)) {
                return PREJNI_STOPPED;
            }
        }
    }
    return PREJNI_OK;
}
