#include "cli/loader.h"

#include "classpath/class_path.h"
#include "cli/fail.h"
#include "manifest/reader.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static void add_url(pj_strings *urls, const char *scheme, const char *path, const char *end) {
    pj_text url = {0};
    pj_text_add(&url, scheme);
    for (const unsigned char *at = (const unsigned char *)path; *at != 0; at++) {
        bool is_plain = *at < 0x80 && (isalnum(*at) || strchr("/.-_", *at) != NULL);
        pj_text_format(&url, is_plain ? "%c" : "%%%02X", *at);
    }
    pj_text_add(&url, end);
    pj_strings_add(urls, pj_string(&url));
}

static bool write_piece(void *file, const char *bytes, size_t length) {
    return fwrite(bytes, 1, length, file) == length;
}

/* The JDK reads no jar inside a jar. The copy has no name, so it goes when the process does. */
static void add_library(pj_strings *urls, pj_archive *jar, const char *path, const char *entry,
                        uint64_t outer_size) {
    if (pj_archive_size(jar) > PJ_MANIFEST_MAX_BYTES && pj_archive_size(jar) > outer_size) {
        pj_fail("%s!/%s: larger than the limit of 64 MiB after unzipping", path, entry);
    }
    FILE *copy = tmpfile();
    if (copy != NULL && !pj_archive_unzip(jar, write_piece, copy)) {
        pj_need_memory(errno != ENOMEM);
        pj_fail("%s!/%s: cannot be unzipped; the jar is damaged", path, entry);
    }
    if (copy == NULL || fflush(copy) != 0 || ferror(copy)) {
        pj_fail("%s!/%s: cannot be copied to a temporary file: %s", path, entry, strerror(errno));
    }
    char name[32];
    snprintf(name, sizeof name, "/proc/self/fd/%d", fileno(copy));
    add_url(urls, "file:", name, "");
}

/* As in Spring Boot's launcher, the folder of classes comes before the libraries. */
static void add_fat_jar(pj_strings *urls, pj_archive *jar, const char *path, uint64_t size) {
    pj_strings libraries = {0};
    pj_text classes = {0};
    for (const char *entry; (entry = pj_archive_next(jar)) != NULL;) {
        if (pj_is_fat_jar_library(entry)) {
            add_library(&libraries, jar, path, entry, size);
        } else if (classes.length == 0 && pj_fat_jar_classes(entry) > 0) {
            pj_text_format(&classes, "!/%.*s", (int)pj_fat_jar_classes(entry), entry);
            add_url(urls, "jar:file:", path, pj_string(&classes));
        }
    }
    for (size_t i = 0; i < libraries.count; i++) {
        pj_strings_add(urls, libraries.items[i]);
    }
    free(libraries.items);
    pj_text_free(&classes);
}

static void add_element(void *urls, const char *element) {
    char *path = realpath(element, NULL);
    struct stat status;
    if (path == NULL || stat(path, &status) != 0) {
        pj_need_memory(errno != ENOMEM);
        pj_warn("warning: %s, on the class path: %s", element, strerror(errno));
    } else if (S_ISDIR(status.st_mode)) {
        add_url(urls, "file:", path, "/");
    } else {
        const char *cause;
        errno = 0;
        pj_archive *jar = pj_archive_open(path, &cause);
        if (jar != NULL) {
            add_url(urls, "file:", path, "");
            if (pj_archive_may_name(jar, (const char *[]){"BOOT-INF/", "WEB-INF/", NULL})) {
                add_fat_jar(urls, jar, path, (uint64_t)status.st_size);
            }
            pj_archive_close(jar);
        } else if (pj_has_jar_suffix(element) || errno == ENOMEM) {
            pj_fail("%s: %s", element, cause);
        }
    }
    free(path);
}

pj_loader pj_loader_open(const char *java_home, const char *class_path) {
    /* The JVM goes first, since it raises the limit on open files. */
    pj_loader loader = {.jvm = pj_jvm_start(java_home)};
    const pj_jvm *jvm = &loader.jvm;
    JNIEnv *env = jvm->env;
    pj_strings urls = {0};
    pj_need_memory(pj_each_class_path_element(NULL, class_path, add_element, &urls));

    jclass url_class = pj_jvm_class(jvm, "java/net/URL");
    jobjectArray array = (*env)->NewObjectArray(env, (jsize)urls.count, url_class, NULL);
    pj_jvm_expect(jvm, array != NULL);
    for (size_t i = 0; i < urls.count; i++) {
        jstring text = (*env)->NewStringUTF(env, urls.items[i]);
        jobject url = pj_jvm_new(jvm, "java/net/URL", "(Ljava/lang/String;)V", text);
        pj_jvm_expect(jvm, url != NULL);
        (*env)->SetObjectArrayElement(env, array, (jsize)i, url);
        (*env)->DeleteLocalRef(env, url);
        (*env)->DeleteLocalRef(env, text);
        free((void *)urls.items[i]);
    }
    free(urls.items);
    loader.object = pj_jvm_new(jvm, "java/net/URLClassLoader", "([Ljava/net/URL;)V", array);
    pj_jvm_expect(jvm, loader.object != NULL);
    return loader;
}

