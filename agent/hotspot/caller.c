#include "caller.h"

#include "layout.h"
#include "vm_structs.h"

#include <classfile_constants.h>
#include <stdatomic.h>
#include <string.h>

enum {
    MOST_HEAPS = 4,
    /* In a code heap's map, a segment that belongs to no block. */
    FREE_SENTINEL = 0xff,
    /* From an interpreted frame's pointer to its method, on x86-64. */
    INTERPRETER_FRAME_METHOD_OFFSET = -3 * 8
};

/* The VM reserves its code heaps as it starts, and never moves them. */
typedef struct {
    uintptr_t start;
    uintptr_t size;
    /* For each segment, how far back to step towards the first of its block. */
    const volatile uint8_t *segmap;
    int log2_segment_size;
} code_heap;

/* All written only by pj_caller_start. */
ptrdiff_t pj_caller_pc_offset;
static bool is_started;
static code_heap heaps[MOST_HEAPS];
static struct {
    /* From the JNIEnv. */
    ptrdiff_t last_java_sp, last_java_pc, last_java_fp;
    ptrdiff_t blob, blob_name, blob_method;
    ptrdiff_t name_index, pool_entries, class_name, symbol_length, symbol_body, native_function;
} offsets;

/* The address of the name that all compiled native methods share, once one has been seen. */
static _Atomic(const char *) native_nmethod_name;

static uintptr_t word_at(uintptr_t base, ptrdiff_t offset) {
    return *(const volatile uintptr_t *)(base + (uintptr_t)offset);
}

/* As CodeHeap::find_blob, which takes no lock either. */
static uintptr_t find_blob(uintptr_t pc) {
    for (const code_heap *heap = heaps; heap < heaps + MOST_HEAPS; heap++) {
        if (pc - heap->start < heap->size) {
            uintptr_t segment = (pc - heap->start) >> heap->log2_segment_size;
            for (uint8_t step; (step = heap->segmap[segment]) != 0; segment -= step) {
                if (step == FREE_SENTINEL) {
                    return 0;
                }
            }
            return heap->start + (segment << heap->log2_segment_size) + (uintptr_t)offsets.blob;
        }
    }
    return 0;
}

static pj_caller interpreted_caller(uintptr_t frame) {
    uintptr_t method = frame == 0 ? 0 : word_at(frame, INTERPRETER_FRAME_METHOD_OFFSET);
    return method != 0 && (*(const uint16_t *)(method + (uintptr_t)pj_layout.method.access_flags) &
                           JVM_ACC_NATIVE) != 0
               ? method
               : PJ_CALLER_UNKNOWN;
}

pj_caller pj_caller_of(JNIEnv *env) {
    if (!is_started) {
        return PJ_CALLER_UNKNOWN;
    }
    if (word_at((uintptr_t)env, offsets.last_java_sp) == 0) {
        return PJ_CALLER_NONE;
    }
    uintptr_t blob = find_blob(word_at((uintptr_t)env, offsets.last_java_pc));
    const char *name = blob == 0 ? NULL : (const char *)word_at(blob, offsets.blob_name);
    if (name == NULL) {
        return PJ_CALLER_UNKNOWN;
    }
    if (name != atomic_load_explicit(&native_nmethod_name, memory_order_relaxed)) {
        if (strcmp(name, "Interpreter") == 0) {
            return interpreted_caller(word_at((uintptr_t)env, offsets.last_java_fp));
        }
        if (strcmp(name, "native nmethod") != 0) {
            return PJ_CALLER_UNKNOWN;
        }
        atomic_store_explicit(&native_nmethod_name, name, memory_order_relaxed);
    }
    return word_at(blob, offsets.blob_method);
}

const volatile pj_caller *pj_caller_witness(JNIEnv *env, pj_caller caller) {
    static const pj_caller constants[] = {PJ_CALLER_UNKNOWN, PJ_CALLER_NONE};
    if (caller <= PJ_CALLER_NONE) {
        return !is_started || (caller == PJ_CALLER_NONE && pj_caller_pc(env) == 0)
                   ? &constants[caller]
                   : NULL;
    }
    /* The VM never gives back the memory of its code heaps. */
    uintptr_t blob = find_blob(pj_caller_pc(env));
    return (const char *)word_at(blob, offsets.blob_name) == native_nmethod_name
               ? (const pj_caller *)(blob + (uintptr_t)offsets.blob_method)
               : NULL;
}

pj_klass pj_caller_class(pj_caller method) {
    return word_at(
        word_at(word_at(method, pj_layout.method.const_method), pj_layout.method.constants),
        pj_layout.method.pool_holder);
}

