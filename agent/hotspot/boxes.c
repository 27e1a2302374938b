#include "boxes.h"

#include "gate.h"
#include "hotspot.h"
#include "vm_structs.h"

#include <prejni/internal/gate.h>

#include <stdatomic.h>
#include <string.h>

enum {
    BOXES = 8
};

typedef struct {
    /* A compressed reference is `(address - base) >> shift`. */
    bool is_compressed;
    uintptr_t base;
    int shift;
    /* An object's class is the word at `class_offset`, masked. */
    uint32_t class_offset;
    uint64_t class_mask;
    uint32_t first_element;
    /* In the order of prejni_type. */
    struct {
        uint64_t klass;
        uint32_t value_offset;
    } boxes[BOXES];
} box_layout;

/* In the order of prejni_type. */
static const struct {
    const char *name;
    const char *descriptor;
} box_classes[BOXES] = {
    {"java/lang/Boolean", "Z"}, {"java/lang/Byte", "B"},    {"java/lang/Character", "C"},
    {"java/lang/Short", "S"},   {"java/lang/Integer", "I"}, {"java/lang/Long", "J"},
    {"java/lang/Float", "F"},   {"java/lang/Double", "D"},
};

enum {
    /* Two samples of each box, then room for a wrong guess at the first element to read into. */
    SAMPLES = 2 * BOXES,
    PROBE_LENGTH = SAMPLES + 4,
    LOCAL_REFERENCES = 2 * SAMPLES + 2,
    /* A compact header has the class in the top bits of its one word. */
    COMPACT_CLASS_SHIFT = 42
};

typedef enum {
    /* Not allowed yet, being measured, or not understood. */
    UNUSABLE,
    UNMEASURED,
    MEASURED
} progress;

/* Written by the one thread that measures, before it stores MEASURED. */
static box_layout in_use;
static ptrdiff_t gate;
static _Atomic(progress) state;

static const char *element_at(const box_layout *layout, const char *array, size_t index) {
    const char *elements = array + layout->first_element;
    if (!layout->is_compressed) {
        return ((const char *const volatile *)elements)[index];
    }
    uintptr_t narrow = ((const volatile uint32_t *)elements)[index];
    return narrow == 0 ? NULL : (const char *)(layout->base + (narrow << layout->shift));
}

static uint64_t class_of(const box_layout *layout, const char *object) {
    return *(const volatile uint64_t *)(object + layout->class_offset) & layout->class_mask;
}

static bool read_flags(box_layout *layout) {
    bool is_compact = pj_vm_flag("UseCompactObjectHeaders");
    layout->class_offset = is_compact ? 0 : 8;
    layout->class_mask = is_compact ? UINT64_MAX << COMPACT_CLASS_SHIFT
                         : pj_vm_flag("UseCompressedClassPointers") ? UINT32_MAX
                                                                    : UINT64_MAX;
    layout->is_compressed = pj_vm_flag("UseCompressedOops");
    const uintptr_t *base = pj_vm_static("CompressedOops", "_base");
    const int *shift = pj_vm_static("CompressedOops", "_shift");
    if (base == NULL) {
        /* Their names on JDK 17 and 21. */
        base = pj_vm_static("CompressedOops", "_narrow_oop._base");
        shift = pj_vm_static("CompressedOops", "_narrow_oop._shift");
    }
    if (base == NULL || shift == NULL) {
        return false;
    }
    layout->base = *base;
    layout->shift = *shift;
    return true;
}

/* An array's header depends on the JDK and three flags, so see where the samples are. */
static bool find_elements(box_layout *layout, jobjectArray probe, const jobject *samples) {
    uint32_t step = layout->is_compressed ? 4 : 8;
    for (layout->first_element = 8; layout->first_element <= 24; layout->first_element += step) {
        size_t i = 0;
        while (i < SAMPLES &&
               element_at(layout, pj_dereference(probe), i) == pj_dereference(samples[i])) {
            i++;
        }
        if (i == SAMPLES) {
            return true;
        }
    }
    return false;
}

