/* A table of members and one of native methods, for LibraryCheckTest's package "rows". */
#include <prejni/prejni.h>

static void function(void) {}

__attribute__((used)) static const prejni_native natives[] = {
    PREJNI_NATIVE(function, "rows/Child", "own", "(Lrows/Child;)V"),
    PREJNI_NATIVE(function, "rows/Child", "inherited", "()V"),
    PREJNI_STATIC_NATIVE(function, "rows/Child", "notStatic", "()V"),
    PREJNI_NATIVE(function, "rows/Child", "inJava", "()V"),
    PREJNI_NATIVE(function, "rows/Child", "absent", "()V", PREJNI_OPTIONAL),
    PREJNI_NATIVE(function, "rows/Absent", "absent", "()V", PREJNI_OPTIONAL),
    PREJNI_NATIVE(function, "rows/Gone", "gone", "()V"),
};

static prejni_class klass;
static prejni_constructor constructor;
static prejni_object_field field;
static const prejni_member members[] = {
    PREJNI_OBJECT_FIELD(&field, "rows/Child", "next", "Lrows/Child;"),
    PREJNI_OBJECT_FIELD(&field, "rows/Child", "next", "Lrows/Child;"),
    PREJNI_OBJECT_FIELD(&field, "rows/Base", "next", "Lrows/Child;"),
    PREJNI_CLASS(&klass, "rows/Fine"),
    PREJNI_CLASS(&klass, "rows/Shrunk"),
    PREJNI_CLASS(&klass, "rows/Coded"),
    PREJNI_CONSTRUCTOR(&constructor, "rows/Coded", "(I)V"),
    PREJNI_CLASS(&klass, "java/io/UncheckedIOException"),
};
PREJNI_CHECKABLE(members);

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)vm;
    (void)reserved;
    return JNI_VERSION_1_6;
}
