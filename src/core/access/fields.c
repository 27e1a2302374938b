/* Field access that the inline paths pass on: a first use, a weak class, a mistake. */
#include <prejni/fields.h>

#define FIELD_TYPES(X) PREJNI_PRIMITIVES(X) X(object, jobject, Object, OBJECT, l)

#define GET_CASE(name, type, Name, TYPE, member)                                                   \
    case PREJNI_TYPE_##TYPE:                                                                       \
        value.member =                                                                             \
            (klass != NULL ? (*env)->GetStatic##Name##Field                                        \
                           : (*env)->Get##Name##Field)(env, klass != NULL ? klass : object, id);   \
        break;

#define SET_CASE(name, type, Name, TYPE, member)                                                   \
    case PREJNI_TYPE_##TYPE:                                                                       \
        (klass != NULL ? (*env)->SetStatic##Name##Field : (*env)->Set##Name##Field)(               \
            env, klass != NULL ? klass : object, id, value.member);                                \
        break;

/* The ID, and for a static field its class, to unpin; or NULL with an exception pending. */
static jfieldID use(JNIEnv *env, jobject object, uint64_t bits, jclass *klass) {
    return (bits & PREJNI_STATIC_BIT) != 0
               ? prejni_use_pinned_(env, bits, prejni_type_(bits), klass)
               : prejni_check_(env, object, bits, prejni_type_(bits));
}

jvalue prejni_get_checked_(JNIEnv *env, jobject object, uint64_t bits) {
    jvalue value = {.j = 0};
    jclass klass = NULL;
    jfieldID id = use(env, object, bits, &klass);
    if (id != NULL) {
        switch (prejni_type_(bits)) {
            FIELD_TYPES(GET_CASE)
        default:
            break;
        }
        prejni_unpin_(env, bits, klass);
    }
    return value;
}

void prejni_set_checked_(JNIEnv *env, jobject object, uint64_t bits, jvalue value) {
    jclass klass = NULL;
    jfieldID id = use(env, object, bits, &klass);
    if (id != NULL) {
        switch (prejni_type_(bits)) {
            FIELD_TYPES(SET_CASE)
        default:
            break;
        }
        prejni_unpin_(env, bits, klass);
    }
}
