/* From the arguments and results of JNI functions to the names that a manifest needs. */
#include "recording.h"

#include "members/hierarchy.h"
#include "origin.h"
#include "profile.h"
#include "recording_names.h"

#include <stdatomic.h>
#include <string.h>

enum {
    LOCAL_REFERENCES = 16
};

static _Atomic(jvmtiEnv *) tool;
static const jniNativeInterface *below;

void pj_recording_start(jvmtiEnv *environment) {
    tool = environment;
}

bool pj_recording_has_started(void) {
    return tool != NULL;
}

/* The time in which one call is recorded, with a local frame and no exception pending. */
typedef struct {
    JNIEnv *env;
    jvmtiEnv *jvmti;
    jthrowable pending;
    bool has_frame;
} recorder;

/* Call `finish` whatever this returns. `from` is the caller's code, or NULL to record it anyway. */
static bool begin(recorder *call, JNIEnv *env, const void *from) {
    *call = (recorder){env, tool, (*env)->ExceptionOccurred(env), false};
    (*env)->ExceptionClear(env);
    call->has_frame = (*env)->PushLocalFrame(env, LOCAL_REFERENCES) == JNI_OK;
    if (!call->has_frame) {
        pj_record_gap();
        return false;
    }
    pj_text origin = {0};
    bool is_wanted = from == NULL || pj_text_add_origin(&origin, from);
    pj_text_free(&origin);
    return is_wanted;
}

/* A failure here is none of the application's, so it leaves pending only what was. */
static void finish(const recorder *call) {
    JNIEnv *env = call->env;
    (*env)->ExceptionClear(env);
    if (call->has_frame) {
        (*env)->PopLocalFrame(env, NULL);
    }
    if (call->pending != NULL) {
        (*env)->Throw(env, call->pending);
        (*env)->DeleteLocalRef(env, call->pending);
    }
}

static bool succeeded(bool is_fine) {
    if (!is_fine) {
        pj_record_gap();
    }
    return is_fine;
}

static void record_class(const recorder *call, jclass klass, pj_class_event event) {
    pj_text class_name = {0};
    if (succeeded(pj_text_add_jni_name(&class_name, call->jvmti, klass))) {
        pj_record_class_name(class_name.data, event);
    }
    pj_text_free(&class_name);
}

/* Returns whether the class has a generated name. */
static bool record_member(jvmtiEnv *jvmti, jclass holder, const char *name,
                          const char *descriptor) {
    pj_text class_name = {0};
    bool is_generated = false;
    if (succeeded(pj_text_add_jni_name(&class_name, jvmti, holder))) {
        pj_record_member_name(class_name.data, name, descriptor);
        is_generated = pj_is_generated_name(class_name.data);
    }
    pj_text_free(&class_name);
    return is_generated;
}

static pj_hierarchy methods_of(const recorder *call, jclass klass) {
    return (pj_hierarchy){
        .jvmti = call->jvmti, .env = call->env, .klass = klass, .order = PJ_METHOD_ORDER};
}

/*
 * A listener's method is also recorded in the types that it implements it for. That keeps it in the
 * lambdas, proxies and anonymous classes of other runs and builds too.
 */
static void record_named_method(const recorder *call, jclass holder, const char *name,
                                const char *descriptor) {
    jvmtiEnv *jvmti = call->jvmti;
    if (record_member(jvmti, holder, name, descriptor) && name[0] != '<') {
        pj_hierarchy methods = methods_of(call, holder);
        for (size_t i = 0; pj_hierarchy_has(&methods, i); i++) {
            const pj_declared *each = &methods.members[i];
            if (strcmp(each->name, name) == 0 && strcmp(each->descriptor, descriptor) == 0 &&
                (each->modifiers & (JVM_ACC_STATIC | JVM_ACC_PRIVATE)) == 0) {
                record_member(jvmti, each->holder, name, descriptor);
            }
        }
        succeeded(!methods.failed);
        pj_hierarchy_free(&methods);
    }
}

