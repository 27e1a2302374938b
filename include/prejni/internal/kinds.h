/* From the C type of a slot to its member's kind, at compile time. */
#ifndef PREJNI_INTERNAL_KINDS_H
#define PREJNI_INTERNAL_KINDS_H

#include <prejni/handles.h>

enum {
    PREJNI_KIND_FIELD = 0x10,
    PREJNI_KIND_STATIC_FIELD = 0x20,
    PREJNI_KIND_CONSTANT = 0x30,
    PREJNI_KIND_PEER = 0x40,
    PREJNI_KIND_METHOD = 0x50,
    PREJNI_KIND_STATIC_METHOD = 0x60,
    PREJNI_KIND_CONSTRUCTOR = 0x70,
    PREJNI_KIND_CLASS = 0x80,
    PREJNI_KIND_MASK = 0xf0
};

#define PREJNI_MEMBER_(slot, kind, class_name, name, descriptor, flags, ...)                       \
    { slot, kind, flags, class_name, name, descriptor }
#define PREJNI_NAMED_(slot, kind, class_name, name, flags, ...)                                    \
    { slot, kind, flags, class_name, name, NULL }
#define PREJNI_UNNAMED_(slot, kind, class_name, flags, ...)                                        \
    { slot, kind, flags, class_name, NULL, NULL }

/*
 * PREJNI_KIND_OF_(group, pointer) is the constant that a group lists for the pointer's type, and
 * does not compile for any other type: _Generic in C, overloads in C++.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#ifdef __cplusplus
#define PREJNI_CASE_(group, type, kind) char(&prejni_##group##_kind_(type *))[kind];
#define PREJNI_KIND_OF_(group, pointer) ((uint32_t)sizeof(prejni_##group##_kind_(pointer)))
#else
#define PREJNI_CASE_(group, type, kind) , type * : (uint32_t)(kind)
#define PREJNI_KIND_OF_(group, pointer) _Generic((pointer)PREJNI_GROUP_##group##_)
#endif
/* NOLINTEND(bugprone-macro-parentheses) */

#define PREJNI_FIELD_CASES_(group, name, TYPE)                                                     \
    PREJNI_CASE_(group, prejni_##name##_field, PREJNI_KIND_FIELD + (int)PREJNI_TYPE_##TYPE)        \
    PREJNI_CASE_(group, prejni_static_##name##_field,                                              \
                 PREJNI_KIND_STATIC_FIELD + (int)PREJNI_TYPE_##TYPE)                               \
    PREJNI_CASE_(group, prejni_##name##_constant, PREJNI_KIND_CONSTANT + (int)PREJNI_TYPE_##TYPE)

/* Spelt out, so that a table may itself be made with PREJNI_PRIMITIVES. */
#define PREJNI_GROUP_primitive_                                                                    \
    PREJNI_FIELD_CASES_(primitive, boolean, BOOLEAN)                                               \
    PREJNI_FIELD_CASES_(primitive, byte, BYTE)                                                     \
    PREJNI_FIELD_CASES_(primitive, char, CHAR)                                                     \
    PREJNI_FIELD_CASES_(primitive, short, SHORT)                                                   \
    PREJNI_FIELD_CASES_(primitive, int, INT)                                                       \
    PREJNI_FIELD_CASES_(primitive, long, LONG)                                                     \
    PREJNI_FIELD_CASES_(primitive, float, FLOAT)                                                   \
    PREJNI_FIELD_CASES_(primitive, double, DOUBLE)                                                 \
    PREJNI_CASE_(primitive, prejni_peer, PREJNI_KIND_PEER + (int)PREJNI_TYPE_LONG)
#define PREJNI_GROUP_object_ PREJNI_FIELD_CASES_(object, object, OBJECT)
#define PREJNI_GROUP_method_                                                                       \
    PREJNI_CASE_(method, prejni_method, PREJNI_KIND_METHOD)                                        \
    PREJNI_CASE_(method, prejni_static_method, PREJNI_KIND_STATIC_METHOD)
#define PREJNI_GROUP_constructor_                                                                  \
    PREJNI_CASE_(constructor, prejni_constructor, PREJNI_KIND_CONSTRUCTOR)
#define PREJNI_GROUP_klass_ PREJNI_CASE_(klass, prejni_class, PREJNI_KIND_CLASS)

#ifdef __cplusplus
extern "C++" {
PREJNI_GROUP_primitive_ PREJNI_GROUP_object_ PREJNI_GROUP_method_ PREJNI_GROUP_constructor_
    PREJNI_GROUP_klass_
}
#endif

#endif
