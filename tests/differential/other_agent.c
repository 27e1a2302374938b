/*
 * Another agent, loaded before prejni's. Its option says what it does, and it counts what it sees:
 *   fields, methods, exceptions   listens to those events
 *   first                         replaces some JNI functions
 *   move=Type::member             makes libjvm describe the member as 8 bytes further on
 *   hide=Type::member             takes the member out of that description
 */
#include "steps.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static jvmtiEnv *own;
static char mode;
static jniNativeInterface *vm;
static long seen;
static bool is_watching;

static void JNICALL on_access(jvmtiEnv *environment, JNIEnv *env, jthread thread, jmethodID method,
                              jlocation location, jclass klass, jobject object, jfieldID field) {
    (void)environment, (void)env, (void)thread, (void)method, (void)location, (void)klass,
        (void)object, (void)field;
    seen++;
}

static void JNICALL on_modification(jvmtiEnv *environment, JNIEnv *env, jthread thread,
                                    jmethodID method, jlocation location, jclass klass,
                                    jobject object, jfieldID field, char type, jvalue value) {
    (void)type, (void)value;
    on_access(environment, env, thread, method, location, klass, object, field);
}

static void JNICALL on_entry(jvmtiEnv *environment, JNIEnv *env, jthread thread, jmethodID method) {
    (void)environment, (void)env, (void)thread;
    seen += is_callee(method);
}

static void JNICALL on_exception(jvmtiEnv *environment, JNIEnv *env, jthread thread,
                                 jmethodID method, jlocation location, jobject exception,
                                 jmethodID catcher, jlocation handler) {
    (void)location, (void)exception, (void)catcher, (void)handler;
    on_entry(environment, env, thread, method);
}

static void JNICALL set_short(JNIEnv *env, jobject object, jfieldID field, jshort value) {
    seen += is_watching;
    vm->SetShortField(env, object, field, value);
}

static jlong JNICALL call_long(JNIEnv *env, jobject object, jmethodID method, va_list arguments) {
    seen += is_watching;
    return vm->CallLongMethodV(env, object, method, arguments);
}

static jint *JNICALL get_ints(JNIEnv *env, jintArray array, jboolean *is_copy) {
    seen += is_watching;
    return vm->GetIntArrayElements(env, array, is_copy);
}

/* The VM's NewDirectByteBuffer calls this through the table. */
static jobject JNICALL new_object(JNIEnv *env, jclass klass, jmethodID method, va_list arguments) {
    seen += is_watching;
    return vm->NewObjectV(env, klass, method, arguments);
}

static void JNICALL replace(jvmtiEnv *environment, JNIEnv *env) {
    (void)env;
    jniNativeInterface *table;
    (*environment)->GetJNIFunctionTable(environment, &vm);
    (*environment)->GetJNIFunctionTable(environment, &table);
    table->SetShortField = set_short;
    table->CallLongMethodV = call_long;
    table->GetIntArrayElements = get_ints;
    table->NewObjectV = new_object;
    (*environment)->SetJNIFunctionTable(environment, table);
}

static uintptr_t exported(const char *name) {
    return *(const uintptr_t *)dlsym(RTLD_DEFAULT, name);
}

static bool misdescribe(const char *wanted, bool hides) {
    uintptr_t stride = exported("gHotSpotVMStructEntryArrayStride");
    for (uintptr_t row = exported("gHotSpotVMStructs");; row += stride) {
        const char *type = *(const char **)(row + exported("gHotSpotVMStructEntryTypeNameOffset"));
        const char **member =
            (const char **)(row + exported("gHotSpotVMStructEntryFieldNameOffset"));
        char name[256];
        if (type == NULL) {
            return false;
        }
        snprintf(name, sizeof name, "%s::%s", type, *member);
        if (strcmp(name, wanted) == 0) {
            *member = hides ? "_renamed" : *member;
            *(uint64_t *)(row + exported("gHotSpotVMStructEntryOffsetOffset")) += 8;
            return true;
        }
    }
}

static void enable(jvmtiEvent event) {
    if ((*own)->SetEventNotificationMode(own, JVMTI_ENABLE, event, NULL) != JVMTI_ERROR_NONE) {
        abort();
    }
}

JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *java_vm, char *option, void *reserved) {
    (void)reserved;
    if (strchr(option, '=') != NULL) {
        return misdescribe(strchr(option, '=') + 1, option[0] == 'h') ? JNI_OK : JNI_ERR;
    }
    if ((*java_vm)->GetEnv(java_vm, (void **)&own, JVMTI_VERSION_1_2) != JNI_OK) {
        return JNI_ERR;
    }
    jvmtiEventCallbacks callbacks = {.VMStart = replace,
                                     .FieldAccess = on_access,
                                     .FieldModification = on_modification,
                                     .MethodEntry = on_entry,
                                     .Exception = on_exception};
    (*own)->SetEventCallbacks(own, &callbacks, sizeof callbacks);
    if (strcmp(option, "first") == 0) {
        enable(JVMTI_EVENT_VM_START);
        return JNI_OK;
    }
    mode = option[0];
    jvmtiCapabilities wanted = {
        .can_generate_field_access_events = mode == 'f',
        .can_generate_field_modification_events = mode == 'f',
        .can_generate_method_entry_events = mode == 'm',
        .can_generate_exception_events = mode == 'e',
    };
    return (*own)->AddCapabilities(own, &wanted) == JVMTI_ERROR_NONE ? JNI_OK : JNI_ERR;
}

NATIVE(void, startWatching)(JNIEnv *env, jclass self, jclass fields_class) {
    (void)env;
    (void)self;
    is_watching = true;
    if (mode == 'f') {
        jint count = 0;
        jfieldID *fields = NULL;
        (*own)->GetClassFields(own, fields_class, &count, &fields);
        for (jint i = 0; i < count; i++) {
            (*own)->SetFieldAccessWatch(own, fields_class, fields[i]);
            (*own)->SetFieldModificationWatch(own, fields_class, fields[i]);
        }
        (*own)->Deallocate(own, (unsigned char *)fields);
        enable(JVMTI_EVENT_FIELD_ACCESS);
        enable(JVMTI_EVENT_FIELD_MODIFICATION);
    } else if (mode != '\0') {
        enable(mode == 'm' ? JVMTI_EVENT_METHOD_ENTRY : JVMTI_EVENT_EXCEPTION);
    }
}

NATIVE(jlong, seenByOtherAgent)(JNIEnv *env, jclass self) {
    (void)env;
    (void)self;
    return seen;
}
