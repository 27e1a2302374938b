/* Reading boxes out of an Object[] behind the gate. */
#ifndef PJ_HOTSPOT_BOXES_H
#define PJ_HOTSPOT_BOXES_H

#include <jni.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    PJ_BOXES = 8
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
    } boxes[PJ_BOXES];
} pj_box_layout;

/* Learns the layout from samples. Called like pj_self_test, once that has passed. */
bool pj_measure_boxes(JNIEnv *env, pj_box_layout *layout);

/* Lets pj_hotspot_unbox work. Called at most once, after pj_gate_start. */
void pj_use_boxes(const pj_box_layout *measured);

#endif
