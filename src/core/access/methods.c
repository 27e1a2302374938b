/* Virtual calls that the inline paths pass on: a first use, a row past the first page, a mistake.
 */
#include <prejni/methods.h>

#define RESULT_TYPES(X) PREJNI_PRIMITIVES(X) X(object, jobject, Object, OBJECT, l)

#define CALL_CASE(Name, TYPE, member, FORM)                                                        \
    case PREJNI_TYPE_##TYPE:                                                                       \
        result.member = (*env)->Call##Name##Method##FORM(env, object, id, arguments);              \
        break;
#define CALL_CASE_A(name, type, Name, TYPE, member) CALL_CASE(Name, TYPE, member, A)
#define CALL_CASE_V(name, type, Name, TYPE, member) CALL_CASE(Name, TYPE, member, V)

#define DEFINE_CALL(FORM, arguments_type)                                                          \
    jvalue prejni_call_checked_##FORM##_(JNIEnv *env, jobject object, uint64_t bits,               \
                                         arguments_type arguments, prejni_type type) {             \
        jvalue result = {.j = 0};                                                                  \
        jmethodID id = prejni_check_(env, object, bits, type);                                     \
        if (id != NULL) {                                                                          \
            switch (type) {                                                                        \
                RESULT_TYPES(CALL_CASE_##FORM)                                                     \
            default:                                                                               \
                (*env)->CallVoidMethod##FORM(env, object, id, arguments);                          \
            }                                                                                      \
        }                                                                                          \
        return result;                                                                             \
    }

DEFINE_CALL(A, const jvalue *)
DEFINE_CALL(V, va_list)

jvalue prejni_convert_and_call_(JNIEnv *env, jobject object, uint64_t bits, jvalue *values,
                                prejni_type type, const uint8_t *kinds) {
    return prejni_convert_(env, bits, kinds, values)
               ? prejni_call_checked_A_(env, object, bits, values, type)
               : (jvalue){.j = 0};
}
