#include <prejni/fields.h>
#include <prejni/structs.h>

#include <string.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define MOVE_CASE(name, type, Name, TYPE, member)                                                  \
    case PREJNI_TYPE_##TYPE: {                                                                     \
        type value;                                                                                \
        if (to_object) {                                                                           \
            memcpy(&value, in_record, sizeof value);                                               \
            (*env)->Set##Name##Field(env, object, id, value);                                      \
        } else {                                                                                   \
            value = (*env)->Get##Name##Field(env, object, id);                                     \
            memcpy(in_record, &value, sizeof value);                                               \
        }                                                                                          \
        break;                                                                                     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

bool prejni_move_through_jni_(JNIEnv *env, jobject object, const prejni_mapping *fields,
                              size_t count, void *record, bool to_object) {
    for (size_t i = 0; i < count; i++) {
        if (!prejni_check_(env, object, *fields[i].handle, (prejni_type)fields[i].type)) {
            return false;
        }
    }
    for (size_t i = 0; i < count; i++) {
        char *in_record = (char *)record + fields[i].offset;
        jfieldID id = prejni_row_of_(*fields[i].handle)->id;
        switch (fields[i].type) {
            PREJNI_PRIMITIVES(MOVE_CASE)
        default:
            break;
        }
    }
    return true;
}