static pj_symbol symbol_at(uintptr_t base, ptrdiff_t offset) {
    const char *symbol = (const char *)word_at(base, offset);
    return (pj_symbol){symbol + offsets.symbol_body,
                       *(const uint16_t *)(symbol + offsets.symbol_length)};
}

pj_symbol pj_caller_name(pj_caller method) {
    uintptr_t code = word_at(method, pj_layout.method.const_method);
    uint16_t index = *(const uint16_t *)(code + (uintptr_t)offsets.name_index);
    return symbol_at(word_at(code, pj_layout.method.constants) + index * sizeof(uintptr_t),
                     offsets.pool_entries);
}

pj_symbol pj_caller_class_name(pj_caller method) {
    return symbol_at(pj_caller_class(method), offsets.class_name);
}

const void *pj_caller_function(pj_caller method) {
    return (const void *)word_at(method, offsets.native_function);
}

static bool find_anchor(JNIEnv *env) {
    ptrdiff_t sp = pj_vm_offset("JavaFrameAnchor", "_last_Java_sp");
    ptrdiff_t pc = pj_vm_offset("JavaFrameAnchor", "_last_Java_pc");
    ptrdiff_t fp = pj_vm_offset("JavaFrameAnchor", "_last_Java_fp");
    if ((sp | pc | fp) < 0 || !pj_layout_finds_thread(env)) {
        return false;
    }
    offsets.last_java_sp = pj_layout.thread.anchor + sp;
    offsets.last_java_pc = pj_layout.thread.anchor + pc;
    offsets.last_java_fp = pj_layout.thread.anchor + fp;
    return true;
}

static bool find_heaps(void) {
    const uintptr_t *list = pj_vm_static("CodeCache", "_heaps");
    ptrdiff_t length = pj_vm_offset("GrowableArrayBase", "_len");
    ptrdiff_t data = pj_vm_offset("GrowableArray<int>", "_data");
    ptrdiff_t memory = pj_vm_offset("CodeHeap", "_memory");
    ptrdiff_t map = pj_vm_offset("CodeHeap", "_segmap");
    ptrdiff_t shift = pj_vm_offset("CodeHeap", "_log2_segment_size");
    ptrdiff_t low = pj_vm_offset("VirtualSpace", "_low_boundary");
    ptrdiff_t high = pj_vm_offset("VirtualSpace", "_high_boundary");
    if (list == NULL || (length | data | memory | map | shift | low | high) < 0) {
        return false;
    }
    int count = *(const int *)(*list + (uintptr_t)length);
    for (int i = 0; i < count && i < MOST_HEAPS; i++) {
        uintptr_t heap = ((const uintptr_t *)word_at(*list, data))[i];
        heaps[i] = (code_heap){
            .start = word_at(heap, memory + low),
            .size = word_at(heap, memory + high) - word_at(heap, memory + low),
            .segmap = (const uint8_t *)word_at(heap, map + low),
            .log2_segment_size = *(const int *)(heap + (uintptr_t)shift),
        };
    }
    return true;
}

static bool find_methods(void) {
    offsets.blob = pj_vm_size("HeapBlock");
    offsets.blob_name = pj_vm_offset("CodeBlob", "_name");
    offsets.blob_method = pj_vm_offset("nmethod", "_method");
    if (offsets.blob_method < 0) {
        /* Its place on JDK 17 and 21. */
        offsets.blob_method = pj_vm_offset("CompiledMethod", "_method");
    }
    return (offsets.blob | offsets.blob_name | offsets.blob_method | pj_layout.method.access_flags |
            pj_layout.method.const_method | pj_layout.method.constants |
            pj_layout.method.pool_holder) >= 0;
}

/* A pool's entries and a native method's function follow the records themselves. */
static bool find_names(void) {
    offsets.name_index = pj_vm_offset("ConstMethod", "_name_index");
    offsets.pool_entries = pj_vm_size("ConstantPool");
    offsets.class_name = pj_vm_offset("Klass", "_name");
    offsets.symbol_length = pj_vm_offset("Symbol", "_length");
    offsets.symbol_body = pj_vm_offset("Symbol", "_body");
    offsets.native_function = pj_vm_size("Method");
    return (offsets.name_index | offsets.pool_entries | offsets.class_name | offsets.symbol_length |
            offsets.symbol_body | offsets.native_function) >= 0;
}

bool pj_caller_start(JNIEnv *env) {
#ifndef __x86_64__
    return false;
#endif
    is_started = find_heaps() && find_methods() && find_names() && find_anchor(env);
    pj_caller_pc_offset = is_started ? offsets.last_java_pc : 0;
    return is_started;
}
