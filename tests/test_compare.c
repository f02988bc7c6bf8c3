/* The comparison call. */
#include "support/harness.h"

static clt_comparison compare(const clt_tensor *actual, const clt_tensor *expected) {
    clt_tensor **on_the_host = slot();
    clt_comparison found;
    OK(clt_to_context(on_the_host, expected, reference));
    OK(clt_compare(&found, actual, *on_the_host, NULL));
    return found;
}

TEST(equal_bits_and_any_two_nans_agree) {
    const clt_comparison found = compare(FLOATS(SHAPE(4), 1, NAN, -0.0, INFINITY),
                                         FLOATS(SHAPE(4), 1, -NAN, -0.0, INFINITY));
    assert_true(found.elements == 4 && found.differing == 0);
}

TEST(reports_the_first_and_the_worst) {
    const clt_comparison found = compare(FLOATS(SHAPE(2, 3), 0, 1 + 0x1p-23, 2, 3, 4, 10),
                                         FLOATS(SHAPE(2, 3), 0, 1, 2, 3, 4, 8));
    assert_int_equal(found.differing, 2);
    assert_memory_equal(found.first.coordinates, ((int64_t[]){0, 1}), 2 * sizeof(int64_t));
    assert_true(found.first.ulp == 1 && found.first.absolute == 0x1p-23);
    assert_memory_equal(found.worst.coordinates, ((int64_t[]){1, 2}), 2 * sizeof(int64_t));
    assert_true(found.worst.actual.f == 10 && found.worst.expected.f == 8);
    assert_true(found.worst.absolute == 2 && found.worst.relative == 0.25);
    assert_int_equal(found.worst.ulp, 1 << 21);
    assert_true(found.max_absolute == 2 && found.max_relative == 0.25);
}

TEST(zeros_of_different_signs_and_a_lone_nan_differ) {
    const clt_comparison found = compare(TENSOR(CLT_FLOAT16, SHAPE(3), -0.0, -0x1p-24, NAN),
                                         TENSOR(CLT_FLOAT16, SHAPE(3), 0, 0x1p-24, 1));
    assert_true(found.differing == 3 && found.first.ulp == 1 && found.first.absolute == 0);
    assert_true(found.worst.coordinates[0] == 2 && found.worst.ulp == CLT_ULP_UNORDERED);
}

TEST(integers_are_compared_exactly) {
    clt_tensor **above = slot();
    OK(clt_full(above, context, CLT_INT64, INTS(1), clt_int((1LL << 60) + 1)));
    assert_int_equal(compare(*above, TENSOR(CLT_INT64, SHAPE(1), 0x1p60)).worst.ulp, 1);
    assert_int_equal(
        compare(TENSOR(CLT_INT8, SHAPE(1), -128), TENSOR(CLT_INT8, SHAPE(1), 127)).worst.ulp, 255);
}

TEST(coordinates_follow_the_view_past_the_first_block) {
    clt_tensor *grid = FLOATS(SHAPE(50, 70), 1);
    clt_tensor **cell = slot();
    clt_tensor **turned = slot();
    OK(clt_as_strided(cell, grid, 0, NULL, NULL, 3 * 70 + 69));
    OK(clt_fill(*cell, clt_int(2)));
    OK(clt_permute(turned, grid, INTS(1, 0)));
    const clt_comparison found = compare(*turned, FLOATS(SHAPE(70, 50), 1));
    assert_true(found.differing == 1 && found.first.coordinates[0] == 69 &&
                found.first.coordinates[1] == 3);
}

TEST(other_dtypes_are_compared_by_value_and_other_shapes_differ) {
    assert_true(compare(FLOATS(SHAPE(2), -0.0, 7), TENSOR(CLT_INT32, SHAPE(2), 0, 7)).agree);
    const clt_comparison found = compare(FLOATS(SHAPE(3), 0), FLOATS(SHAPE(1, 2), 0));
    assert_true(!found.agree && !found.same_shape);
}

int main(void) {
    const struct CMUnitTest comparison[] = {
        ENTRY(equal_bits_and_any_two_nans_agree),
        ENTRY(reports_the_first_and_the_worst),
        ENTRY(zeros_of_different_signs_and_a_lone_nan_differ),
        ENTRY(integers_are_compared_exactly),
        ENTRY(coordinates_follow_the_view_past_the_first_block),
        ENTRY(other_dtypes_are_compared_by_value_and_other_shapes_differ),
    };
    return RUN_TESTS(EVERYWHERE, comparison) > 0;
}
