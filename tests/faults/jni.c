/* JNI's functions: each fails as the specification allows, and holds its caller to the rules. */
#include "faults.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdarg.h>
#include <string.h>

enum {
    /* It may be called with an exception pending. */
    SAFE = 1,
    /* It may give 0 and leave nothing pending; or 0 and an OutOfMemoryError. */
    SILENT = 2,
    THROWS = 4,
    /* It gives a negative number in place of 0. */
    STATUS = 8,
    LOCAL = 16,
    /* The agent passes on everyone's calls of these. The name is argument 1, or 2. */
    CLASS_LOOKUP = 32,
    MEMBER_LOOKUP = 64,
    /* Likewise, but only while it records. */
    PASSED_ON = 128,
    /* What JNI promises a native method. */
    FIRST_CAPACITY = 16,
    MOST_LOCALS = 256,
    /* The most frames that the profile puts between a function and its caller. */
    PROFILE_FRAMES = 2,
    MOST_FRAMES = 10
};

#define CALLS(X, type, flags)                                                                      \
    X(Call##type##MethodV, flags)                                                                  \
    X(Call##type##MethodA, flags)                                                                  \
    X(CallNonvirtual##type##MethodV, flags)                                                        \
    X(CallNonvirtual##type##MethodA, flags)                                                        \
    X(CallStatic##type##MethodV, flags)                                                            \
    X(CallStatic##type##MethodA, flags)

/* clang-format off */
#define FUNCTIONS(X)                                                                               \
    X(FindClass, THROWS | LOCAL | CLASS_LOOKUP)                                                    \
    X(GetFieldID, THROWS | MEMBER_LOOKUP) X(GetStaticFieldID, THROWS | MEMBER_LOOKUP)              \
    X(GetMethodID, THROWS | MEMBER_LOOKUP) X(GetStaticMethodID, THROWS | MEMBER_LOOKUP)            \
    X(DefineClass, THROWS | LOCAL | PASSED_ON) X(AllocObject, THROWS | LOCAL | PASSED_ON)          \
    X(NewObjectV, THROWS | LOCAL) X(NewObjectA, THROWS | LOCAL)                                    \
    X(ToReflectedField, THROWS | LOCAL | PASSED_ON)                                                \
    X(ToReflectedMethod, THROWS | LOCAL | PASSED_ON)                                               \
    X(NewStringUTF, THROWS | LOCAL) X(NewObjectArray, THROWS | LOCAL | PASSED_ON)                  \
    X(NewLongArray, THROWS | LOCAL) X(NewByteArray, THROWS | LOCAL)                                \
    X(NewDirectByteBuffer, THROWS | LOCAL) X(NewString, THROWS | LOCAL)                            \
    X(ReleasePrimitiveArrayCritical, SAFE) X(GetStringRegion, 0) X(SetByteArrayRegion, 0)          \
    CALLS(X, Object, THROWS | LOCAL) CALLS(X, Void, THROWS) CALLS(X, Boolean, THROWS)              \
    CALLS(X, Int, THROWS) CALLS(X, Long, THROWS)                                                   \
    X(RegisterNatives, THROWS | STATUS) X(UnregisterNatives, 0)                                    \
    X(ThrowNew, THROWS | STATUS | PASSED_ON) X(Throw, 0)                                           \
    X(PushLocalFrame, SAFE | THROWS | STATUS) X(PopLocalFrame, SAFE | LOCAL)                       \
    X(EnsureLocalCapacity, THROWS | STATUS)                                                        \
    X(NewLocalRef, SILENT | LOCAL) X(NewGlobalRef, SILENT) X(NewWeakGlobalRef, THROWS)             \
    X(DeleteLocalRef, SAFE) X(DeleteGlobalRef, SAFE) X(DeleteWeakGlobalRef, SAFE)                  \
    X(GetStringUTFChars, SILENT) X(GetPrimitiveArrayCritical, SILENT)                              \
    X(ExceptionOccurred, SAFE | LOCAL) X(GetObjectClass, LOCAL) X(GetSuperclass, LOCAL)            \
    X(GetObjectField, LOCAL) X(GetStaticObjectField, LOCAL) X(GetObjectArrayElement, LOCAL)        \
    X(IsInstanceOf, 0) X(IsAssignableFrom, 0) X(GetArrayLength, 0) X(GetDirectBufferAddress, 0)    \
    X(GetStaticIntField, 0) X(GetStaticLongField, 0) X(SetIntField, 0) X(SetLongField, 0)          \
    X(SetObjectArrayElement, 0) X(GetLongArrayRegion, 0) X(SetLongArrayRegion, 0)
/* clang-format on */

#define SLOT(name) (offsetof(jniNativeInterface, name) / sizeof(void *))

const jniNativeInterface *faults_jni;
static jniNativeInterface *wrapped;

/* A thread's local references, oldest first. An entry with a capacity starts a frame. */
static FAULTS_LOCAL struct {
    bool is_watched;
    /* The critical regions that are open. */
    int criticals;
    size_t count;
    struct {
        jobject reference;
        jint capacity;
    } entries[MOST_LOCALS];
} locals;

static size_t top_frame(void) {
    size_t frame = locals.count - 1;
    while (locals.entries[frame].capacity == 0) {
        frame--;
    }
    return frame;
}

static void add_entry(jobject reference, jint capacity) {
    if (locals.count < MOST_LOCALS) {
        locals.entries[locals.count].reference = reference;
        locals.entries[locals.count++].capacity = capacity;
    }
}

void faults_watch_locals(void) {
    locals.is_watched = true;
    locals.count = 0;
    add_entry(NULL, FIRST_CAPACITY);
}

void faults_check_locals(void) {
    locals.is_watched = false;
    if (locals.count != 1) {
        faults_complain("leaked %zu local references or frames", locals.count - 1);
    }
    if (locals.criticals != 0) {
        faults_complain("left %d critical regions open", locals.criticals);
    }
}

void faults_note_local(jobject reference) {
    if (locals.is_watched && reference != NULL) {
        add_entry(reference, 0);
        size_t frame = top_frame();
        if (locals.count - frame - 1 > (size_t)locals.entries[frame].capacity) {
            faults_complain("more local references than the frame has room for");
        }
    }
}

static void follow_locals(size_t slot, word argument, word result) {
    size_t frame = top_frame();
    jint wanted = (jint)argument;
    if (slot == SLOT(PushLocalFrame) && (jint)result == JNI_OK) {
        add_entry(NULL, wanted > 0 ? wanted : 1);
    } else if (slot == SLOT(EnsureLocalCapacity)) {
        locals.entries[frame].capacity += wanted;
    } else if (slot == SLOT(PopLocalFrame) && frame == 0) {
        faults_complain("popped a frame that it had not pushed");
    } else if (slot == SLOT(PopLocalFrame)) {
        locals.count = frame;
    } else if (slot == SLOT(GetPrimitiveArrayCritical)) {
        locals.criticals += result != 0;
    } else if (slot == SLOT(ReleasePrimitiveArrayCritical)) {
        locals.criticals--;
    } else if (slot == SLOT(DeleteLocalRef) && argument != 0) {
        for (size_t i = locals.count - 1; i > 0; i--) {
            if ((word)locals.entries[i].reference == argument) {
                memmove(&locals.entries[i], &locals.entries[i + 1],
                        (--locals.count - i) * sizeof *locals.entries);
                break;
            }
        }
    }
}

/* A deleted reference's address may be handed out again at once, so it leaves the ledger first. */
static void note_deletion(size_t slot, word reference) {
    bool is_weak = slot == SLOT(DeleteWeakGlobalRef);
    if ((is_weak || slot == SLOT(DeleteGlobalRef)) && reference != 0 &&
        !faults_strike_out(is_weak ? FAULTS_WEAK_REFERENCE : FAULTS_GLOBAL_REFERENCE,
                           (void *)reference, NULL)) {
        faults_complain("deleted a reference that it does not hold");
    }
}

/* Whether the agent was entered from outside prejni just before `caller`. */
static bool follows_foreign_frame(const void *caller) {
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    int at = 0;
    while (at < count && frames[at] != caller) {
        at++;
    }
    for (int i = at + 1; i < count && i <= at + PROFILE_FRAMES; i++) {
        if (faults_subject_at(frames[i]) == NULL) {
            return true;
        }
    }
    return false;
}

static bool is_prejnis_own(size_t slot, const void *caller, unsigned flags, const word *arguments) {
    const char *file = faults_subject_at(caller);
    if (file == NULL || strcmp(file, "libprejni-agent.so") != 0) {
        return file != NULL;
    }
    bool is_on_top = (*(void ***)arguments[0])[slot] == ((void **)wrapped)[slot];
    if ((flags & (CLASS_LOOKUP | MEMBER_LOOKUP | PASSED_ON)) == 0) {
        /* While it profiles, the agent passes on everyone's calls of all functions. */
        return is_on_top || !follows_foreign_frame(caller);
    }
    if (flags & PASSED_ON) {
        return is_on_top;
    }
    return faults_subject_at((const void *)arguments[flags & CLASS_LOOKUP ? 1 : 2]) != NULL;
}

static void throw_out_of_memory(JNIEnv *env) {
    if (!faults_jni->ExceptionCheck(env)) {
        jclass error = faults_jni->FindClass(env, "java/lang/OutOfMemoryError");
        faults_jni->ThrowNew(env, error, "injected");
        faults_jni->DeleteLocalRef(env, error);
    }
}

static word forward(size_t slot, const char *name, unsigned flags, const void *caller,
                    const word *w) {
    JNIEnv *env = (JNIEnv *)w[0];
    faults_function *real = ((faults_function *const *)faults_jni)[slot];
    bool is_own = is_prejnis_own(slot, caller, flags, w);
    if (is_own && (flags & SAFE) == 0 && faults_jni->ExceptionCheck(env)) {
        faults_complain("called %s with an exception pending", name);
    }
    if (is_own) {
        note_deletion(slot, w[1]);
    }
    /* Whatever runs inside the JVM's function has frames of its own. */
    bool is_watched = locals.is_watched;
    locals.is_watched = false;
    word result = flags & STATUS ? (word)JNI_ENOMEM : 0;
    if (!is_own || (flags & (SILENT | THROWS)) == 0 || !faults_strike(name)) {
        result = real(w[0], w[1], w[2], w[3], w[4], w[5]);
    } else if (flags & THROWS) {
        throw_out_of_memory(env);
    }
    locals.is_watched = is_watched;
    if (is_own && (slot == SLOT(NewGlobalRef) || slot == SLOT(NewWeakGlobalRef))) {
        faults_enter(slot == SLOT(NewGlobalRef) ? FAULTS_GLOBAL_REFERENCE : FAULTS_WEAK_REFERENCE,
                     (void *)result, 0, name);
    }
    if (is_watched) {
        follow_locals(slot, w[1], result);
        faults_note_local(flags & LOCAL ? (jobject)result : NULL);
    }
    return result;
}

/* The linker puts this section first, so no other wrapper lies between these and libjvm. */
#define LOOKUPS(X)                                                                                 \
    X(FindClass) X(GetFieldID) X(GetStaticFieldID) X(GetMethodID) X(GetStaticMethodID)
#define PLACE_FIRST(name)                                                                          \
    static faults_function wrap_##name __attribute__((section(".text.unlikely")));
LOOKUPS(PLACE_FIRST)

#define DEFINE(name, flags)                                                                        \
    static word wrap_##name(word a, word b, word c, word d, word e, word f) {                      \
        return forward(SLOT(name), #name, flags, FAULTS_CALLER, (word[]){a, b, c, d, e, f});       \
    }
FUNCTIONS(DEFINE)

/* clang-format off */
#define VARIADIC(X)                                                                                \
    X(NewObject, THROWS | LOCAL) X(CallObjectMethod, THROWS | LOCAL) X(CallVoidMethod, THROWS)     \
    X(CallStaticObjectMethod, THROWS | LOCAL) X(CallStaticVoidMethod, THROWS)
/* clang-format on */

/* As an argument, a va_list is passed by its address on both supported processors. */
#define DEFINE_VARIADIC(name, flags)                                                               \
    static word wrap_##name(word a, word b, word c, ...) {                                         \
        va_list rest;                                                                              \
        va_start(rest, c);                                                                         \
        word result = forward(SLOT(name##V), #name, flags, FAULTS_CALLER,                          \
                              (word[]){a, b, c, (word)&rest, 0, 0});                               \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }
VARIADIC(DEFINE_VARIADIC)

typedef int library_visitor(struct dl_phdr_info *library, size_t size, void *data);

typedef struct {
    library_visitor *visit;
    void *data;
} library_walk;

#define ADDRESS(name) (word) wrap_##name,

/*
 * The agent caches nothing above another agent's look-ups, so ours pass for the JVM's: libjvm's
 * code seems to reach up to them. The agent leaves our other functions in place, so they see every
 * call.
 */
static int visit_stretched(struct dl_phdr_info *library, size_t size, void *data) {
    const library_walk *walk = data;
    if (strstr(library->dlpi_name, "/libjvm.so") == NULL) {
        return walk->visit(library, size, walk->data);
    }
    const word lookups[] = {LOOKUPS(ADDRESS)};
    word last = 0;
    for (size_t i = 0; i < sizeof lookups / sizeof *lookups; i++) {
        last = lookups[i] > last ? lookups[i] : last;
    }
    ElfW(Phdr) segments[library->dlpi_phnum];
    for (size_t i = 0; i < library->dlpi_phnum; i++) {
        segments[i] = library->dlpi_phdr[i];
        if (segments[i].p_type == PT_LOAD && (segments[i].p_flags & PF_X) != 0) {
            segments[i].p_memsz = last + 1 - (library->dlpi_addr + segments[i].p_vaddr);
        }
    }
    struct dl_phdr_info stretched = *library;
    stretched.dlpi_phdr = segments;
    return walk->visit(&stretched, size, walk->data);
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
FAULTS_API int dl_iterate_phdr(library_visitor *visit, void *data) {
    __typeof__(dl_iterate_phdr) *next = dlsym(RTLD_NEXT, "dl_iterate_phdr");
    const char *caller = faults_subject_at(FAULTS_CALLER);
    return caller != NULL && strcmp(caller, "libprejni-agent.so") == 0
               ? next(visit_stretched, &(library_walk){visit, data})
               : next(visit, data);
}

#define INSTALL(name, flags) ((void **)wrapped)[SLOT(name)] = (void *)wrap_##name;

void faults_wrap_jni(jvmtiEnv *jvmti) {
    jniNativeInterface *real;
    (*jvmti)->GetJNIFunctionTable(jvmti, &real);
    (*jvmti)->GetJNIFunctionTable(jvmti, &wrapped);
    faults_jni = real;
    FUNCTIONS(INSTALL)
    VARIADIC(INSTALL)
    (*jvmti)->SetJNIFunctionTable(jvmti, wrapped);
}
