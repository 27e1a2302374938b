/* Steps that call Java: every kind of call, in each of the three forms, with every type. */
#include "steps.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_METHODS = 128,
    MOST_PARAMETERS = 16
};

typedef enum {
    VIRTUAL,
    NONVIRTUAL,
    STATIC,
    CONSTRUCTOR
} call_kind;

typedef enum {
    DOTS,
    LIST,
    ARRAY
} call_form;

typedef struct {
    jmethodID id;
    jclass holder;
    /* NONVIRTUAL is listed as VIRTUAL. */
    call_kind how;
    kind receiver;
    char result;
    /* The count tells the types: see WITH_ARGUMENTS. */
    int parameters;
} method;

typedef struct {
    const method *callee;
    call_kind how;
    /* The letter of the function's result, which need not be the method's. */
    char type;
    jobject target;
    jvalue arguments[MOST_PARAMETERS];
} call;

static method methods[MOST_METHODS];
static int method_count;

NATIVE(void, addMethod)
(JNIEnv *env, jclass self, jobject reflected, jclass holder, jint how, jint receiver, jchar result,
 jint parameters) {
    (void)self;
    if (method_count == MOST_METHODS) {
        abort();
    }
    methods[method_count++] = (method){(*env)->FromReflectedMethod(env, reflected),
                                       (*env)->NewGlobalRef(env, holder),
                                       (call_kind)how,
                                       (kind)receiver,
                                       (char)result,
                                       parameters};
}

bool is_callee(jmethodID id) {
    for (int i = 0; i < method_count; i++) {
        if (methods[i].id == id && methods[i].receiver != ANY && methods[i].receiver != IntArray) {
            return true;
        }
    }
    return false;
}

/* The parameter lists of Callees. In a list, a boolean is an int with any bits. */
#define WITH_ARGUMENTS(function, ...)                                                              \
    (count == 0    ? function(__VA_ARGS__)                                                         \
     : count == 1  ? function(__VA_ARGS__, a[0].j)                                                 \
     : count == 10 ? function(__VA_ARGS__, a[0].i, a[1].b, a[2].c, a[3].s, a[4].i, a[5].j, a[6].f, \
                              a[7].d, a[8].l, a[9].l)                                              \
     : count == 12                                                                                 \
         ? function(__VA_ARGS__, a[0].f, a[1].f, a[2].f, a[3].f, a[4].f, a[5].f, a[6].f, a[7].f,   \
                    a[8].f, a[9].i, a[10].d, a[11].f)                                              \
         : function(__VA_ARGS__, a[0].i, a[1].i, a[2].i, a[3].i, a[4].i, a[5].i, a[6].i, a[7].i,   \
                    a[8].i, a[9].i, a[10].i, a[11].i, a[12].i, a[13].i, a[14].d, a[15].j))

#define AS_DOTS(name, ...) WITH_ARGUMENTS(JNI, name, __VA_ARGS__)
#define AS_LIST(name, ...) JNI(name##V, __VA_ARGS__, list)
#define AS_ARRAY(name, ...) JNI(name##A, __VA_ARGS__, a)

