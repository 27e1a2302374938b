#include "core/bind/mismatch.h"

#include "core/access/java.h"
#include "support/descriptors.h"
#include "support/suggest.h"

#include <prejni/internal/encoding.h>

#include <string.h>

/* How reflection lists one sort of member. */
typedef struct {
    const char *noun;
    const char *declared;
    /* Adds what interfaces contribute; NULL if the sort is not inherited. */
    const char *inherited;
    const char *descriptor;
} sort;

static const sort fields = {"field", "getDeclaredFields", "getFields",
                            "()[Ljava/lang/reflect/Field;"};
static const sort methods = {"method", "getDeclaredMethods", "getMethods",
                             "()[Ljava/lang/reflect/Method;"};
static const sort constructors = {"constructor", "getDeclaredConstructors", NULL,
                                  "()[Ljava/lang/reflect/Constructor;"};

typedef struct {
    const pj_request *wanted;
    const sort *sort;
    /* The nearest so far, by name first; `shown` is empty until there is one. */
    size_t name_distance;
    size_t type_distance;
    pj_text shown;
} search;

static void show(pj_text *text, const char *name, const char *descriptor, bool is_static) {
    pj_text_format(text, "\"%s\" (%s", name, is_static ? "static " : "");
    pj_text_add_descriptor(text, descriptor);
    pj_text_add(text, ")");
}

/* Writes the member's descriptor as a method's; for a field that is "()" and its own. */
static void add_method_descriptor(JNIEnv *env, pj_text *text, const sort *of, jobject member) {
    jobject result = NULL;
    jobject parameters = NULL;
    if (of != &fields) {
        parameters = pj_call(env, member, "getParameterTypes", "()[Ljava/lang/Class;").l;
    }
    if (of == &constructors) {
        result = pj_get_static(env, "java/lang/Void", "TYPE", "Ljava/lang/Class;");
    } else {
        const char *getter = of == &fields ? "getType" : "getReturnType";
        result = pj_call(env, member, getter, "()Ljava/lang/Class;").l;
    }
    jobject type = pj_call_static(env, "java/lang/invoke/MethodType", "methodType",
                                  "(Ljava/lang/Class;)Ljava/lang/invoke/MethodType;", result);
    if (parameters != NULL) {
        type = pj_call(env, type, "appendParameterTypes",
                       "([Ljava/lang/Class;)Ljava/lang/invoke/MethodType;", parameters)
                   .l;
    }
    pj_add_string_result(env, text, type, "toMethodDescriptorString");
}

static void consider(JNIEnv *env, search *found, jobject member) {
    pj_text name = {0};
    pj_text type = {0};
    if (found->sort == &constructors) {
        pj_text_add(&name, "<init>");
    } else {
        pj_add_string_result(env, &name, member, "getName");
    }
    size_t by_name = name.length == 0 ? SIZE_MAX : pj_edit_distance(name.data, found->wanted->name);
    if (name.length != 0 && by_name <= found->name_distance) {
        add_method_descriptor(env, &type, found->sort, member);
    }
    if (type.length != 0) {
        const char *descriptor = type.data + (found->sort == &fields ? strlen("()") : 0);
        size_t by_type = pj_edit_distance(descriptor, found->wanted->descriptor);
        if (by_name < found->name_distance || by_type < found->type_distance) {
            found->name_distance = by_name;
            found->type_distance = by_type;
            pj_text_clear(&found->shown);
            show(&found->shown, name.data, descriptor,
                 pj_call(env, member, "getModifiers", "()I").i & PJ_MODIFIER_STATIC);
        }
    }
    if (name.failed || found->shown.failed) {
        pj_throw_no_memory(env);
    }
    pj_text_free(&name);
    pj_text_free(&type);
}

/* Reflection throws if any member's type is missing; the line then does without these. */
static bool can_go_on(JNIEnv *env) {
    return pj_clear_exception_if(env, PJ_LINKAGE_ERROR, "java/lang/Exception");
}

/* False with an exception pending. */
static bool consider_all(JNIEnv *env, search *found, jclass klass, const char *lister) {
    jobjectArray members = pj_call(env, klass, lister, found->sort->descriptor).l;
    jsize count = members == NULL ? 0 : (*env)->GetArrayLength(env, members);
    for (jsize i = 0; i < count && can_go_on(env) && (*env)->PushLocalFrame(env, 16) == JNI_OK;
         i++) {
        consider(env, found, (*env)->GetObjectArrayElement(env, members, i));
        (*env)->PopLocalFrame(env, NULL);
    }
    (*env)->DeleteLocalRef(env, members);
    return can_go_on(env);
}

static bool find_nearest(JNIEnv *env, search *found) {
    jclass klass = found->wanted->klass;
    bool going = consider_all(env, found, klass, found->sort->declared);
    if (!going || found->sort->inherited == NULL) {
        return going;
    }
    for (jclass parent = (*env)->GetSuperclass(env, klass); parent != NULL;) {
        going = consider_all(env, found, parent, found->sort->declared);
        jclass next = going ? (*env)->GetSuperclass(env, parent) : NULL;
        (*env)->DeleteLocalRef(env, parent);
        parent = next;
    }
    return going && consider_all(env, found, klass, found->sort->inherited);
}

pj_text *pj_mismatch(pj_mismatches *list, const char *class_name) {
    list->count++;
    pj_text_add(&list->lines, "\n  ");
    pj_text_append_replacing(&list->lines, class_name, strlen(class_name), '/', '.');
    return &list->lines;
}

bool pj_mismatch_member(JNIEnv *env, pj_mismatches *list, const pj_request *wanted) {
    search found = {wanted, &fields, SIZE_MAX, SIZE_MAX, {0}};
    if (wanted->descriptor[0] == '(') {
        found.sort = strcmp(wanted->name, "<init>") == 0 ? &constructors : &methods;
    }
    if (!find_nearest(env, &found)) {
        pj_text_free(&found.shown);
        return false;
    }

    pj_text *line = pj_mismatch(list, wanted->class_name);
    pj_text_format(line, " has no %s ", found.sort->noun);
    show(line, wanted->name, wanted->descriptor, wanted->handle & PREJNI_STATIC_BIT);
    if (found.shown.length != 0) {
        pj_text_format(line, "; it has %s", found.shown.data);
    }
    pj_text_free(&found.shown);
    return true;
}

bool pj_mismatches_throw(JNIEnv *env, const pj_mismatches *list) {
    static const char error_class[] = "java/lang/UnsatisfiedLinkError";
    if (list->lines.failed) {
        pj_throw_no_memory(env);
        return false;
    }
    pj_throw(env, error_class, "prejni cannot bind a table; %zu %s:%s", list->count,
             list->count == 1 ? "mismatch" : "mismatches", list->lines.data);
    jthrowable error = pj_catch(env, error_class, NULL);
    if (list->cause != NULL) {
        pj_call(env, error, "initCause", "(Ljava/lang/Throwable;)Ljava/lang/Throwable;",
                list->cause);
    }
    return error != NULL && !(*env)->ExceptionCheck(env) && (*env)->Throw(env, error) == JNI_OK;
}
