/*
 * The numbers that compiled bindings rely on. They are written out, so that a change to a header
 * fails here. Changing one takes a new soname or, in the agent's interface, a new version of that.
 */
#include "core/callback/exit_guard.h"
#include "support/agent_interface.h"
#include "unit.h"

#include <prejni/prejni.h>

#include <stdio.h>

#define AT(type, member, offset, size)                                                             \
    assert_int_equal(offsetof(type, member), offset);                                              \
    assert_int_equal(sizeof(__typeof__(((type *)0)->member)), size)

/* The arguments count up from `first`, in steps of `step`. */
#define COUNTING(first, step, ...)                                                                 \
    do {                                                                                           \
        const int values[] = {__VA_ARGS__};                                                        \
        for (int i = 0; i < (int)(sizeof values / sizeof *values); i++) {                          \
            assert_int_equal(values[i], (first) + i * (step));                                     \
        }                                                                                          \
    } while (0)

static void handles(void **state) {
    (void)state;
    assert_int_equal(PREJNI_STATIC_BIT, 0x8000000000000000);
    assert_int_equal(PREJNI_OBJECT_BIT, 0x4000000000000000);
    assert_int_equal(PREJNI_DIRECT_BIT, 0x2000000000000000);
    assert_int_equal(PREJNI_WEAK_BIT, 0x1000000000000000);
    assert_int_equal(PREJNI_TYPE_MASK, 0x0f00000000000000);
    assert_int_equal(PREJNI_ROW_MASK, 0x00ffffff00000000);
    assert_int_equal(PREJNI_OFFSET_MASK, 0x00000000ffffffff);
    assert_int_equal(PREJNI_TYPE_SHIFT, 56);
    assert_int_equal(PREJNI_ROW_SHIFT, 32);
    assert_int_equal(sizeof(prejni_long_field), 8);
    AT(prejni_counted_peer, closed, 8, 8);
    COUNTING(1, 1, PREJNI_TYPE_BOOLEAN, PREJNI_TYPE_BYTE, PREJNI_TYPE_CHAR, PREJNI_TYPE_SHORT,
             PREJNI_TYPE_INT, PREJNI_TYPE_LONG, PREJNI_TYPE_FLOAT, PREJNI_TYPE_DOUBLE,
             PREJNI_TYPE_OBJECT, PREJNI_TYPE_VOID, PREJNI_TYPE_CONSTRUCTOR, PREJNI_TYPE_CLASS,
             PREJNI_TYPE_THROWABLE_CLASS);
}

static void rows_and_gate(void **state) {
    (void)state;
    AT(prejni_row_, id, 0, 8);
    AT(prejni_row_, klass, 8, 8);
    AT(prejni_row_, extra, 16, 8);
    AT(prejni_row_, deferred, 24, 8);
    assert_int_equal(sizeof(prejni_row_), 32);
    AT(prejni_parameter_, most, 0, 4);
    AT(prejni_parameter_, bias, 4, 2);
    AT(prejni_parameter_, type, 6, 1);
    AT(prejni_parameter_, count, 7, 1);
    assert_int_equal(PREJNI_GIVEN_UNSIGNED_64_, 16);
    assert_int_equal(PREJNI_PAGE_BITS_, 10);
    assert_int_equal(sizeof prejni_first_holders_, 8 * 1024);
    COUNTING(0, 8, offsetof(prejni_gate_link_, thread_state),
             offsetof(prejni_gate_link_, polling_word), offsetof(prejni_gate_link_, rseq),
             offsetof(prejni_gate_link_, read_bit), offsetof(prejni_gate_link_, write_bit),
             offsetof(prejni_gate_link_, words));
    AT(prejni_gate_words_, thread_state, 0, 8);
    AT(prejni_gate_words_, polling_word, 8, 8);
    AT(prejni_gate_words_, rseq, 16, 8);
    AT(prejni_gate_words_, read_bit, 24, 8);
    AT(prejni_gate_words_, write_bit, 32, 8);
    AT(prejni_gate_words_, poll_mask, 40, 8);
    AT(prejni_gate_words_, read_blocks, 48, 4);
}

static void tables(void **state) {
    (void)state;
    AT(prejni_member, slot, 0, 8);
    AT(prejni_member, kind, 8, 4);
    AT(prejni_member, flags, 12, 4);
    AT(prejni_member, class_name, 16, 8);
    AT(prejni_member, name, 24, 8);
    AT(prejni_member, descriptor, 32, 8);
    assert_int_equal(sizeof(prejni_member), 40);
    COUNTING(0x10, 0x10, PREJNI_KIND_FIELD, PREJNI_KIND_STATIC_FIELD, PREJNI_KIND_CONSTANT,
             PREJNI_KIND_PEER, PREJNI_KIND_METHOD, PREJNI_KIND_STATIC_METHOD,
             PREJNI_KIND_CONSTRUCTOR, PREJNI_KIND_CLASS);
    assert_int_equal(PREJNI_OPTIONAL, 1);
    AT(prejni_options, size, 0, 8);
    AT(prejni_options, at_first_use, 8, 1);
    AT(prejni_options, loader, 16, 8);
    AT(prejni_options, package_prefix, 24, 8);
    AT(prejni_options, shaded_package, 32, 8);
    AT(prejni_options, relocations, 40, 8);
    AT(prejni_options, relocation_count, 48, 8);
    AT(prejni_options, loading_class, 56, 8);
    AT(prejni_relocation, from, 0, 8);
    AT(prejni_relocation, to, 8, 8);
    assert_int_equal(sizeof(prejni_relocation), 16);
    COUNTING(0, 1, PREJNI_OK, PREJNI_MISMATCH, PREJNI_EXCEPTION, PREJNI_NO_MEMORY,
             PREJNI_BAD_ARGUMENT, PREJNI_NO_VM, PREJNI_SPENT, PREJNI_STOPPED);
}

