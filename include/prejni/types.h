/* Java's types, as handles and arguments name them. */
#ifndef PREJNI_TYPES_H
#define PREJNI_TYPES_H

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

#endif
