#include "cli/class_list.h"

#include "classpath/class_path.h"
#include "support/utf8.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define SUFFIX ".class"

typedef struct {
    bool with_libraries;
    pj_strings names;
    struct stat *seen;
    size_t seen_count;
} listing;

static void add_file(pj_strings *names, const char *path) {
    static const char versions[] = "META-INF/versions/";
    if (strncmp(path, versions, strlen(versions)) == 0) {
        path += strlen(versions);
        path += strspn(path, "0123456789");
        path += *path == '/';
    }
    /* A class's own name has no dot. */
    size_t length = strcspn(path, ".");
    if (strcmp(path + length, SUFFIX) == 0 && pj_is_utf8(path, length)) {
        pj_text name = {0};
        pj_text_add_modified_utf8(&name, path, length);
        pj_strings_add(names, pj_string(&name));
    }
}

static void add_folder(pj_strings *names, const char *folder) {
    /* With a slash at its end, so that what follows it is a class's name. */
    pj_text root = {0};
    pj_text_format(&root, "%s/./", folder);
    FTS *walk = fts_open((char *[]){(char *)pj_string(&root), NULL}, FTS_LOGICAL, NULL);
    const FTSENT *entry = NULL;
    while (walk != NULL && (entry = fts_read(walk)) != NULL) {
        if (entry->fts_info == FTS_F) {
            add_file(names, entry->fts_path + root.length);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR ||
                   entry->fts_info == FTS_NS) {
            pj_fail("%s: cannot be read: %s", entry->fts_path, strerror(entry->fts_errno));
        }
    }
    /* At the end of a walk, fts_read clears errno. */
    if (walk == NULL || errno != 0) {
        pj_fail("%s: cannot be read: %s", folder, strerror(errno));
    }
    fts_close(walk);
    pj_text_free(&root);
}

static void add_element(void *context, const char *element);

static void add_jar(listing *found, pj_archive *jar, const char *path, bool follows_libraries) {
    for (const char *entry; (entry = pj_archive_next(jar)) != NULL;) {
        add_file(&found->names, entry + pj_fat_jar_classes(entry));
        if (follows_libraries && strcmp(entry, "META-INF/MANIFEST.MF") == 0) {
            pj_need_memory(pj_each_class_path_link(jar, path, add_element, found));
        } else if (follows_libraries && pj_is_fat_jar_library(entry)) {
            const char *cause;
            pj_archive *library = pj_archive_open_nested(jar, &cause);
            if (library == NULL) {
                pj_fail("%s!/%s: %s", path, entry, cause);
            }
            add_jar(found, library, path, false);
        }
    }
    if (pj_archive_is_damaged(jar)) {
        pj_fail("%s: the jar is damaged", path);
    }
    pj_archive_close(jar);
}

/* Jars may name each other. */
static bool is_new(listing *found, const struct stat *file) {
    for (size_t i = 0; i < found->seen_count; i++) {
        if (found->seen[i].st_ino == file->st_ino && found->seen[i].st_dev == file->st_dev) {
            return false;
        }
    }
    found->seen = pj_grow(found->seen, found->seen_count, sizeof *found->seen);
    found->seen[found->seen_count++] = *file;
    return true;
}

/* pj_loader_open has spoken of what is absent or is no jar. */
static void add_element(void *context, const char *element) {
    listing *found = context;
    struct stat status;
    if (stat(element, &status) != 0 || !is_new(found, &status)) {
        return;
    }
    if (S_ISDIR(status.st_mode)) {
        add_folder(&found->names, element);
        return;
    }
    const char *cause;
    errno = 0;
    pj_archive *jar = pj_archive_open(element, &cause);
    pj_need_memory(jar != NULL || errno != ENOMEM);
    if (jar != NULL) {
        add_jar(found, jar, element, found->with_libraries);
    }
}

static int by_name(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

pj_strings pj_list_classes(const char *class_path, bool with_libraries) {
    listing found = {.with_libraries = with_libraries};
    pj_need_memory(pj_each_class_path_element(NULL, class_path, add_element, &found));
    free(found.seen);
    pj_strings all = found.names;
    if (all.count > 1) {
        qsort((void *)all.items, all.count, sizeof *all.items, by_name);
    }
    pj_strings names = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || strcmp(all.items[i - 1], all.items[i]) != 0) {
            pj_strings_add(&names, all.items[i]);
        }
    }
    free((void *)all.items);
    return names;
}

static void append_array(const pj_jvm *jvm, jbyteArray array, pj_text *bytes) {
    JNIEnv *env = jvm->env;
    jbyte *elements = (*env)->GetByteArrayElements(env, array, NULL);
    pj_jvm_expect(jvm, elements != NULL);
    pj_text_append(bytes, (const char *)elements, (size_t)(*env)->GetArrayLength(env, array));
    (*env)->ReleaseByteArrayElements(env, array, elements, JNI_ABORT);
    pj_need_memory(!bytes->failed);
}

bool pj_read_class_file(const pj_loader *loader, const char *name, pj_text *bytes) {
    enum {
        MOST_BYTES = 64 << 20
    };
    const pj_jvm *jvm = &loader->jvm;
    JNIEnv *env = jvm->env;
    pj_jvm_expect(jvm, (*env)->PushLocalFrame(env, 16) == JNI_OK);
    pj_text path = {0};
    pj_text_format(&path, "%s" SUFFIX, name);
    jstring string = (*env)->NewStringUTF(env, pj_string(&path));
    pj_jvm_expect(jvm, string != NULL);
    jobject stream = pj_jvm_call(jvm, loader->object, "getResourceAsStream",
                                 "(Ljava/lang/String;)Ljava/io/InputStream;", string);
    pj_jvm_expect(jvm, true);
    if (stream != NULL) {
        jbyteArray array = pj_jvm_call(jvm, stream, "readNBytes", "(I)[B", MOST_BYTES + 1);
        jthrowable thrown = pj_jvm_catch(jvm);
        if (thrown != NULL) {
            pj_text cause = {0};
            pj_jvm_describe(jvm, thrown, &cause);
            pj_fail("%s: cannot be read: %s", path.data, pj_string(&cause));
        }
        if ((*env)->GetArrayLength(env, array) > MOST_BYTES) {
            pj_fail("%s: larger than the limit of 64 MiB", path.data);
        }
        append_array(jvm, array, bytes);
        jmethodID close =
            (*env)->GetMethodID(env, pj_jvm_class(jvm, "java/io/InputStream"), "close", "()V");
        pj_jvm_expect(jvm, close != NULL);
        (*env)->CallVoidMethod(env, stream, close);
        pj_jvm_expect(jvm, true);
    }
    pj_text_free(&path);
    (*env)->PopLocalFrame(env, NULL);
    return stream != NULL;
}
