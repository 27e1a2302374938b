/* Matches the classes in Samples.java, in all the ways that JNI allows. */
#include <prejni/prejni.h>

#include <stdlib.h>

static struct {
    prejni_class array;
    prejni_peer address;
    prejni_int_field hidden;
    prejni_int_constant from_interface;
    prejni_method inherited;
    prejni_method by_default;
    prejni_method of_object;
    prejni_constructor create;
    prejni_int_field optional;
    prejni_class optional_class;
} ids;

static const prejni_member good[] = {
    PREJNI_CLASS(&ids.array, "[Lp/Child;"),
    PREJNI_FIELD(&ids.address, "p/Child", "nativeAddress"),
    PREJNI_FIELD(&ids.hidden, "p/Child", "x"),
    PREJNI_FIELD(&ids.from_interface, "p/Child", "SIDES"),
    PREJNI_METHOD(&ids.inherited, "p/Child", "onDone", "(I)V"),
    PREJNI_METHOD(&ids.by_default, "p/Child", "area", "()I"),
    PREJNI_METHOD(&ids.of_object, "p/Shape", "hashCode", "()I"),
    PREJNI_CONSTRUCTOR(&ids.create, "p/Child", "()V"),
    PREJNI_FIELD(&ids.optional, "p/Child", "later", PREJNI_OPTIONAL),
    PREJNI_CLASS(&ids.optional_class, "p/Later", PREJNI_OPTIONAL),
};
PREJNI_CHECKABLE(good);

/* The command must not call this. */
JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)vm;
    (void)reserved;
    abort();
}
