/*
 * The layout of a handle. Inline accessors compile it into bindings, so it never changes.
 *
 *   63 static   62 object   61 direct   60 weak class   56-59 type   32-55 row   0-31 offset
 *
 * A bound handle is never 0, because no member has row 0.
 */
#ifndef PREJNI_ENCODING_H
#define PREJNI_ENCODING_H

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

/* A field's type, or what a method returns. */
typedef enum {
    PREJNI_TYPE_BOOLEAN = 1,
    PREJNI_TYPE_BYTE,
    PREJNI_TYPE_CHAR,
    PREJNI_TYPE_SHORT,
    PREJNI_TYPE_INT,
    PREJNI_TYPE_LONG,
    PREJNI_TYPE_FLOAT,
    PREJNI_TYPE_DOUBLE,
    PREJNI_TYPE_OBJECT,
    PREJNI_TYPE_VOID,
    PREJNI_TYPE_CONSTRUCTOR,
    /* Class handles. */
    PREJNI_TYPE_CLASS,
    PREJNI_TYPE_THROWABLE_CLASS
} prejni_type;

/* X(name, C type, name in JNI's functions, name in prejni_type, member of jvalue) */
#define PREJNI_PRIMITIVES(X)                                                                       \
    X(boolean, jboolean, Boolean, BOOLEAN, z)                                                      \
    X(byte, jbyte, Byte, BYTE, b)                                                                  \
    X(char, jchar, Char, CHAR, c)                                                                  \
    X(short, jshort, Short, SHORT, s)                                                              \
    X(int, jint, Int, INT, i)                                                                      \
    X(long, jlong, Long, LONG, j)                                                                  \
    X(float, jfloat, Float, FLOAT, f)                                                              \
    X(double, jdouble, Double, DOUBLE, d)

/* Each thread's gate: two words in the agent's thread-local storage. Bytes are slower on AMD. */
#define PREJNI_GATE_OPEN 0
#define PREJNI_GATE_BUSY 8

#endif
