/*
 * The layout of a handle. Inline accessors compile it into bindings, so the soname changes with it.
 *
 *   63 static   62 object   61 direct   60 weak class   56-59 type   32-55 row   0-31 offset
 *
 * A bound handle is never 0, because no member has row 0.
 */
#ifndef PREJNI_INTERNAL_ENCODING_H
#define PREJNI_INTERNAL_ENCODING_H

#include <prejni/types.h>

#include <stdint.h>

#define PREJNI_STATIC_BIT (UINT64_C(1) << 63)
/* An object-typed field, or a method that returns an object. */
#define PREJNI_OBJECT_BIT (UINT64_C(1) << 62)
/* The field may be touched in the heap while the thread's gate is open. */
#define PREJNI_DIRECT_BIT (UINT64_C(1) << 61)
/* The class can be unloaded, so the row holds it weakly. */
#define PREJNI_WEAK_BIT (UINT64_C(1) << 60)

#define PREJNI_TYPE_SHIFT 56
#define PREJNI_TYPE_MASK (UINT64_C(0xf) << PREJNI_TYPE_SHIFT)
#define PREJNI_ROW_SHIFT 32
#define PREJNI_ROW_MASK (UINT64_C(0xffffff) << PREJNI_ROW_SHIFT)
/* A field's byte offset in its object or, if static, in its Class; 0 if it is not known. */
#define PREJNI_OFFSET_MASK UINT64_C(0xffffffff)

/* Each thread's gate: two words in the agent's thread-local storage. Bytes are slower on AMD. */
#define PREJNI_GATE_OPEN 0
#define PREJNI_GATE_BUSY 8

#endif