static void spans(void **state) {
    (void)state;
    AT(prejni_span, data, 0, 8);
    AT(prejni_span, length, 8, 8);
    COUNTING(16, 1, offsetof(prejni_span, is_refused), offsetof(prejni_span, type_),
             offsetof(prejni_span, element_size_));
    AT(prejni_span, flags_, 20, 4);
    COUNTING(24, 8, offsetof(prejni_span, object_), offsetof(prejni_span, offset_),
             offsetof(prejni_span, length_), offsetof(prejni_span, region_),
             offsetof(prejni_span, owner_), sizeof(prejni_span));
    assert_int_equal(PREJNI_READ, 0);
    assert_int_equal(PREJNI_WRITE, 1);
    assert_int_equal(PREJNI_CRITICAL, 2);
    assert_int_equal(PREJNI_TO_END, 4);
    assert_int_equal(PREJNI_QUIET, 8);
    assert_int_equal(PREJNI_UNCHECKED, 16);
}

static void version(void **state) {
    (void)state;
    char text[32];
    snprintf(text, sizeof text, "%d.%d.%d", PREJNI_VERSION_MAJOR, PREJNI_VERSION_MINOR,
             PREJNI_VERSION_PATCH);
    assert_string_equal(text, PREJNI_VERSION);
#if !PREJNI_VERSION_AT_LEAST(0, 0, 999) ||                                                         \
    !PREJNI_VERSION_AT_LEAST(PREJNI_VERSION_MAJOR, PREJNI_VERSION_MINOR, PREJNI_VERSION_PATCH) ||  \
    PREJNI_VERSION_AT_LEAST(PREJNI_VERSION_MAJOR, PREJNI_VERSION_MINOR, PREJNI_VERSION_PATCH + 1)
#error "PREJNI_VERSION_AT_LEAST is wrong"
#endif
}

static void callbacks_and_arguments(void **state) {
    (void)state;
    /* The caller's stack holds it, so it cannot grow. */
    assert_int_equal(sizeof(prejni_scope), 24);
    assert_int_equal(sizeof(prejni_caller), 32);
    assert_int_equal(PREJNI_ONCE, 1);
    assert_int_equal(PREJNI_TO_CALLER, 2);
    AT(prejni_argument, index, 0, 4);
    AT(prejni_argument, kind, 4, 4);
    AT(prejni_argument, type, 8, 4);
    AT(prejni_argument, length, 12, 4);
    AT(prejni_argument, value, 16, 8);
    COUNTING(0, 1, PREJNI_ARGUMENT_NULL, PREJNI_ARGUMENT_BOXED, PREJNI_ARGUMENT_ARRAY,
             PREJNI_ARGUMENT_OBJECT);
}

static void agent_interface(void **state) {
    (void)state;
    assert_string_equal(PJ_AGENT_SONAME, "libprejni-agent.so");
    assert_string_equal(PJ_AGENT_ENTRY, "prejni_agent_interface");
    assert_int_equal(PJ_AGENT_VERSION, 3);
    AT(pj_request, klass, 0, 8);
    AT(pj_request, name, 8, 8);
    AT(pj_request, descriptor, 16, 8);
    AT(pj_request, is_static, 24, 1);
    AT(pj_request, id, 32, 8);
    AT(pj_request, modifiers, 40, 4);
    AT(pj_request, offset, 44, 4);
    AT(pj_request, is_direct, 48, 1);
    AT(pj_request, holder, 56, 8);
    COUNTING(0, 8, offsetof(pj_box, klass), offsetof(pj_box, value), offsetof(pj_box, size),
             sizeof(pj_box));
    COUNTING(0, 8, offsetof(pj_unboxed, value), offsetof(pj_unboxed, box), sizeof(pj_unboxed));
    COUNTING(0, 8, offsetof(pj_attachment, env), offsetof(pj_attachment, current_thread),
             offsetof(pj_attachment, thread), offsetof(pj_attachment, pending_exception));
    COUNTING(0, 8, offsetof(pj_agent, uncached_jni), offsetof(pj_agent, find_loaded_class),
             offsetof(pj_agent, describe_class), offsetof(pj_agent, resolve),
             offsetof(pj_agent, describe_member), offsetof(pj_agent, gate),
             offsetof(pj_agent, enter_heap), offsetof(pj_agent, why_not_direct),
             offsetof(pj_agent, unbox), offsetof(pj_agent, describe_thread),
             offsetof(pj_agent, run_at_death));
}

static void exit_guard(void **state) {
    (void)state;
    AT(pj_exit_state, closed, 0, 1);
    AT(pj_exit_state, counters[0].inside, 64, 4);
    AT(pj_exit_state, counters[31].inside, 2048, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handles),         cmocka_unit_test(rows_and_gate),
        cmocka_unit_test(tables),          cmocka_unit_test(spans),
        cmocka_unit_test(version),         cmocka_unit_test(callbacks_and_arguments),
        cmocka_unit_test(agent_interface), cmocka_unit_test(exit_guard),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
