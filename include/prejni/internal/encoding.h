/*
 * The layout of a handle. Inline accessors compile it into bindings, so the soname changes with it.
 *
 *   63 static   62 object   61 direct   60 weak class   56-59 type   32-55 row   0-31 offset
 *
 * A bound handle is never 0, because no member has row 0.
 */
#ifndef PREJNI_INTERNAL_ENCODING_H
#define PREJNI_INTERNAL_ENCODING_H

#include <prejni/types.h>

#include <stddef.h>
#include <stdint.h>

#define PREJNI_STATIC_BIT (UINT64_C(1) << 63)
/* An object-typed field, or a method that returns an object. */
#define PREJNI_OBJECT_BIT (UINT64_C(1) << 62)
/* The field may be touched in the heap where the gate lets the thread in. */
#define PREJNI_DIRECT_BIT (UINT64_C(1) << 61)
/* The class can be unloaded, so the row holds it weakly. */
#define PREJNI_WEAK_BIT (UINT64_C(1) << 60)

#define PREJNI_TYPE_SHIFT 56
#define PREJNI_TYPE_MASK (UINT64_C(0xf) << PREJNI_TYPE_SHIFT)
#define PREJNI_ROW_SHIFT 32
#define PREJNI_ROW_MASK (UINT64_C(0xffffff) << PREJNI_ROW_SHIFT)
/* A field's byte offset in its object or, if static, in its Class; 0 if it is not known. */
#define PREJNI_OFFSET_MASK UINT64_C(0xffffffff)

/* HotSpot's JavaThreadState. */
#define PREJNI_THREAD_IN_NATIVE 4
#define PREJNI_THREAD_IN_VM 6

/* What the agent tells the accessors in gate.h. Only the last two change once a handle is direct.
 */
typedef struct prejni_gate_words_ {
    /* Members of the VM's record of a thread, as offsets from its JNIEnv. */
    ptrdiff_t thread_state, polling_word;
    /* From the thread pointer to the thread's struct rseq. */
    ptrdiff_t rseq;
    /* PREJNI_DIRECT_BIT, or 0 if an inline read or write would never succeed in this JVM. */
    uint64_t read_bit, write_bit;
    /* A write goes ahead if the polling word has none of these bits. It always has some bit. */
    intptr_t poll_mask;
    /* A read goes ahead unless this is negative. */
    int32_t read_blocks;
} prejni_gate_words_;

#endif
