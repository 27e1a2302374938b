/* The handle types, and what every handle gives back. */
#ifndef PREJNI_HANDLES_H
#define PREJNI_HANDLES_H

#include <prejni/internal/rows.h>

PREJNI_BEGIN_

/* Each is a struct of its own, so that the wrong accessor does not compile. */
#define PREJNI_HANDLE_TYPE_(name)                                                                  \
    typedef struct name {                                                                          \
        uint64_t bits;                                                                             \
    } name; /* NOLINT(bugprone-macro-parentheses) */

/* prejni_long_field, prejni_static_long_field, prejni_long_constant and so on. */
#define PREJNI_FIELD_TYPES_(name, ...)                                                             \
    PREJNI_HANDLE_TYPE_(prejni_##name##_field)                                                     \
    PREJNI_HANDLE_TYPE_(prejni_static_##name##_field)                                              \
    PREJNI_HANDLE_TYPE_(prejni_##name##_constant)
PREJNI_PRIMITIVES(PREJNI_FIELD_TYPES_)
PREJNI_FIELD_TYPES_(object, )

PREJNI_HANDLE_TYPE_(prejni_peer)
PREJNI_HANDLE_TYPE_(prejni_method)
PREJNI_HANDLE_TYPE_(prejni_static_method)
PREJNI_HANDLE_TYPE_(prejni_constructor)
PREJNI_HANDLE_TYPE_(prejni_class)

/* False before binding, after unbinding, and for an optional member that is absent. */
#define prejni_is_bound(handle) ((handle).bits != 0)
#define prejni_is_static(handle) (((handle).bits & PREJNI_STATIC_BIT) != 0)
#define prejni_is_object(handle) (((handle).bits & PREJNI_OBJECT_BIT) != 0)
#define prejni_is_direct(handle) (((handle).bits & PREJNI_DIRECT_BIT) != 0)
#define prejni_type_of(handle) prejni_type_(((handle).bits))
/* A field's byte offset; 0 if it is not known, as without the agent. */
#define prejni_offset(handle) ((uint32_t)((handle).bits & PREJNI_OFFSET_MASK))

/*
 * These three are uses of the handle: the first initialises its class, and if that fails they give
 * NULL with an exception pending. NULL alone means that it is unbound, or its class unloaded.
 */
#define prejni_field_id(handle) ((jfieldID)prejni_id_((handle).bits))
#define prejni_method_id(handle) ((jmethodID)prejni_id_((handle).bits))
/* A new local reference to the class that the table named. */
#define prejni_class_of(env, handle) prejni_class_of_(env, (handle).bits)

PREJNI_END_

#endif