#define OF_KIND(AS, Type)                                                                          \
    (c->how == VIRTUAL ? AS(Call##Type##Method, c->target, c->callee->id)                          \
     : c->how == STATIC                                                                            \
         ? AS(CallStatic##Type##Method, c->target, c->callee->id)                                  \
         : AS(CallNonvirtual##Type##Method, c->target, c->callee->holder, c->callee->id))

#define CASE(AS, Type, type, member, letter)                                                       \
    case letter:                                                                                   \
        result.member = (type)OF_KIND(AS, Type);                                                   \
        break;
#define DOTS_CASE(Type, type, member, letter) CASE(AS_DOTS, Type, type, member, letter)
#define LIST_CASE(Type, type, member, letter) CASE(AS_LIST, Type, type, member, letter)
#define ARRAY_CASE(Type, type, member, letter) CASE(AS_ARRAY, Type, type, member, letter)

#define CALL(FORM)                                                                                 \
    jvalue result = {.j = 0};                                                                      \
    switch (c->type) {                                                                             \
        PRIMITIVES(FORM##_CASE)                                                                    \
    case 'L':                                                                                      \
        result.l = c->how == CONSTRUCTOR ? AS_##FORM(NewObject, c->target, c->callee->id)          \
                                         : OF_KIND(AS_##FORM, Object);                             \
        break;                                                                                     \
    default:                                                                                       \
        OF_KIND(AS_##FORM, Void);                                                                  \
    }

static jvalue call_with_dots(JNIEnv *env, const call *c) {
    const jvalue *a = c->arguments;
    int count = c->callee->parameters;
    CALL(DOTS)
    return result;
}

static jvalue call_with_list(JNIEnv *env, const call *c, ...) {
    va_list list;
    va_start(list, c);
    CALL(LIST)
    va_end(list);
    return result;
}

static jvalue call_with_array(JNIEnv *env, const call *c) {
    const jvalue *a = c->callee->parameters == 0 ? NULL : c->arguments;
    CALL(ARRAY)
    return result;
}

static void make_call(JNIEnv *env, call *c) {
    static const jint booleans[] = {0, 1, 2, 0x100, 0x101};
    jvalue *a = c->arguments;
    int count = c->callee->parameters;
    for (int i = 0; i < count; i++) {
        a[i].j = (jlong)random_bits();
    }
    if (count == 10) {
        a[0].i = booleans[below(COUNT(booleans))];
        a[8].l = pick_or_null(env, ANY);
        a[9].l = pick_or_null(env, IntArray);
    }
    call_form form = (call_form)below(3);
    TRACE(" method %d kind %d form %d as %c", (int)(c->callee - methods), c->how, form, c->type);
    jvalue result = form == DOTS    ? call_with_dots(env, c)
                    : form == ARRAY ? call_with_array(env, c)
                                    : WITH_ARGUMENTS(call_with_list, env, c);
    if (c->type == 'L') {
        show(env, result.l, ANY);
    } else {
        TRACE(" %llx", (unsigned long long)result.j);
    }
}

/* The VM's result is defined if it is dropped, or is the low bits of an integer. */
static bool may_call_as(char type, char result) {
    static const char integers[] = "ZBCSIJ";
    return type == result || type == 'V' ||
           (type != 'J' && strchr(integers, type) != NULL && strchr(integers, result) != NULL);
}

void call_step(JNIEnv *env) {
    call c = {.how = (call_kind)below(CONSTRUCTOR), .type = "ZBCSIJJJFDLLV"[below(13)]};
    bool must_match = below(2) && c.type != 'V';
    do {
        c.callee = &methods[below(method_count)];
    } while (c.callee->how != (c.how == STATIC ? STATIC : VIRTUAL) ||
             !(must_match ? c.type == c.callee->result : may_call_as(c.type, c.callee->result)));
    if (c.how == STATIC) {
        /* Some forms initialise whatever class they are given. */
        int choice = below(40);
        c.target = choice == 0  ? new_lazy_class(env)
                   : choice < 8 ? pick(env, CALLEE)
                                : c.callee->holder;
        c.target = choice > 0 && choice < 8 ? JNI(GetObjectClass, c.target) : c.target;
    } else {
        /* The VM checks the receiver's class only for an interface's method. */
        kind receiver = c.callee->receiver;
        bool is_wrong = receiver == SHAPE && c.how == VIRTUAL && below(8) == 0;
        c.target = pick_or_null(env, is_wrong                        ? STRING
                                     : receiver == SHAPE && below(2) ? CALLEE
                                                                     : receiver);
    }
    make_call(env, &c);
}

void new_object_step(JNIEnv *env) {
    call c = {.how = CONSTRUCTOR, .type = 'L'};
    do {
        c.callee = &methods[below(method_count)];
    } while (c.callee->how != CONSTRUCTOR);
    c.target = c.callee->holder;
    int choice = below(20);
    if (choice < 14) {
        make_call(env, &c);
        return;
    }
    /* Such an object may lack what its methods need, so only its class is shown. */
    jclass klass = choice == 14 ? new_lazy_class(env) : choice < 17 ? pick(env, CLASS) : c.target;
    jobject blank = JNI(AllocObject, klass);
    if (blank != NULL && klass == c.target) {
        show(env, blank, ANY);
    } else if (blank != NULL) {
        show(env, JNI(GetObjectClass, blank), ANY);
    }
}

/* Java and native code call each other until the stack is full. How often is not counted. */
NATIVE(jlong, descend)(JNIEnv *env, jclass self) {
    static jmethodID again;
    again = again != NULL ? again : (*env)->GetStaticMethodID(env, self, "descend", "()J");
    return (*env)->CallStaticLongMethod(env, self, again) + 1;
}
