#include "origin.h"

#include "members/declared.h"
#include "support/segments.h"
#include "support/utf8.h"

#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Not the desktop's or the security providers': a native image needs their look-ups listed. */
static const char *const CORE_LIBRARIES[] = {
    "libdt_socket.so",
    "libextnet.so",
    "libinstrument.so",
    "libjdwp.so",
    "libjimage.so",
    "libjli.so",
    "libjvm.so",
    "libnet.so",
    "libnio.so",
    "libmanagement.so",
    "libmanagement_ext.so",
    "libverify.so",
    "libzip.so",
};

static jvmtiEnv *jvmti;
/* NULL if the VM does not say. */
static char *java_home;

void pj_origin_start(jvmtiEnv *environment) {
    jvmti = environment;
    if ((*jvmti)->GetSystemProperty(jvmti, "java.home", &java_home) == JVMTI_ERROR_OUT_OF_MEMORY) {
        fputs("prejni: warning: out of memory; the JDK's own look-ups are listed too\n", stderr);
    }
    /* JDK 8's launcher lies outside its java.home. */
    char *last = java_home == NULL ? NULL : strrchr(java_home, '/');
    if (last != NULL && strcmp(last, "/jre") == 0) {
        last[1] = '\0';
    }
}

typedef struct {
    uintptr_t address;
    /* Stays valid, since the library's code is on this thread's stack. NULL for generated code. */
    const char *path;
    bool is_agent;
} library_search;

static int examine(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    library_search *wanted = context;
    if (!pj_is_in_segments(library, wanted->address)) {
        return 0;
    }
    wanted->path = library->dlpi_name;
    wanted->is_agent = pj_is_in_segments(library, (uintptr_t)&jvmti);
    return 1;
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash == NULL ? path : slash + 1;
}

static bool is_in_jdk(const char *path) {
    return java_home != NULL && strncmp(path, java_home, strlen(java_home)) == 0;
}

static bool is_core_library(const char *path) {
    for (size_t i = 0; i < sizeof CORE_LIBRARIES / sizeof *CORE_LIBRARIES; i++) {
        if (strcmp(file_name(path), CORE_LIBRARIES[i]) == 0) {
            return is_in_jdk(path);
        }
    }
    return false;
}

static bool is_of_desktop(const char *class_name) {
    static const char *const packages[] = {
        "com/sun/imageio/", "com/sun/java/swing/", "com/sun/media/", "java/awt/",
        "sun/awt/",         "sun/font/",           "sun/java2d/",    "sun/print/"};
    bool found = false;
    for (size_t i = 0; i < sizeof packages / sizeof *packages; i++) {
        found |= strncmp(class_name, packages[i], strlen(packages[i])) == 0;
    }
    return found;
}

typedef enum {
    NO_METHOD,
    CORE_METHOD,
    OTHER_METHOD
} method_kind;

/* Appends the method in the top frame. */
static method_kind add_method(pj_text *text) {
    jmethodID method;
    jlocation location;
    jclass holder;
    jobject loader;
    char *name = NULL;
    pj_text owner = {0};
    bool is_known =
        (*jvmti)->GetFrameLocation(jvmti, NULL, 0, &method, &location) == JVMTI_ERROR_NONE &&
        (*jvmti)->GetMethodDeclaringClass(jvmti, method, &holder) == JVMTI_ERROR_NONE &&
        (*jvmti)->GetClassLoader(jvmti, holder, &loader) == JVMTI_ERROR_NONE &&
        (*jvmti)->GetMethodName(jvmti, method, &name, NULL, NULL) == JVMTI_ERROR_NONE &&
        pj_text_add_jni_name(&owner, jvmti, holder);
    if (!is_known) {
        pj_text_add(text, "a native thread");
    } else if (strcmp(owner.data, "jdk/internal/loader/NativeLibraries") == 0) {
        pj_text_add(text, strcmp(name, "unload") == 0 ? "JNI_OnUnload" : "JNI_OnLoad");
    } else {
        pj_text_add_dotted(text, owner.data);
        pj_text_add(text, ".");
        pj_text_add_printable(text, name);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    method_kind kind = !is_known                                      ? NO_METHOD
                       : loader == NULL && !is_of_desktop(owner.data) ? CORE_METHOD
                                                                      : OTHER_METHOD;
    pj_text_free(&owner);
    return kind;
}

bool pj_text_add_origin(pj_text *text, const void *from) {
    library_search library = {.address = (uintptr_t)from};
    dl_iterate_phdr(examine, &library);
    if (library.is_agent || (library.path != NULL && is_core_library(library.path))) {
        return false;
    }
    method_kind method = add_method(text);
    /* A native method that ends by jumping to the JNI function leaves no trace of its library. */
    if (library.path == NULL) {
        return method != CORE_METHOD;
    }
    pj_text_add(text, " in ");
    pj_text_add_printable(text, library.path[0] == '\0' ? "the program" : file_name(library.path));
    /* It also looks up on behalf of other libraries, in JNU_CallMethodByName and the like. */
    bool is_libjava = is_in_jdk(library.path) && strcmp(file_name(library.path), "libjava.so") == 0;
    return !is_libjava || method == OTHER_METHOD;
}
