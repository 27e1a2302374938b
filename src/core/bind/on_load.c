/* The bodies of PREJNI_ON_LOAD's two functions. */
#include <prejni/natives.h>

#include "core/access/java.h"

jint prejni_on_load_(JavaVM *vm, prejni_library_ *library, const prejni_options *options) {
    /* The newest version that Android takes. */
    const jint version = JNI_VERSION_1_6;
    JNIEnv *env = NULL;
    prejni_table *table;
    if ((*vm)->GetEnv(vm, (void **)&env, version) != JNI_OK ||
        prejni_bind_with(vm, library->members, library->count, options, &table) != PREJNI_OK) {
        return JNI_ERR;
    }
    /* Registering comes last: from then on any thread may call in. */
    bool is_set_up = library->set_up == NULL || library->set_up(vm, env, table);
    if (is_set_up &&
        prejni_register_natives(env, table, library->natives, library->native_count) == PREJNI_OK) {
        library->table = table;
        return version;
    }
    if (!is_set_up) {
        pj_throw(env, "java/lang/UnsatisfiedLinkError", "the library's set-up failed");
    } else if (library->tear_down != NULL) {
        jthrowable failure = pj_take_exception(env);
        library->tear_down(vm);
        pj_restore_exception(env, failure);
    }
    prejni_unbind(table);
    return JNI_ERR;
}

void prejni_on_unload_(JavaVM *vm, prejni_library_ *library) {
    if (library->tear_down != NULL) {
        library->tear_down(vm);
    }
    prejni_unbind(library->table);
    library->table = NULL;
}
