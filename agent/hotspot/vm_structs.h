/* What libjvm says of itself through gHotSpotVMStructs, the tables it exports for debuggers. */
#ifndef PJ_AGENT_HOTSPOT_VM_STRUCTS_H
#define PJ_AGENT_HOTSPOT_VM_STRUCTS_H

#include <jvmti.h>
#include <stdbool.h>
#include <stddef.h>

/*
 * Finds the tables, the first time, and says whether the VM behind `jvmti` has them. It comes
 * before the rest, which on any other VM finds nothing.
 */
bool pj_vm_open(jvmtiEnv *jvmti);

/* The JDK's feature version, which JVMTI's own follows from 9 on. */
jint pj_vm_jdk(jvmtiEnv *jvmti);

/* The offset of a C++ member, or -1. */
ptrdiff_t pj_vm_offset(const char *type, const char *member);

/* The address of a static C++ member, or NULL. */
const void *pj_vm_static(const char *type, const char *member);

/* The size of a C++ type, or -1. */
ptrdiff_t pj_vm_size(const char *type);

/* The value of an integer constant that is never negative, or -1. */
int pj_vm_constant(const char *name);

/* Whether a boolean -XX flag exists and is on. */
bool pj_vm_flag(const char *name);

/* The value of an -XX flag that is a small number and not negative, or -1. */
int pj_vm_int_flag(const char *name);

/* The value of an -XX flag that is text, or NULL. */
const char *pj_vm_string_flag(const char *name);

/* pj_vm_offset("JNIid", "_offset"), without the search. */
ptrdiff_t pj_vm_static_id_offset(void);

#endif
