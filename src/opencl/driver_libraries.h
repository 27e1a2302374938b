/* Keeps every driver's code away from the signal handlers of the JVM and of other libraries. */
#ifndef PJ_OPENCL_DRIVER_LIBRARIES_H
#define PJ_OPENCL_DRIVER_LIBRARIES_H

#include <jni.h>

/* Returns the ICD loader as dlopen does, or NULL if there is none. Call it once. */
void *pj_open_icd_loader(JavaVM *vm);

#endif
