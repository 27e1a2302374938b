#include "support/descriptors.h"
#include "support/suggest.h"
#include "unit.h"

#include <prejni/types.h>

static void assert_declared(const char *name, const char *descriptor, const char *expected) {
    pj_text text = {0};
    pj_text_add_declaration(&text, name, descriptor);
    assert_string_equal(pj_text_string(&text), expected);
    pj_text_free(&text);
}

static void members_read_as_java(void **state) {
    (void)state;
    assert_declared("x", "[[La/B$C;", "a.B$C[][] x");
    assert_declared("m", "()V", "void m()");
    assert_declared("m", "(I[La/B);Z)La/C;", "a.C m(int, a.B)[], boolean)");
    assert_declared("<init>", "(J)V", "<init>(long)");
    assert_declared("m", "(I)", "m(int)");
    assert_declared("a\nb", "", "a\\x0ab");
}

static void malformed_descriptors_have_no_type(void **state) {
    (void)state;
    const char *const malformed[] = {"", "[", "L;", "La/B", "(", "(I", "(I)", "()VV", "Q", "II"};
    for (size_t i = 0; i < sizeof malformed / sizeof *malformed; i++) {
        assert_null(pj_last_type(malformed[i]));
    }
}

#define ASSERT_TYPE(name, type, Name, TYPE, member)                                                \
    assert_declared("x", pj_primitive_descriptor(PREJNI_TYPE_##TYPE), #name " x");                 \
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

static void the_name_decides_then_the_descriptor_then_the_order(void **state) {
    (void)state;
    pj_suggestion search = {.name = "sise", .descriptor = "(I)", .is_method = true};
    pj_suggestion_offer(&search, "sise", "I", false);
    pj_suggestion_offer(&search, "<init>", "(I)V", false);
    assert_int_equal(search.nearest.length, 0);
    pj_suggestion_offer(&search, "resize", "(I)V", false);
    pj_suggestion_offer(&search, "size", "(JJ)V", false);
    pj_suggestion_offer(&search, "size", "(I)J", true);
    pj_suggestion_offer(&search, "size", "(I)Z", false);
    pj_text line = {0};
    pj_text_add_missing(&line, &search);
    assert_string_equal(pj_text_string(&line),
                        " has no method \"sise(int)\"; it has \"static long size(int)\"");
    pj_text_free(&line);
    pj_text_free(&search.nearest);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_read_as_java),
        cmocka_unit_test(malformed_descriptors_have_no_type),
        cmocka_unit_test(types_are_numbered_as_in_handles),
        cmocka_unit_test(distance_counts_edits),
        cmocka_unit_test(the_name_decides_then_the_descriptor_then_the_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
