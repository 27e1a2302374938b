/* A binding whose JNI_OnLoad names members that are not there. */
#include "check.h"

static prejni_long_field misspelt;
static prejni_static_long_field not_static;
static const prejni_member members[] = {
    PREJNI_FIELD(&misspelt, PACKAGE "Sample", "adress"),
    PREJNI_FIELD(&not_static, PACKAGE "Sample", "address"),
};
static prejni_table *table;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    (void)reserved;
    return prejni_bind(vm, members, COUNT(members), &table) == PREJNI_OK ? JNI_VERSION_1_6
                                                                         : JNI_ERR;
}