static bool is_a(const pj_jvm *jvm, jobject object, const char *class_name) {
    return (*jvm->env)->IsInstanceOf(jvm->env, object, pj_jvm_class(jvm, class_name));
}

static pj_class_state explain(const pj_jvm *jvm, jthrowable thrown, pj_text *cause) {
    pj_jvm_expect(jvm, thrown != NULL);
    if (is_a(jvm, thrown, "java/lang/ClassNotFoundException")) {
        return PJ_CLASS_ABSENT;
    }
    /* That says nothing of the class. */
    pj_need_memory(!is_a(jvm, thrown, "java/lang/OutOfMemoryError"));
    if (cause != NULL) {
        pj_jvm_describe(jvm, thrown, cause);
        if (is_a(jvm, thrown, "java/lang/UnsupportedClassVersionError")) {
            pj_text_add(cause, "; choose its JDK with --java-home");
        }
    }
    return is_a(jvm, thrown, "java/lang/NoClassDefFoundError") ? PJ_CLASS_INCOMPLETE
                                                               : PJ_CLASS_BROKEN;
}

static bool is_prepared(const pj_jvm *jvm, jclass klass) {
    jint status = 0;
    pj_jvm_expect(jvm,
                  (*jvm->jvmti)->GetClassStatus(jvm->jvmti, klass, &status) == JVMTI_ERROR_NONE);
    return (status & (JVMTI_CLASS_STATUS_PREPARED | JVMTI_CLASS_STATUS_ARRAY)) != 0;
}

pj_class_state pj_load_class(const pj_loader *loader, const char *name, jclass *klass,
                             pj_text *cause) {
    const pj_jvm *jvm = &loader->jvm;
    JNIEnv *env = jvm->env;
    pj_jvm_expect(jvm, (*env)->PushLocalFrame(env, 16) == JNI_OK);
    pj_text dotted = {0};
    pj_text_append_replacing(&dotted, name, strlen(name), '/', '.');
    jclass loaded = pj_jvm_call_static(
        jvm, "java/lang/Class", "forName",
        "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;",
        (*env)->NewStringUTF(env, pj_string(&dotted)), JNI_FALSE, loader->object);
    pj_text_free(&dotted);
    jthrowable thrown = pj_jvm_catch(jvm);
    /*
     * Listing members links the class first, even if it then throws for an absent type. Listing
     * fields is quadratic on JDK 21, and an interface's constructors never reach the VM.
     */
    if (thrown == NULL && !is_prepared(jvm, loaded)) {
        pj_jvm_call(jvm, loaded, "getConstructors", "()[Ljava/lang/reflect/Constructor;");
        thrown = pj_jvm_catch(jvm);
    }
    if (thrown == NULL && !is_prepared(jvm, loaded)) {
        pj_jvm_call(jvm, loaded, "getDeclaredMethods", "()[Ljava/lang/reflect/Method;");
        thrown = pj_jvm_catch(jvm);
    }
    pj_class_state state = loaded != NULL && is_prepared(jvm, loaded) ? PJ_CLASS_PREPARED
                                                                      : explain(jvm, thrown, cause);
    *klass = (*env)->PopLocalFrame(env, state == PJ_CLASS_PREPARED ? loaded : NULL);
    return state;
}

bool pj_is_throwable(const pj_loader *loader, const char *name) {
    JNIEnv *env = loader->jvm.env;
    jclass throwable = pj_jvm_class(&loader->jvm, "java/lang/Throwable");
    jclass klass;
    bool is_throwable = pj_load_class(loader, name, &klass, NULL) == PJ_CLASS_PREPARED &&
                        (*env)->IsAssignableFrom(env, klass, throwable);
    (*env)->DeleteLocalRef(env, klass);
    (*env)->DeleteLocalRef(env, throwable);
    return is_throwable;
}
