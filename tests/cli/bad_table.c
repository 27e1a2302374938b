/* Every row is wrong for the classes in Samples.java. */
#include <prejni/prejni.h>

static struct {
    prejni_int_field narrow;
    prejni_long_field not_static;
    prejni_long_constant not_final;
    prejni_object_field not_object;
    prejni_constructor not_inherited;
    prejni_static_method of_interface;
    prejni_class dotted;
    prejni_class absent;
} ids;

static const prejni_member bad[] = {
    PREJNI_FIELD(&ids.narrow, "p/Base", "nativeAddress"),
    PREJNI_FIELD(&ids.not_static, "p/Base", "created"),
    PREJNI_FIELD(&ids.not_final, "p/Child", "created"),
    PREJNI_OBJECT_FIELD(&ids.not_object, "p/Base", "x", "I"),
    PREJNI_CONSTRUCTOR(&ids.not_inherited, "p/Child", "(I)V"),
    PREJNI_METHOD(&ids.of_interface, "p/Child", "unit", "()I"),
    PREJNI_CLASS(&ids.dotted, "p.Base"),
    PREJNI_CLASS(&ids.absent, "p/Gone"),
};
PREJNI_CHECKABLE(bad);
