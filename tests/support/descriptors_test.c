#include "support/descriptors.h"
#include "support/suggest.h"
#include "unit.h"

#include <prejni/types.h>

static void assert_spelled(const char *descriptor, const char *expected) {
    pj_text text = {0};
    pj_text_add_descriptor(&text, descriptor);
    assert_string_equal(pj_text_string(&text), expected);
    pj_text_free(&text);
}

static void descriptors_read_as_java(void **state) {
    (void)state;
    assert_spelled("J", "long");
    assert_spelled("[[La/B$C;", "a.B$C[][]");
    assert_spelled("()V", "void ()");
    assert_spelled("(I[La/B;Z)La/C;", "a.C (int, a.B[], boolean)");
}

static void malformed_descriptors_have_no_type(void **state) {
    (void)state;
    const char *const malformed[] = {"", "[", "L;", "La/B", "(", "(I", "(I)", "()VV", "Q", "II"};
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++) {
        assert_null(pj_last_type(malformed[i]));
    }
}

#define ASSERT_TYPE(name, type, Name, TYPE, member)                                                \
    assert_spelled(pj_primitive_descriptor(PREJNI_TYPE_##TYPE), #name);                            \
    assert_int_equal(pj_type_at(pj_primitive_descriptor(PREJNI_TYPE_##TYPE)), PREJNI_TYPE_##TYPE);

static void types_are_numbered_as_in_handles(void **state) {
    (void)state;
    PREJNI_PRIMITIVES(ASSERT_TYPE)
    assert_int_equal(pj_type_at(pj_last_type("[I")), PREJNI_TYPE_OBJECT);
    assert_int_equal(pj_type_at(pj_last_type("(La)V;)La;")), PREJNI_TYPE_OBJECT);
    assert_int_equal(pj_type_at(pj_last_type("([J)V")), PREJNI_TYPE_VOID);
    assert_int_equal(pj_type_at(""), 0);
    assert_int_equal(pj_type_at("Q"), 0);
}

static void distance_counts_edits(void **state) {
    (void)state;
    assert_int_equal(pj_edit_distance("same", "same"), 0);
    assert_int_equal(pj_edit_distance("nativeAdress", "nativeAddress"), 1);
    assert_int_equal(pj_edit_distance("kitten", "sitting"), 3);
    assert_int_equal(pj_edit_distance("", "abc"), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(descriptors_read_as_java),
        cmocka_unit_test(malformed_descriptors_have_no_type),
        cmocka_unit_test(types_are_numbered_as_in_handles),
        cmocka_unit_test(distance_counts_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
