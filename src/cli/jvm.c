#include "cli/jvm.h"

#include "cli/fail.h"
#include "hotspot/klass.h"
#include "support/utf8.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHOOSE_A_JDK "; give a JDK's folder with --java-home or JAVA_HOME"

/* The folder two levels above the real java on the PATH. The caller owns it. */
static char *home_on_path(void) {
    char *home = NULL;
    pj_text java = {0};
    for (const char *rest = getenv("PATH"); home == NULL && rest != NULL && *rest != '\0';) {
        size_t length = strcspn(rest, ":");
        pj_text_clear(&java);
        pj_text_format(&java, "%.*s/java", (int)length, rest);
        home = access(pj_string(&java), X_OK) == 0 ? realpath(java.data, NULL) : NULL;
        rest += length + (rest[length] == ':');
    }
    pj_text_free(&java);
    if (home == NULL) {
        pj_fail("there is no java on the PATH" CHOOSE_A_JDK);
    }
    for (int level = 0; level < 2 && strchr(home, '/') != NULL; level++) {
        *strrchr(home, '/') = '\0';
    }
    return home;
}

typedef jint JNICALL jvm_creator(JavaVM **vm, void **env, void *arguments);

static jvm_creator *open_jvm(const char *java_home) {
    if (java_home == NULL) {
        java_home = getenv("JAVA_HOME");
    }
    char *home = java_home == NULL || *java_home == '\0' ? home_on_path() : pj_copy(java_home);
    pj_text path = {0};
    pj_text_format(&path, "%s/lib/server/libjvm.so", home);
    free(home);
    void *library = dlopen(pj_string(&path), RTLD_NOW | RTLD_GLOBAL);
    pj_text_free(&path);
    void *create = library == NULL ? NULL : dlsym(library, "JNI_CreateJavaVM");
    if (create == NULL) {
        pj_fail("%s" CHOOSE_A_JDK, dlerror());
    }
    return (jvm_creator *)create;
}

static void on_abort(void) {
    pj_fail("the JVM gave up");
}

pj_jvm pj_jvm_start(const char *java_home) {
    /* These could bring in agents, which run code and change classes. */
    unsetenv("JAVA_TOOL_OPTIONS");
    unsetenv("_JAVA_OPTIONS");
    /* The JVM spells file names in the locale's charset, which in a bare container is ASCII. */
    setenv("LC_ALL", "C.UTF-8", 1);
    JavaVMOption options[] = {
        /* An empty class path would mean the working folder. */
        {"-Djava.class.path=/dev/null", NULL},
        {"--enable-preview", NULL},
        {"-Xrs", NULL},
        {"-XX:+UseSerialGC", NULL},
        {"-XX:TieredStopAtLevel=1", NULL},
        {"-XX:-UsePerfData", NULL},
        /* Standard output is for the result. */
        {"-XX:+DisplayVMOutputToStderr", NULL},
        {"-Xlog:disable", NULL},
        {"abort", (void *)on_abort},
    };
    JavaVMInitArgs arguments = {JNI_VERSION_10, sizeof options / sizeof *options, options,
                                JNI_TRUE};
    JavaVM *vm = NULL;
    pj_jvm jvm = {0};
    if (open_jvm(java_home)(&vm, (void **)&jvm.env, &arguments) != JNI_OK ||
        (*vm)->GetEnv(vm, (void **)&jvm.jvmti, JVMTI_VERSION_1_2) != JNI_OK) {
        pj_fail("the JVM did not start, or has no JVMTI" CHOOSE_A_JDK);
    }
    /* For pj_read_field_table. In a JVM that it refuses, JVMTI gives the same, more slowly. */
    pj_klass_start(jvm.jvmti, jvm.env, *jvm.env);
    return jvm;
}

jclass pj_jvm_class(const pj_jvm *jvm, const char *name) {
    pj_jvm_expect(jvm, true);
    jclass klass = (*jvm->env)->FindClass(jvm->env, name);
    pj_jvm_expect(jvm, klass != NULL);
    return klass;
}

jobject pj_jvm_new(const pj_jvm *jvm, const char *class_name, const char *descriptor, ...) {
    JNIEnv *env = jvm->env;
    jclass klass = pj_jvm_class(jvm, class_name);
    jmethodID constructor = (*env)->GetMethodID(env, klass, "<init>", descriptor);
    pj_jvm_expect(jvm, constructor != NULL);
    va_list arguments;
    va_start(arguments, descriptor);
    jobject result = (*env)->NewObjectV(env, klass, constructor, arguments);
    va_end(arguments);
    (*env)->DeleteLocalRef(env, klass);
    return result;
}

jobject pj_jvm_call(const pj_jvm *jvm, jobject object, const char *name, const char *descriptor,
                    ...) {
    JNIEnv *env = jvm->env;
    jclass klass = (*env)->GetObjectClass(env, object);
    jmethodID method = (*env)->GetMethodID(env, klass, name, descriptor);
    (*env)->DeleteLocalRef(env, klass);
    if (method == NULL) {
        return NULL;
    }
    va_list arguments;
    va_start(arguments, descriptor);
    jobject result = (*env)->CallObjectMethodV(env, object, method, arguments);
    va_end(arguments);
    return result;
}

jobject pj_jvm_call_static(const pj_jvm *jvm, const char *class_name, const char *name,
                           const char *descriptor, ...) {
    JNIEnv *env = jvm->env;
    jclass klass = pj_jvm_class(jvm, class_name);
    jmethodID method = (*env)->GetStaticMethodID(env, klass, name, descriptor);
    pj_jvm_expect(jvm, method != NULL);
    va_list arguments;
    va_start(arguments, descriptor);
    jobject result = (*env)->CallStaticObjectMethodV(env, klass, method, arguments);
    va_end(arguments);
    (*env)->DeleteLocalRef(env, klass);
    return result;
}

jthrowable pj_jvm_catch(const pj_jvm *jvm) {
    jthrowable thrown = (*jvm->env)->ExceptionOccurred(jvm->env);
    (*jvm->env)->ExceptionClear(jvm->env);
    return thrown;
}

void pj_jvm_describe(const pj_jvm *jvm, jthrowable thrown, pj_text *text) {
    JNIEnv *env = jvm->env;
    jstring string = pj_jvm_call(jvm, thrown, "toString", "()Ljava/lang/String;");
    const char *characters = pj_jvm_catch(jvm) != NULL || string == NULL
                                 ? NULL
                                 : (*env)->GetStringUTFChars(env, string, NULL);
    if (characters == NULL) {
        pj_fail("the JVM is out of memory");
    }
    char *line = pj_copy(characters);
    line[strcspn(line, "\n")] = '\0';
    pj_text_add_printable(text, line);
    free(line);
    (*env)->ReleaseStringUTFChars(env, string, characters);
    (*env)->DeleteLocalRef(env, string);
}

void pj_jvm_expect(const pj_jvm *jvm, bool done) {
    jthrowable thrown = pj_jvm_catch(jvm);
    if (thrown != NULL) {
        pj_text cause = {0};
        pj_jvm_describe(jvm, thrown, &cause);
        pj_fail("the JVM failed: %s", pj_string(&cause));
    }
    if (!done) {
        pj_fail("the JVM refused a request, or memory ran out");
    }
}
