#include "members/supertypes.h"

#include <classfile_constants.h>
#include <stdlib.h>

enum {
    /* Local references that one step of the walk makes, besides its interfaces. */
    STEP_REFERENCES = 8
};

typedef struct {
    jvmtiEnv *jvmti;
    JNIEnv *env;
    pj_search_order order;
    pj_supertypes *list;
} supertype_walk;

static bool append(const supertype_walk *at, pj_supertype type) {
    pj_supertypes *list = at->list;
    pj_supertype *grown = realloc(list->items, (list->count + 1) * sizeof *grown);
    if (grown == NULL) {
        return false;
    }
    list->items = grown;
    type.klass = (*at->env)->NewGlobalRef(at->env, type.klass);
    if (type.klass == NULL) {
        (*at->env)->ExceptionClear(at->env);
        return false;
    }
    grown[list->count++] = type;
    return true;
}

static bool add_supertypes(const supertype_walk *at, jclass klass);

/* The paths to an interface can double with each level of a hierarchy. */
static bool add_interface_once(const supertype_walk *at, jclass klass) {
    pj_supertype type = {.klass = klass, .is_interface = true};
    if ((*at->jvmti)->GetObjectHashCode(at->jvmti, klass, &type.hash) != JVMTI_ERROR_NONE) {
        return false;
    }
    for (size_t i = 0; i < at->list->count; i++) {
        const pj_supertype *known = &at->list->items[i];
        if (known->hash == type.hash && (*at->env)->IsSameObject(at->env, known->klass, klass)) {
            return true;
        }
    }
    return at->order == PJ_FIELD_ORDER ? append(at, type) && add_supertypes(at, klass)
                                       : add_supertypes(at, klass) && append(at, type);
}

/*
 * For methods this leaves out the classes, and lists the interfaces backwards: each after all that
 * it extends. A prepared class's supertypes are prepared too (JVMS 5.4).
 */
static bool add_supertypes(const supertype_walk *at, jclass klass) {
    JNIEnv *env = at->env;
    jvmtiEnv *jvmti = at->jvmti;
    if ((*env)->PushLocalFrame(env, STEP_REFERENCES) != JNI_OK) {
        (*env)->ExceptionClear(env);
        return false;
    }
    jint count = 0;
    jclass *interfaces = NULL;
    bool fine =
        (*jvmti)->GetImplementedInterfaces(jvmti, klass, &count, &interfaces) == JVMTI_ERROR_NONE;
    /* JVMTI has made the references; this only tells -Xcheck:jni to expect them. */
    if ((*env)->EnsureLocalCapacity(env, count + STEP_REFERENCES) != JNI_OK) {
        (*env)->ExceptionClear(env);
    }
    for (jint i = 0; fine && i < count; i++) {
        fine = add_interface_once(at, interfaces[at->order == PJ_FIELD_ORDER ? i : count - 1 - i]);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)interfaces);
    jclass parent = fine ? (*env)->GetSuperclass(env, klass) : NULL;
    if (parent != NULL) {
        fine = (at->order != PJ_FIELD_ORDER || append(at, (pj_supertype){.klass = parent})) &&
               add_supertypes(at, parent);
    }
    (*env)->PopLocalFrame(env, NULL);
    return fine;
}

static bool add_superclasses(const supertype_walk *at, jclass klass) {
    JNIEnv *env = at->env;
    jboolean is_interface;
    if ((*at->jvmti)->IsInterface(at->jvmti, klass, &is_interface) != JVMTI_ERROR_NONE) {
        return false;
    }
    /* Object is the superclass of Class. FindClass would call the caller's loader. */
    jclass child = is_interface ? (*env)->GetObjectClass(env, klass) : NULL;
    jclass parent = (*env)->GetSuperclass(env, is_interface ? child : klass);
    (*env)->DeleteLocalRef(env, child);
    bool fine = true;
    while (parent != NULL) {
        child = parent;
        fine = append(at, (pj_supertype){.klass = child});
        parent = fine ? (*env)->GetSuperclass(env, child) : NULL;
        (*env)->DeleteLocalRef(env, child);
    }
    return fine;
}

bool pj_supertypes_list(jvmtiEnv *jvmti, JNIEnv *env, jclass klass, pj_search_order order,
                        pj_supertypes *list) {
    const supertype_walk at = {jvmti, env, order, list};
    if (order == PJ_FIELD_ORDER) {
        return add_supertypes(&at, klass);
    }
    bool fine = add_superclasses(&at, klass);
    size_t low = list->count;
    fine = fine && add_supertypes(&at, klass);
    for (size_t high = list->count; low + 1 < high; low++) {
        pj_supertype swapped = list->items[--high];
        list->items[high] = list->items[low];
        list->items[low] = swapped;
    }
    return fine;
}

void pj_supertypes_free(JNIEnv *env, pj_supertypes *list) {
    for (size_t i = 0; i < list->count; i++) {
        (*env)->DeleteGlobalRef(env, list->items[i].klass);
    }
    free(list->items);
    *list = (pj_supertypes){0};
}

bool pj_is_inherited_from(const pj_supertype *holder, const char *name, jint modifiers) {
    return name[0] != '<' &&
           !(holder->is_interface && (modifiers & (JVM_ACC_STATIC | JVM_ACC_PRIVATE)) != 0);
}
