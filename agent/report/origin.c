#include "origin.h"

#include "members/declared.h"
#include "support/segments.h"
#include "support/utf8.h"

#include <ctype.h>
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

static pj_address_range agent_code;

bool pj_is_agent_code(const void *address) {
    return (uintptr_t)address - agent_code.start < agent_code.size;
}

void pj_origin_start(jvmtiEnv *environment) {
    jvmti = environment;
    agent_code.start = (uintptr_t)pj_origin_start;
    dl_iterate_phdr(pj_find_segment, &agent_code);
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
} library_search;

static int examine(struct dl_phdr_info *library, size_t size, void *context) {
    (void)size;
    library_search *wanted = context;
    if (!pj_is_in_segments(library, wanted->address)) {
        return 0;
    }
    wanted->path = library->dlpi_name;
    return 1;
}

static const char *library_at(const void *address) {
    library_search library = {.address = (uintptr_t)address};
    dl_iterate_phdr(examine, &library);
    return library.path;
}

static const char *file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash == NULL ? path : slash + 1;
}

/* The length of the UUID, long hexadecimal word or long number that starts at `at`, or 0. */
static size_t random_length(const char *name, const char *at) {
    static const char hexadecimal[] = "0123456789abcdefABCDEF";
    static const size_t uuid_parts[] = {8, 4, 4, 4};
    const char *end = at;
    for (size_t i = 0;
         i < 4 && strspn(end, hexadecimal) == uuid_parts[i] && end[uuid_parts[i]] == '-'; i++) {
        end += uuid_parts[i] + 1;
    }
    if (end - at == 24 && strspn(end, hexadecimal) >= 12) {
        return 36;
    }
    size_t word = at == name || !isalnum((unsigned char)at[-1]) ? strspn(at, hexadecimal) : 0;
    size_t digits = strspn(at, "0123456789");
    return word >= 16 ? word : digits >= 7 ? digits : 0;
}

/* A library that comes in a jar is unpacked under a new name for each process and class loader. */
static void add_file_name(pj_text *text, const char *path) {
    const char *name = path[0] == '\0' ? "the program" : file_name(path);
    const char *kept = name;
    for (const char *at = name; *at != '\0';) {
        size_t length = random_length(name, at);
        if (length > 0) {
            pj_text_append_printable(text, kept, (size_t)(at - kept));
            pj_text_add(text, "*");
            kept = at + length;
        }
        at += length > 0 ? length : 1;
    }
    pj_text_add_printable(text, kept);
}

void pj_text_add_library(pj_text *text, const void *from, pj_caller caller) {
    const char *path = library_at(from);
    /* A native method that ends by jumping to the JNI function leaves no return address. */
    if (path == NULL && caller > PJ_CALLER_NONE) {
        path = library_at(pj_caller_function(caller));
    }
    add_file_name(text, path == NULL ? "an unknown library" : path);
}

static void add_method_name(pj_text *text, const char *class_name, const char *name) {
    if (strcmp(class_name, "jdk/internal/loader/NativeLibraries") == 0) {
        pj_text_add(text, strcmp(name, "unload") == 0 ? "JNI_OnUnload" : "JNI_OnLoad");
    } else {
        pj_text_add_dotted(text, class_name);
        pj_text_add(text, ".");
        pj_text_add_printable(text, name);
    }
}

void pj_text_add_caller(pj_text *text, pj_caller caller) {
    if (caller <= PJ_CALLER_NONE) {
        pj_text_add(text, caller == PJ_CALLER_NONE ? "a native thread" : "an unknown method");
        return;
    }
    pj_symbol class_name = pj_caller_class_name(caller);
    pj_symbol name = pj_caller_name(caller);
    pj_text both = {0};
    pj_text_append(&both, class_name.bytes, class_name.length);
    pj_text_append(&both, "", 1);
    pj_text_append(&both, name.bytes, name.length);
    if (both.failed) {
        text->failed = true;
    } else {
        add_method_name(text, both.data, both.data + class_name.length + 1);
    }
    pj_text_free(&both);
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
    } else {
        add_method_name(text, owner.data, name);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    method_kind kind = !is_known                                      ? NO_METHOD
                       : loader == NULL && !is_of_desktop(owner.data) ? CORE_METHOD
                                                                      : OTHER_METHOD;
    pj_text_free(&owner);
    return kind;
}

bool pj_text_add_origin(pj_text *text, const void *from) {
    const char *path = library_at(from);
    if (pj_is_agent_code(from) || (path != NULL && is_core_library(path))) {
        return false;
    }
    method_kind method = add_method(text);
    /* A native method that ends by jumping to the JNI function leaves no trace of its library. */
    if (path == NULL) {
        return method != CORE_METHOD;
    }
    pj_text_add(text, " in ");
    add_file_name(text, path);
    /* It also looks up on behalf of other libraries, in JNU_CallMethodByName and the like. */
    bool is_libjava = is_in_jdk(path) && strcmp(file_name(path), "libjava.so") == 0;
    return !is_libjava || method == OTHER_METHOD;
}
