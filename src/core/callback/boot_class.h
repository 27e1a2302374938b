/*
 * The library's own classes, in the boot loader, where all of its copies and versions share them.
 * So a class whose members or memory layouts change needs a new name; and none has a native method,
 * because any copy may be unloaded.
 */
#ifndef PJ_CORE_CALLBACK_BOOT_CLASS_H
#define PJ_CORE_CALLBACK_BOOT_CLASS_H

#include <jni.h>

/*
 * Android's VM has no DefineClass. It does without the classes: an app is killed rather than shut
 * down, and its callbacks run with whatever context class loader their thread has.
 */
#ifdef __ANDROID__
#define PJ_HAS_BOOT_CLASSES 0
#else
#define PJ_HAS_BOOT_CLASSES 1
#endif

/*
 * Defines the class unless it exists. `name` has dots. Returns NULL with an exception pending on
 * failure, and leaves local references for the caller's frame to free.
 */
jclass pj_boot_class(JNIEnv *env, const char *name, const unsigned char *bytes, jsize size);

#endif