static void record_method(const recorder *call, jmethodID method) {
    jvmtiEnv *jvmti = call->jvmti;
    jclass holder;
    char *name = NULL;
    char *descriptor = NULL;
    if (succeeded((*jvmti)->GetMethodDeclaringClass(jvmti, method, &holder) == JVMTI_ERROR_NONE &&
                  (*jvmti)->GetMethodName(jvmti, method, &name, &descriptor, NULL) ==
                      JVMTI_ERROR_NONE)) {
        record_named_method(call, holder, name, descriptor);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
    (*jvmti)->Deallocate(jvmti, (unsigned char *)descriptor);
}

/* `name` is NULL if it is not known. To ask for it takes time linear in the class's fields. */
static void record_field(const recorder *call, jclass klass, jfieldID field, const char *name) {
    jvmtiEnv *jvmti = call->jvmti;
    jclass holder;
    char *asked = NULL;
    if (succeeded(
            (*jvmti)->GetFieldDeclaringClass(jvmti, klass, field, &holder) == JVMTI_ERROR_NONE &&
            (name != NULL || (*jvmti)->GetFieldName(jvmti, klass, field, &asked, NULL, NULL) ==
                                 JVMTI_ERROR_NONE))) {
        /* A manifest gives no field's type. */
        record_member(jvmti, holder, name == NULL ? asked : name, "");
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)asked);
}

void pj_record_lookup(JNIEnv *env, const pj_lookup *lookup, void *answer) {
    recorder call;
    if (begin(&call, env, NULL)) {
        bool is_class = lookup->function == PJ_FIND_CLASS;
        record_class(&call, is_class ? answer : lookup->klass, PJ_CLASS_USED);
        if (!is_class && pj_is_method(lookup->descriptor)) {
            record_method(&call, answer);
        } else if (!is_class) {
            record_field(&call, lookup->klass, answer, lookup->name);
        }
    }
    finish(&call);
}

void pj_record_declared(JNIEnv *env, jclass asked, const pj_declared *member) {
    recorder call;
    if (begin(&call, env, NULL)) {
        record_class(&call, asked, PJ_CLASS_USED);
        if (pj_is_method(member->descriptor)) {
            record_named_method(&call, member->holder, member->name, member->descriptor);
        } else {
            record_member(call.jvmti, member->holder, member->name, "");
        }
    }
    finish(&call);
}

#define CALLER() pj_profile_caller(__builtin_return_address(0))

/* Runs `statement`, which may use `call`, if the function succeeded and `from` is the application.
 */
#define RECORD_IF(has_succeeded, statement)                                                        \
    if (has_succeeded) {                                                                           \
        recorder call;                                                                             \
        if (begin(&call, env, from)) {                                                             \
            statement;                                                                             \
        }                                                                                          \
        finish(&call);                                                                             \
    }

/* A native image calls the constructor with a message even for none. */
static void record_if_thrown(void *has_message, const pj_declared *method) {
    if (strcmp(method->name, "<init>") == 0 &&
        (strcmp(method->descriptor, "(Ljava/lang/String;)V") == 0 ||
         (!*(bool *)has_message && strcmp(method->descriptor, "()V") == 0))) {
        record_member(tool, method->holder, method->name, method->descriptor);
    }
}

/* HotSpot returns JNI_OK also if the class lacks the constructor. */
static jint JNICALL throw_new(JNIEnv *env, jclass klass, const char *message) {
    const void *from = CALLER();
    jint status = below->ThrowNew(env, klass, message);
    bool has_message = message != NULL;
    RECORD_IF(status == JNI_OK,
              succeeded(pj_each_declared_method(call.jvmti, klass, record_if_thrown, &has_message)))
    return status;
}

static jclass JNICALL define_class(JNIEnv *env, const char *name, jobject loader,
                                   const jbyte *bytes, jsize length) {
    const void *from = CALLER();
    jclass klass = below->DefineClass(env, name, loader, bytes, length);
    RECORD_IF(klass != NULL, record_class(&call, klass, PJ_CLASS_DEFINED))
    return klass;
}

static jobject JNICALL alloc_object(JNIEnv *env, jclass klass) {
    const void *from = CALLER();
    jobject object = below->AllocObject(env, klass);
    RECORD_IF(object != NULL, record_class(&call, klass, PJ_CLASS_ALLOCATED))
    return object;
}

