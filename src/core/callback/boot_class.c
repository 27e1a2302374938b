#include "core/callback/boot_class.h"

#include "core/access/java.h"

jclass pj_boot_class(JNIEnv *env, const char *name, const unsigned char *bytes, jsize size) {
    jclass klass = (*env)->DefineClass(env, NULL, NULL, (const jbyte *)bytes, size);
    /* A LinkageError means that it exists. */
    if (klass != NULL || !pj_clear_exception_if(env, PJ_LINKAGE_ERROR, NULL)) {
        return klass;
    }
    return pj_call_static(env, "java/lang/Class", "forName",
                          "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
                          (*env)->NewStringUTF(env, name), JNI_TRUE, NULL);
}
