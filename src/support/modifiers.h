/* Access flags of the JVM specification. Android has no classfile_constants.h. */
#ifndef PJ_SUPPORT_MODIFIERS_H
#define PJ_SUPPORT_MODIFIERS_H

enum {
    PJ_ACC_STATIC = 0x0008,
    PJ_ACC_FINAL = 0x0010,
    PJ_ACC_NATIVE = 0x0100
};

#endif