static jobjectArray JNICALL new_object_array(JNIEnv *env, jsize length, jclass klass,
                                             jobject fill) {
    const void *from = CALLER();
    jobjectArray array = below->NewObjectArray(env, length, klass, fill);
    RECORD_IF(array != NULL, record_class(&call, (*env)->GetObjectClass(env, array), PJ_CLASS_USED))
    return array;
}

static jmethodID JNICALL from_reflected_method(JNIEnv *env, jobject reflected) {
    const void *from = CALLER();
    jmethodID method = below->FromReflectedMethod(env, reflected);
    RECORD_IF(method != NULL, record_method(&call, method))
    return method;
}

static jobject JNICALL to_reflected_method(JNIEnv *env, jclass klass, jmethodID method,
                                           jboolean is_static) {
    const void *from = CALLER();
    jobject reflected = below->ToReflectedMethod(env, klass, method, is_static);
    RECORD_IF(reflected != NULL, record_method(&call, method))
    return reflected;
}

/* An instance field's ID means nothing without its class. */
static void record_reflected_field(const recorder *call, jobject reflected, jfieldID field) {
    JNIEnv *env = call->env;
    jmethodID getter = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, reflected),
                                           "getDeclaringClass", "()Ljava/lang/Class;");
    jclass holder = getter == NULL ? NULL : (*env)->CallObjectMethod(env, reflected, getter);
    if (succeeded(!(*env)->ExceptionCheck(env) && holder != NULL)) {
        record_field(call, holder, field, NULL);
    }
}

static jfieldID JNICALL from_reflected_field(JNIEnv *env, jobject reflected) {
    const void *from = CALLER();
    jfieldID field = below->FromReflectedField(env, reflected);
    RECORD_IF(field != NULL, record_reflected_field(&call, reflected, field))
    return field;
}

static jobject JNICALL to_reflected_field(JNIEnv *env, jclass klass, jfieldID field,
                                          jboolean is_static) {
    const void *from = CALLER();
    jobject reflected = below->ToReflectedField(env, klass, field, is_static);
    RECORD_IF(reflected != NULL, record_field(&call, klass, field, NULL))
    return reflected;
}

/*
 * HotSpot looks in the superclasses too. GetMethodID would initialise the class, and JVMTI lists
 * nothing of one that is not linked yet: its methods are recorded under it, which finds them too.
 */
static void record_natives(const recorder *call, jclass klass, const JNINativeMethod *natives,
                           jint count) {
    JNIEnv *env = call->env;
    jclass parent = (*env)->GetSuperclass(env, klass);
    bool may_inherit = parent != NULL && (*env)->GetSuperclass(env, parent) != NULL;
    pj_hierarchy methods = methods_of(call, klass);
    record_class(call, klass, PJ_CLASS_USED);
    for (jint i = 0; i < count; i++) {
        const pj_declared *found = NULL;
        for (int is_static = 0; may_inherit && found == NULL && is_static < 2; is_static++) {
            found = pj_hierarchy_find(&methods, natives[i].name, natives[i].signature, is_static);
        }
        record_member(call->jvmti, found == NULL ? klass : found->holder, natives[i].name,
                      natives[i].signature);
    }
    pj_hierarchy_free(&methods);
}

static jint JNICALL register_natives(JNIEnv *env, jclass klass, const JNINativeMethod *natives,
                                     jint count) {
    const void *from = CALLER();
    jint status = below->RegisterNatives(env, klass, natives, count);
    RECORD_IF(status == JNI_OK, record_natives(&call, klass, natives, count))
    return status;
}

static void patch(jniNativeInterface *table) {
    table->AllocObject = alloc_object;
    table->DefineClass = define_class;
    table->FromReflectedField = from_reflected_field;
    table->FromReflectedMethod = from_reflected_method;
    table->NewObjectArray = new_object_array;
    table->RegisterNatives = register_natives;
    table->ThrowNew = throw_new;
    table->ToReflectedField = to_reflected_field;
    table->ToReflectedMethod = to_reflected_method;
}

void pj_recording_replace_functions(void) {
    succeeded(tool != NULL && pj_replace_beneath_profile(tool, patch, &below));
}
