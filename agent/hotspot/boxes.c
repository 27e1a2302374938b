#include "boxes.h"

#include "java_thread.h"
#include "oops.h"

PJ_INLINE jlong read_bytes(uintptr_t address, size_t size) {
    return size == 4   ? PJ_AT(uint32_t, address, 0)
           : size == 8 ? PJ_AT(jlong, address, 0)
           : size == 2 ? PJ_AT(uint16_t, address, 0)
                       : PJ_AT(uint8_t, address, 0);
}

/* Boxes are final classes. What this cannot tell, it calls PJ_NOT_UNBOXED. */
PJ_INLINE pj_unboxed unbox(uintptr_t slot, const pj_box *boxes) {
    pj_oop element = 0;
    bool is_known = pj_load_oop(slot, &element) && element != 0;
    pj_klass klass = is_known ? pj_klass_of_oop(element) : 0;
    for (int i = 0; is_known && i < PJ_BOXES; i++) {
        pj_oop mirror = pj_peek(boxes[i].klass);
        if (mirror != 0 && pj_klass_of_mirror(mirror) == klass) {
            jlong bytes = read_bytes(element + pj_instance_offset(boxes[i].value), boxes[i].size);
            return (pj_unboxed){{.j = bytes}, i};
        }
    }
    return (pj_unboxed){.box = PJ_NOT_UNBOXED};
}

bool pj_unbox(JNIEnv *env, jobjectArray array, jsize start, jsize count, const pj_box *boxes,
              pj_unboxed *out) {
    if (!pj_enter_heap(env)) {
        return false;
    }
    pj_oop elements = pj_resolve(array);
    if (elements != 0) {
        uintptr_t slot = pj_element_address(elements, start);
        for (jsize i = 0; i < count; i++, slot += pj_layout.heap.has_narrow_oops ? 4 : 8) {
            out[i] = unbox(slot, boxes);
        }
    }
    pj_leave_vm(env);
    return elements != 0;
}