/* Samples of one box must agree on their class, and differ from all the others. */
static bool find_classes(box_layout *layout, const jobject *samples) {
    for (size_t box = 0; box < BOXES; box++) {
        layout->boxes[box].klass = class_of(layout, pj_dereference(samples[box]));
        for (size_t i = 0; i < SAMPLES; i++) {
            bool is_same = class_of(layout, pj_dereference(samples[i])) == layout->boxes[box].klass;
            if (is_same != (i % BOXES == box)) {
                return false;
            }
        }
    }
    return true;
}

/* In a local frame; may leave an exception pending. */
static bool measure(JNIEnv *env, box_layout *layout) {
    jclass object = (*env)->FindClass(env, "java/lang/Object");
    jobjectArray probe =
        object == NULL ? NULL : (*env)->NewObjectArray(env, PROBE_LENGTH, object, NULL);
    if (probe == NULL || !read_flags(layout)) {
        return false;
    }
    jobject samples[SAMPLES];
    for (jsize i = 0; i < SAMPLES; i++) {
        jsize box = i % BOXES;
        jclass klass = (*env)->FindClass(env, box_classes[box].name);
        jfieldID value = klass == NULL
                             ? NULL
                             : (*env)->GetFieldID(env, klass, "value", box_classes[box].descriptor);
        samples[i] = value == NULL ? NULL : (*env)->AllocObject(env, klass);
        if (samples[i] == NULL) {
            return false;
        }
        layout->boxes[box].value_offset = pj_hotspot_field_offset(value, false);
        (*env)->SetObjectArrayElement(env, probe, i, samples[i]);
    }
    if (!pj_gate_block_collections()) {
        return false;
    }
    bool is_known = find_elements(layout, probe, samples) && find_classes(layout, samples);
    pj_gate_unblock_collections();
    return is_known;
}

void pj_boxes_allow(void) {
    gate = pj_hotspot_gate_offset();
    state = UNMEASURED;
}

static bool is_measured(JNIEnv *env) {
    progress now = state;
    if (now == UNMEASURED && !(*env)->ExceptionCheck(env) &&
        atomic_compare_exchange_strong(&state, &now, UNUSABLE)) {
        if ((*env)->PushLocalFrame(env, LOCAL_REFERENCES) == JNI_OK) {
            state = measure(env, &in_use) ? MEASURED : UNUSABLE;
            (*env)->PopLocalFrame(env, NULL);
        }
        (*env)->ExceptionClear(env);
        now = state;
    }
    return now == MEASURED;
}

/* The inline gate calls this in the library; here it is the agent's own. */
void prejni_join_gate_(void) {
    pj_hotspot_join_gate();
}

#define UNBOX_IF(name, c_type, Name, TYPE, member)                                                 \
    if (klass == in_use.boxes[PREJNI_TYPE_##TYPE - 1].klass) {                                     \
        const char *value = element + in_use.boxes[PREJNI_TYPE_##TYPE - 1].value_offset;           \
        memcpy(&out->value.member, value, sizeof out->value.member);                               \
        out->type = PREJNI_TYPE_##TYPE;                                                            \
        return;                                                                                    \
    }

static void unbox(const char *element, pj_unboxed *out) {
    *out = (pj_unboxed){.value.j = 0};
    if (element != NULL) {
        uint64_t klass = class_of(&in_use, element);
        PREJNI_PRIMITIVES(UNBOX_IF)
        out->type = PREJNI_TYPE_OBJECT;
    }
}

/* No reference leaves the gate, so the collectors on the allow-list need no barrier here. */
bool pj_hotspot_unbox(JNIEnv *env, jobjectArray array, jsize start, jsize count, pj_unboxed *out) {
    const char *address = is_measured(env) ? prejni_enter_gate_(gate, array) : NULL;
    if (address == NULL) {
        return false;
    }
    for (jsize i = 0; i < count; i++) {
        unbox(element_at(&in_use, address, (size_t)start + (size_t)i), &out[i]);
    }
    prejni_leave_gate_(gate);
    return true;
}
