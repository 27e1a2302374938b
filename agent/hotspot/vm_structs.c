#include "vm_structs.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

/* One of libjvm's tables. `name` is a row's column of names; a row without one ends the table. */
typedef struct {
    uintptr_t rows;
    uintptr_t stride;
    uintptr_t name;
} table;

/* Written only by open_tables. What libjvm lacks stays 0. */
static struct {
    table structs, types, constants, flags;
    uintptr_t member, offset, address, size, value, flag_value;
    ptrdiff_t static_id_offset;
} vm;

static atomic_uintptr_t address_in_libjvm;

static uintptr_t word_at(uintptr_t address) {
    return *(const uintptr_t *)address;
}

static bool has_name(uintptr_t address, const char *text) {
    const char *found = (const char *)word_at(address);
    return found != NULL && found[0] == text[0] && strcmp(found, text) == 0;
}

/* The row with this name and, unless that is NULL, this member; 0 if there is none. */
static uintptr_t find(const table *in, const char *name, const char *member) {
    for (uintptr_t row = in->rows; row != 0 && in->stride != 0 && word_at(row + in->name) != 0;
         row += in->stride) {
        if (has_name(row + in->name, name) &&
            (member == NULL || has_name(row + vm.member, member))) {
            return row;
        }
    }
    return 0;
}

static uintptr_t exported(void *library, const char *symbol) {
    const uintptr_t *word = dlsym(library, symbol);
    return word == NULL ? 0 : *word;
}

static void find_flags(void) {
    const uintptr_t *flags = pj_vm_static("JVMFlag", "flags");
    ptrdiff_t size = pj_vm_size("JVMFlag");
    ptrdiff_t name = pj_vm_offset("JVMFlag", "_name");
    ptrdiff_t value = pj_vm_offset("JVMFlag", "_addr");
    if (flags != NULL && (size | name | value) >= 0) {
        vm.flags = (table){*flags, (uintptr_t)size, (uintptr_t)name};
        vm.flag_value = (uintptr_t)value;
    }
}

#define EXPORTED(name) exported(libjvm, "gHotSpotVM" name)

static void open_tables(void) {
    Dl_info library;
    void *libjvm = dladdr((const void *)atomic_load(&address_in_libjvm), &library) == 0
                       ? NULL
                       : dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    if (libjvm == NULL) {
        return;
    }
    vm.structs = (table){EXPORTED("Structs"), EXPORTED("StructEntryArrayStride"),
                         EXPORTED("StructEntryTypeNameOffset")};
    vm.member = EXPORTED("StructEntryFieldNameOffset");
    vm.offset = EXPORTED("StructEntryOffsetOffset");
    vm.address = EXPORTED("StructEntryAddressOffset");
    vm.types = (table){EXPORTED("Types"), EXPORTED("TypeEntryArrayStride"),
                       EXPORTED("TypeEntryTypeNameOffset")};
    vm.size = EXPORTED("TypeEntrySizeOffset");
    vm.constants = (table){EXPORTED("IntConstants"), EXPORTED("IntConstantEntryArrayStride"),
                           EXPORTED("IntConstantEntryNameOffset")};
    vm.value = EXPORTED("IntConstantEntryValueOffset");
    find_flags();
    vm.static_id_offset = pj_vm_offset("JNIid", "_offset");
}

bool pj_vm_open(jvmtiEnv *jvmti) {
    static pthread_once_t opening = PTHREAD_ONCE_INIT;
    atomic_store_explicit(&address_in_libjvm, (uintptr_t)(*jvmti)->GetVersionNumber,
                          memory_order_relaxed);
    pthread_once(&opening, open_tables);
    return vm.structs.rows != 0;
}

jint pj_vm_jdk(jvmtiEnv *jvmti) {
    jint version = 0;
    (*jvmti)->GetVersionNumber(jvmti, &version);
    return (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
}

ptrdiff_t pj_vm_offset(const char *type, const char *member) {
    uintptr_t row = find(&vm.structs, type, member);
    return row == 0 ? -1 : (ptrdiff_t)word_at(row + vm.offset);
}

const void *pj_vm_static(const char *type, const char *member) {
    uintptr_t row = find(&vm.structs, type, member);
    return row == 0 ? NULL : (const void *)word_at(row + vm.address);
}

ptrdiff_t pj_vm_size(const char *type) {
    uintptr_t row = find(&vm.types, type, NULL);
    return row == 0 ? -1 : (ptrdiff_t)word_at(row + vm.size);
}

int pj_vm_constant(const char *name) {
    uintptr_t row = find(&vm.constants, name, NULL);
    return row == 0 ? -1 : *(const int *)(row + vm.value);
}

bool pj_vm_flag(const char *name) {
    uintptr_t row = find(&vm.flags, name, NULL);
    return row != 0 && *(const bool *)word_at(row + vm.flag_value);
}

/* Of a 64-bit flag, the low half comes first. */
int pj_vm_int_flag(const char *name) {
    uintptr_t row = find(&vm.flags, name, NULL);
    return row == 0 ? -1 : *(const int *)word_at(row + vm.flag_value);
}

const char *pj_vm_string_flag(const char *name) {
    uintptr_t row = find(&vm.flags, name, NULL);
    return row == 0 ? NULL : *(const char *const *)word_at(row + vm.flag_value);
}

ptrdiff_t pj_vm_static_id_offset(void) {
    return vm.static_id_offset;
}
