#include "field_table.h"

#include "klass.h"
#include "vm_structs.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Up to here JVMTI takes about a millisecond, and gives the IDs too. */
    MOST_LEFT_TO_JVMTI = 256,
    /* JVM_RECOGNIZED_FIELD_MODIFIERS. JDK 17 keeps flags of its own in the other bits. */
    JAVA_MODIFIERS = 0x50df,
    /* The class file's limit on a name or descriptor, and a terminator. */
    SYMBOL_SIZE = 1 << 16
};

/* Written only by read_layout. */
static struct {
    bool is_known;
    ptrdiff_t constants, pool_size, symbol_length, symbol_body;
    /* JDK 17: an array with the same number of u2 for each field. */
    ptrdiff_t fields, field_count, fields_data;
    int slots, flags_slot, name_slot, signature_slot;
    /* From JDK 21: a stream of compressed numbers. Each flag in the mask adds one to its field. */
    ptrdiff_t stream, stream_data;
    uint32_t optional_mask;
} layout;

static bool read_stream_layout(void) {
    int initialized = pj_vm_constant("FieldInfo::FieldFlags::_ff_initialized");
    int generic = pj_vm_constant("FieldInfo::FieldFlags::_ff_generic");
    int contended = pj_vm_constant("FieldInfo::FieldFlags::_ff_contended");
    layout.stream_data = pj_vm_offset("Array<u1>", "_data");
    if ((layout.stream_data | initialized | generic | contended) < 0) {
        return false;
    }
    layout.optional_mask = 1U << initialized | 1U << generic | 1U << contended;
    return true;
}

static bool read_array_layout(void) {
    layout.fields = pj_vm_offset("InstanceKlass", "_fields");
    layout.field_count = pj_vm_offset("InstanceKlass", "_java_fields_count");
    layout.fields_data = pj_vm_offset("Array<u2>", "_data");
    layout.slots = pj_vm_constant("FieldInfo::field_slots");
    layout.flags_slot = pj_vm_constant("FieldInfo::access_flags_offset");
    layout.name_slot = pj_vm_constant("FieldInfo::name_index_offset");
    layout.signature_slot = pj_vm_constant("FieldInfo::signature_index_offset");
    return (layout.fields | layout.field_count | layout.fields_data | layout.slots |
            layout.flags_slot | layout.name_slot | layout.signature_slot) >= 0;
}

static void read_layout(void) {
    layout.constants = pj_vm_offset("InstanceKlass", "_constants");
    layout.pool_size = pj_vm_size("ConstantPool");
    layout.symbol_length = pj_vm_offset("Symbol", "_length");
    layout.symbol_body = pj_vm_offset("Symbol", "_body");
    layout.stream = pj_vm_offset("InstanceKlass", "_fieldinfo_stream");
    layout.is_known =
        (layout.constants | layout.pool_size | layout.symbol_length | layout.symbol_body) >= 0 &&
        (layout.stream >= 0 ? read_stream_layout() : read_array_layout());
}

static const uint8_t *pointer_at(const uint8_t *base, ptrdiff_t offset) {
    return __atomic_load_n((const uint8_t *const *)(base + offset), __ATOMIC_ACQUIRE);
}

/*
 * Redefining the class leaves its table of fields and their symbols alone. It does replace the
 * constant pool, by one with the same indexes, and may free the old one: hence the second load.
 */
static void copy_symbol(const uint8_t *klass, uint32_t index, char *copy) {
    const uint8_t *pool;
    const uint8_t *symbol;
    do {
        pool = pointer_at(klass, layout.constants);
        symbol = pointer_at(pool + layout.pool_size, (ptrdiff_t)(index * sizeof symbol));
    } while (pool != pointer_at(klass, layout.constants));
    size_t length = *(const uint16_t *)(symbol + layout.symbol_length);
    memcpy(copy, symbol + layout.symbol_body, length);
    copy[length] = '\0';
}

/* HotSpot's UNSIGNED5: digits of base 64, lowest first, each plus 1. One below 192 is the last. */
static uint32_t next_number(const uint8_t **stream) {
    uint32_t number = 0;
    uint32_t byte = UINT8_MAX;
    for (unsigned shift = 0; byte >= 192 && shift <= 24; shift += 6) {
        byte = *(*stream)++;
        number += (byte - 1) << shift;
    }
    return number;
}

typedef struct {
    uint32_t name_index;
    uint32_t signature_index;
    uint32_t access_flags;
} field_info;

static field_info next_field(const uint8_t **at) {
    if (layout.stream < 0) {
        const uint16_t *slots = (const uint16_t *)*at;
        *at = (const uint8_t *)(slots + layout.slots);
        return (field_info){slots[layout.name_slot], slots[layout.signature_slot],
                            slots[layout.flags_slot]};
    }
    field_info field;
    field.name_index = next_number(at);
    field.signature_index = next_number(at);
    next_number(at); /* Its offset. */
    field.access_flags = next_number(at);
    for (uint32_t more = next_number(at) & layout.optional_mask; more != 0; more &= more - 1) {
        next_number(at);
    }
    return field;
}

/* The fields of the class file come first; those that the VM injects are not counted. */
static uint32_t open_table(const uint8_t *klass, const uint8_t **at) {
    if (layout.stream < 0) {
        *at = pointer_at(klass, layout.fields) + layout.fields_data;
        return *(const uint16_t *)(klass + layout.field_count);
    }
    *at = pointer_at(klass, layout.stream) + layout.stream_data;
    uint32_t count = next_number(at);
    next_number(at);
    return count;
}

bool pj_read_field_table(JNIEnv *env, jclass holder, pj_declared_visitor *visit, void *context) {
    static pthread_once_t reading = PTHREAD_ONCE_INIT;
    pj_klass klass = pj_klass_is_readable() ? pj_klass_of(env, holder) : 0;
    if (klass == 0 || pj_klass_is_array(klass) || pthread_once(&reading, read_layout) != 0 ||
        !layout.is_known) {
        return false;
    }
    const uint8_t *at;
    uint32_t count = open_table((const uint8_t *)klass, &at);
    char *name = count > MOST_LEFT_TO_JVMTI ? malloc((size_t)2 * SYMBOL_SIZE) : NULL;
    if (name == NULL) {
        return false;
    }
    char *descriptor = name + SYMBOL_SIZE;
    for (uint32_t i = 0; i < count; i++) {
        field_info field = next_field(&at);
        copy_symbol((const uint8_t *)klass, field.name_index, name);
        copy_symbol((const uint8_t *)klass, field.signature_index, descriptor);
        visit(context, &(pj_declared){holder, name, descriptor, NULL,
                                      (jint)(field.access_flags & JAVA_MODIFIERS)});
    }
    free(name);
    return true;
}
