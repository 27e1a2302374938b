#include "vm.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static void *libjvm;

/* A word that libjvm exports to describe its tables, such as a stride; 0 if it is missing. */
static uintptr_t exported(const char *prefix, const char *name) {
    char symbol[96];
    snprintf(symbol, sizeof symbol, "gHotSpotVM%s%s", prefix, name);
    const uintptr_t *word = libjvm == NULL ? NULL : dlsym(libjvm, symbol);
    return word == NULL ? 0 : *word;
}

static uintptr_t word_at(uintptr_t address) {
    return *(const uintptr_t *)address;
}

/* A column of the row for `type` (and `member`) in the table "Struct" or "Type"; NULL if none. */
static const uintptr_t *find(const char *table, const char *type, const char *member,
                             const char *column) {
    uintptr_t row = exported(table, "s");
    uintptr_t stride = exported(table, "EntryArrayStride");
    uintptr_t type_name = exported(table, "EntryTypeNameOffset");
    uintptr_t member_name = exported(table, "EntryFieldNameOffset");
    for (; row != 0 && stride != 0 && word_at(row + type_name) != 0; row += stride) {
        if (strcmp((const char *)word_at(row + type_name), type) == 0 &&
            (member == NULL || strcmp((const char *)word_at(row + member_name), member) == 0)) {
            return (const uintptr_t *)(row + exported(table, column));
        }
    }
    return NULL;
}

bool pj_vm_open(jvmtiEnv *jvmti) {
    Dl_info library;
    if (dladdr((const void *)(uintptr_t)(*jvmti)->GetVersionNumber, &library) != 0) {
        libjvm = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    }
    return exported("Struct", "s") != 0;
}

jint pj_vm_jdk(jvmtiEnv *jvmti) {
    jint version = 0;
    (*jvmti)->GetVersionNumber(jvmti, &version);
    return (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
}

ptrdiff_t pj_vm_offset(const char *type, const char *member) {
    const uintptr_t *offset = find("Struct", type, member, "EntryOffsetOffset");
    return offset == NULL ? -1 : (ptrdiff_t)*offset;
}

const void *pj_vm_static(const char *type, const char *member) {
    const uintptr_t *address = find("Struct", type, member, "EntryAddressOffset");
    return address == NULL ? NULL : (const void *)*address;
}

ptrdiff_t pj_vm_size(const char *type) {
    const uintptr_t *size = find("Type", type, NULL, "EntrySizeOffset");
    return size == NULL ? -1 : (ptrdiff_t)*size;
}

int pj_vm_constant(const char *name) {
    uintptr_t row = exported("IntConstant", "s");
    uintptr_t stride = exported("IntConstant", "EntryArrayStride");
    uintptr_t name_at = exported("IntConstant", "EntryNameOffset");
    for (; row != 0 && stride != 0 && word_at(row + name_at) != 0; row += stride) {
        if (strcmp((const char *)word_at(row + name_at), name) == 0) {
            return *(const int *)(row + exported("IntConstant", "EntryValueOffset"));
        }
    }
    return -1;
}

bool pj_vm_flag(const char *name) {
    const uintptr_t *flags = pj_vm_static("JVMFlag", "flags");
    const size_t *count = pj_vm_static("JVMFlag", "numFlags");
    const uintptr_t *size = find("Type", "JVMFlag", NULL, "EntrySizeOffset");
    ptrdiff_t name_at = pj_vm_offset("JVMFlag", "_name");
    ptrdiff_t value_at = pj_vm_offset("JVMFlag", "_addr");
    if (flags == NULL || count == NULL || size == NULL || name_at < 0 || value_at < 0) {
        return false;
    }
    for (size_t i = 0; i < *count; i++) {
        uintptr_t flag = *flags + i * *size;
        const char *flag_name = (const char *)word_at(flag + (uintptr_t)name_at);
        if (flag_name != NULL && strcmp(flag_name, name) == 0) {
            return *(const bool *)word_at(flag + (uintptr_t)value_at);
        }
    }
    return false;
}
