/*
 * Declaring members. The slot's C type gives a member's kind, and a primitive field's descriptor.
 * Every macro takes PREJNI_OPTIONAL as a further, last argument.
 */
#ifndef PREJNI_MEMBERS_H
#define PREJNI_MEMBERS_H

#include <prejni/internal/kinds.h>

/* Names are as in JNI: "java/util/Map$Entry", in modified UTF-8. */
typedef struct {
    void *slot;
    /* A PREJNI_KIND_*, plus the prejni_type of a field or constant. */
    uint32_t kind;
    uint32_t flags;
    const char *class_name;
    const char *name;
    const char *descriptor;
} prejni_member;

/* The number of elements in an array, such as one of prejni_member or prejni_mapping. */
#define PREJNI_COUNT(array) (sizeof(array) / sizeof *(array))

/* If the member or its class is absent, its slot stays unbound and the rest is bound. */
#define PREJNI_OPTIONAL 1U

/* PREJNI_FIELD(&slot, class, name): a primitive field or constant, or a peer. */
#define PREJNI_FIELD(slot, class_name, ...)                                                        \
    PREJNI_NAMED_(slot, PREJNI_KIND_OF_(primitive, slot), class_name, __VA_ARGS__, 0, 0)

/* PREJNI_OBJECT_FIELD(&slot, class, name, descriptor): an object or array field or constant. */
#define PREJNI_OBJECT_FIELD(slot, class_name, ...)                                                 \
    PREJNI_MEMBER_(slot, PREJNI_KIND_OF_(object, slot), class_name, __VA_ARGS__, 0, 0)

/* PREJNI_METHOD(&slot, class, name, descriptor): an instance or static method. */
#define PREJNI_METHOD(slot, class_name, ...)                                                       \
    PREJNI_MEMBER_(slot, PREJNI_KIND_OF_(method, slot), class_name, __VA_ARGS__, 0, 0)

/* PREJNI_CONSTRUCTOR(&slot, class, descriptor) */
#define PREJNI_CONSTRUCTOR(slot, class_name, ...)                                                  \
    PREJNI_MEMBER_(slot, PREJNI_KIND_OF_(constructor, slot), class_name, "<init>", __VA_ARGS__, 0, \
                   0)

/* PREJNI_CLASS(&slot, class) */
#define PREJNI_CLASS(slot, ...)                                                                    \
    PREJNI_UNNAMED_(slot, PREJNI_KIND_OF_(klass, slot), __VA_ARGS__, 0, 0)

#endif
