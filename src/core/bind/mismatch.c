#include "core/bind/mismatch.h"

#include "core/access/java.h"
#include "support/descriptors.h"
#include "support/modifiers.h"
#include "support/suggest.h"

#include <string.h>

/* How reflection lists one category of member. */
typedef struct {
    const char *declared;
    /* Adds what interfaces contribute; NULL if the category is not inherited. */
    const char *inherited;
    const char *descriptor;
} category;

static const category fields = {"getDeclaredFields", "getFields", "()[Ljava/lang/reflect/Field;"};
static const category methods = {"getDeclaredMethods", "getMethods",
                                 "()[Ljava/lang/reflect/Method;"};
static const category constructors = {"getDeclaredConstructors", NULL,
                                      "()[Ljava/lang/reflect/Constructor;"};

typedef struct {
    const category *category;
    pj_suggestion suggestion;
} candidate_search;

/* Writes the member's descriptor as a method's; for a field that is "()" and its own. */
static void add_method_descriptor(JNIEnv *env, pj_text *text, const category *of, jobject member) {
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

static void consider(JNIEnv *env, candidate_search *found, jobject member) {
    pj_text name = {0};
    pj_text type = {0};
    if (found->category == &constructors) {
        pj_text_add(&name, "<init>");
    } else {
        pj_add_string_result(env, &name, member, "getName");
    }
    if (name.length != 0 && pj_suggestion_may_take(&found->suggestion, name.data)) {
        add_method_descriptor(env, &type, found->category, member);
    }
    if (type.length != 0) {
        pj_suggestion_offer(&found->suggestion, name.data,
                            type.data + (found->category == &fields ? strlen("()") : 0),
                            pj_call(env, member, "getModifiers", "()I").i & PJ_ACC_STATIC);
    }
    if (name.failed || found->suggestion.nearest.failed) {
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
static bool consider_all(JNIEnv *env, candidate_search *found, jclass klass, const char *lister) {
    jobjectArray members = pj_call(env, klass, lister, found->category->descriptor).l;
    jsize count = members == NULL ? 0 : (*env)->GetArrayLength(env, members);
    for (jsize i = 0; i < count && can_go_on(env) && (*env)->PushLocalFrame(env, 16) == JNI_OK;
         i++) {
        consider(env, found, (*env)->GetObjectArrayElement(env, members, i));
        (*env)->PopLocalFrame(env, NULL);
    }
    (*env)->DeleteLocalRef(env, members);
    return can_go_on(env);
}

static bool find_nearest(JNIEnv *env, candidate_search *found, jclass klass) {
    bool going = consider_all(env, found, klass, found->category->declared);
    if (!going || found->category->inherited == NULL) {
        return going;
    }
    for (jclass parent = (*env)->GetSuperclass(env, klass); parent != NULL;) {
        going = consider_all(env, found, parent, found->category->declared);
        jclass next = going ? (*env)->GetSuperclass(env, parent) : NULL;
        (*env)->DeleteLocalRef(env, parent);
        parent = next;
    }
    return going && consider_all(env, found, klass, found->category->inherited);
}

pj_text *pj_mismatch(pj_mismatches *list, const char *class_name) {
    list->count++;
    pj_text_add(&list->lines, "\n  ");
    pj_text_add_dotted(&list->lines, class_name);
    return &list->lines;
}

bool pj_mismatch_member(JNIEnv *env, pj_mismatches *list, const char *class_name,
                        const pj_request *wanted) {
    candidate_search found = {&fields,
                              {.name = wanted->name,
                               .descriptor = wanted->descriptor,
                               .is_method = pj_is_method(wanted->descriptor),
                               .is_static = wanted->is_static}};
    if (found.suggestion.is_method) {
        found.category = strcmp(wanted->name, "<init>") == 0 ? &constructors : &methods;
    }
    bool going = list->count >= PJ_MOST_SUGGESTIONS || find_nearest(env, &found, wanted->klass);
    if (going) {
        pj_text_add_missing(pj_mismatch(list, class_name), &found.suggestion);
    }
    pj_text_free(&found.suggestion.nearest);
    return going;
}

bool pj_mismatch_class(JNIEnv *env, pj_mismatches *list, const char *class_name, bool is_required) {
    jthrowable caught = pj_catch(env, PJ_LINKAGE_ERROR, PJ_NOT_FOUND);
    if (caught == NULL) {
        return false;
    }
    /* A class that is there and broken is an error even if it is optional. */
    bool is_absent = pj_is_a(env, caught, "java/lang/NoClassDefFoundError") ||
                     pj_is_a(env, caught, PJ_NOT_FOUND);
    if (is_required || !is_absent) {
        pj_text *line = pj_mismatch(list, class_name);
        pj_text_add(line, is_absent ? " was not found (" : " cannot be used (");
        pj_add_string_result(env, line, caught, "toString");
        pj_text_add(line, ")");
        if (list->cause == NULL) {
            list->cause = caught;
            caught = NULL;
        }
    }
    (*env)->DeleteLocalRef(env, caught);
    return !(*env)->ExceptionCheck(env);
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
