/* For PlainVmTest: a table that names classes and none of their members. */
#include "check.h"

static prejni_class classes[2];

NATIVE(void, PlainVmTest_bind)(JNIEnv *env, jclass self) {
    (void)self;
    static const prejni_member members[] = {
        PREJNI_CLASS(&classes[0], PACKAGE "PlainVmTest$Named"),
        PREJNI_CLASS(&classes[1], PACKAGE "PlainVmTest$NamedInterface"),
    };
    static prejni_table *table;
    CHECK(prejni_bind(vm_of(env), members, COUNT(members), &table) == PREJNI_OK);
}

NATIVE(jclass, PlainVmTest_use)(JNIEnv *env, jclass self, jint index) {
    (void)self;
    return prejni_class_of(env, classes[index]);
}
