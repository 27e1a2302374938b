/* The conversions of arguments that the inline path passes on, and the refusals. */
#include "core/access/conversions.h"

#include "core/access/java.h"
#include "support/descriptors.h"

#include <prejni/internal/conversions.h>

#include <inttypes.h>
#include <string.h>

/* A number for a narrow type may be meant as signed or as unsigned. Any other type takes 0. */
static const prejni_parameter_ parameter_of_type[] = {
    [PREJNI_TYPE_BOOLEAN] = {.most = 1},
    [PREJNI_TYPE_BYTE] = {.most = UINT8_MAX - INT8_MIN, .bias = -INT8_MIN},
    [PREJNI_TYPE_CHAR] = {.most = UINT16_MAX - INT16_MIN, .bias = -INT16_MIN},
    [PREJNI_TYPE_SHORT] = {.most = UINT16_MAX - INT16_MIN, .bias = -INT16_MIN},
    [PREJNI_TYPE_INT] = {.most = UINT32_MAX},
    [PREJNI_TYPE_LONG] = {.most = UINT32_MAX},
    [PREJNI_TYPE_VOID] = {0},
};

/* Writes them unless `list` is NULL. It stops at a malformed type, and at the JVM's limit. */
static uint8_t read_parameters(const char *descriptor, prejni_parameter_ *list) {
    uint8_t count = 0;
    const char *next = pj_is_method(descriptor) ? descriptor + 1 : NULL;
    for (; next != NULL && *next != ')' && count < UINT8_MAX; next = pj_skip_type(next), count++) {
        if (list != NULL) {
            unsigned type = pj_type_at(next);
            list[count] = parameter_of_type[type];
            list[count].type = (uint8_t)type;
        }
    }
    return count;
}

size_t pj_parameter_entries(const prejni_member *members, size_t count) {
    size_t entries = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t kind = members[i].kind & PREJNI_KIND_MASK;
        if (kind >= PREJNI_KIND_METHOD && kind <= PREJNI_KIND_CONSTRUCTOR) {
            entries += 1U + read_parameters(members[i].descriptor, NULL);
        }
    }
    return entries;
}

prejni_parameter_ *pj_store_parameters(uint64_t bits, const char *descriptor,
                                       prejni_parameter_ *room) {
    room->count = read_parameters(descriptor, room + 1);
    prejni_row_of_(bits)->extra.parameters = room;
    return room + 1 + room->count;
}

/* Appends the method as Java prints it. May leave an exception pending. */
static void add_called_method(JNIEnv *env, pj_text *text, uint64_t bits) {
    jclass klass;
    jmethodID id = prejni_use_pinned_(env, bits, prejni_type_(bits), &klass);
    if (id == NULL) {
        return;
    }
    jobject reflected = (*env)->ToReflectedMethod(env, klass, id, (bits & PREJNI_STATIC_BIT) != 0);
    prejni_unpin_(env, bits, klass);
    if (reflected != NULL) {
        pj_add_string_result(env, text, reflected, "toString");
        (*env)->DeleteLocalRef(env, reflected);
    } else if (pj_clear_exception_if(env, PJ_LINKAGE_ERROR, NULL)) {
        /* Reflection loads the parameters' types, and JNI does not. */
        pj_text_add(text, "a method");
    }
}

__attribute__((format(PJ_PRINTF, 3, 4))) static void refuse_call(JNIEnv *env, uint64_t bits,
                                                                 const char *format, ...) {
    if ((*env)->ExceptionCheck(env)) {
        return;
    }
    pj_text message = {0};
    add_called_method(env, &message, bits);
    va_list arguments;
    va_start(arguments, format);
    pj_text_vformat(&message, format, arguments);
    va_end(arguments);
    if (message.failed) {
        pj_throw_no_memory(env);
    } else {
        pj_throw(env, PJ_ILLEGAL_ARGUMENT, "%s", message.data);
    }
    pj_text_free(&message);
}

/* A 64-bit integer keeps its value, except in a long, which takes its bits. */
static bool convert_integer(const prejni_parameter_ *parameter, unsigned kind, jvalue *value) {
    jlong number = value->j;
    bool is_huge = kind == PREJNI_GIVEN_UNSIGNED_64_ && number < 0;
    jlong kept;
    switch (parameter->type) {
    case PREJNI_TYPE_BOOLEAN:
        value->z = number != 0;
        return true;
    case PREJNI_TYPE_LONG:
        return true;
    case PREJNI_TYPE_FLOAT:
        value->f = is_huge ? (jfloat)(uint64_t)number : (jfloat)number;
        return true;
    case PREJNI_TYPE_DOUBLE:
        value->d = is_huge ? (jdouble)(uint64_t)number : (jdouble)number;
        return true;
    case PREJNI_TYPE_BYTE:
        value->b = (jbyte)number;
        kept = (jlong)value->b;
        break;
    case PREJNI_TYPE_CHAR:
        kept = value->c = (jchar)number;
        break;
    case PREJNI_TYPE_SHORT:
        kept = value->s = (jshort)number;
        break;
    case PREJNI_TYPE_INT:
        kept = value->i = (jint)number;
        break;
    default:
        value->l = NULL;
        kept = 0;
    }
    return kind == PREJNI_GIVEN_32_ ? prejni_has_bits_for_(parameter, number)
                                    : kept == number && !is_huge;
}

static void refuse_argument(JNIEnv *env, uint64_t bits, size_t number, unsigned kind, jlong given) {
    if (kind == PREJNI_GIVEN_REFERENCE_ || kind == PREJNI_GIVEN_FLOATING_) {
        refuse_call(env, bits, " cannot take %s as argument %zu",
                    kind == PREJNI_GIVEN_REFERENCE_ ? "a pointer" : "a floating-point number",
                    number);
    } else {
        bool is_negative = kind != PREJNI_GIVEN_UNSIGNED_64_ && given < 0;
        refuse_call(env, bits, " cannot take %s%" PRIu64 " as argument %zu", is_negative ? "-" : "",
                    is_negative ? 0 - (uint64_t)given : (uint64_t)given, number);
    }
}

bool prejni_convert_(JNIEnv *env, uint64_t bits, const uint8_t *kinds, jvalue *values) {
    const prejni_row_ *row = prejni_row_of_(bits);
    if (row->klass == NULL) {
        return true;
    }
    const prejni_parameter_ *parameters = row->extra.parameters + 1;
    size_t wanted = row->extra.parameters->count;
    size_t count = strlen((const char *)kinds);
    if (count != wanted) {
        refuse_call(env, bits, " takes %zu argument%s, not %zu", wanted, wanted == 1 ? "" : "s",
                    count);
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        jvalue given = values[i];
        if (prejni_fits_(&parameters[i], kinds[i], &given)) {
            prejni_narrow_(&parameters[i], kinds[i], &values[i]);
        } else if (kinds[i] == PREJNI_GIVEN_REFERENCE_ || kinds[i] == PREJNI_GIVEN_FLOATING_ ||
                   !convert_integer(&parameters[i], kinds[i], &values[i])) {
            refuse_argument(env, bits, i + 1, kinds[i], given.j);
            return false;
        }
    }
    return true;
}
