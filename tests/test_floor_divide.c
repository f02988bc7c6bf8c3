/* floor_divide, on the values of ExecuTorch's kernel tests, and its zero divisors. */
#include "support/harness.h"

TEST(divides_bytes) {
    clt_tensor *out = TENSOR(CLT_UINT8, SHAPE(2, 2), 9);
    OK(clt_floor_divide(&out, TENSOR(CLT_UINT8, SHAPE(2, 2), 1, 2, 4, 8),
                        TENSOR(CLT_UINT8, SHAPE(2, 2), 2)));
    HOLDS(out, SHAPE(2, 2), 0, 1, 2, 4);
}

TEST(rounds_signed_integers_down) {
    for (clt_dtype dtype = CLT_INT8; dtype <= CLT_INT64; dtype++) {
        clt_tensor *out = TENSOR(dtype, SHAPE(3, 2), 9);
        OK(clt_floor_divide(&out, TENSOR(dtype, SHAPE(3, 2), -8, 1, 2, 4, 8, 3),
                            TENSOR(dtype, SHAPE(3, 2), 6, 2, 2, 2, 2, -5)));
        HOLDS(out, SHAPE(3, 2), -2, 0, 1, 2, 4, -1);
    }
}

/* The last quotient rounds to 5, but is truly just below it. */
TEST(floors_the_true_quotient_of_floats) {
    for (clt_dtype dtype = CLT_FLOAT32; dtype <= CLT_FLOAT64; dtype++) {
        clt_tensor *out = TENSOR(dtype, SHAPE(3, 2), 9);
        OK(clt_floor_divide(&out, TENSOR(dtype, SHAPE(3, 2), -5.3, 1.1, 2.2, 4.4, 6.8, -0.5),
                            TENSOR(dtype, SHAPE(3, 2), 2.7, 2, 2, 2, 2, -0.1)));
        HOLDS(out, SHAPE(3, 2), -2, 0, 1, 2, 3, 4);
    }
}

TEST(refuses_two_bool_operands) {
    clt_tensor *out = TENSOR(CLT_BOOL, SHAPE(2, 2), 0);
    REFUSED(clt_floor_divide(&out, TENSOR(CLT_BOOL, SHAPE(2, 2), 0, 1, 0, 1),
                             TENSOR(CLT_BOOL, SHAPE(2, 2), 1)),
            CLT_BAD_DTYPE, "the operands are bool");
}

TEST(refuses_inputs_that_do_not_broadcast) {
    clt_tensor *out = TENSOR(CLT_INT32, SHAPE(4), 0);
    REFUSED(
        clt_floor_divide(&out, TENSOR(CLT_INT32, SHAPE(4), 1), TENSOR(CLT_INT32, SHAPE(2, 2), 1)),
        CLT_BAD_SHAPE, "floor_divide: cannot broadcast [4] with [2,2] at dim 1");
}

TEST(refuses_an_out_of_another_rank) {
    const clt_tensor *ones = TENSOR(CLT_INT32, SHAPE(2, 2), 1);
    clt_tensor *out = TENSOR(CLT_INT32, SHAPE(4), 9);
    REFUSED(clt_floor_divide(&out, ones, ones), CLT_BAD_SHAPE, "out has shape [4]");
    HOLDS(out, SHAPE(4), 9);
}

TEST(broadcasts_a_row_whose_outer_dim_is_1_or_missing_from_either_side) {
    const clt_tensor *matrix =
        FLOATS(SHAPE(3, 2), 0.6651028990745544, 0.47241002321243286, 0.15020078420639038,
               0.5280023813247681, 0.9517974257469177, 0.5294632911682129);
    const shape row_shapes[] = {SHAPE(1, 2), SHAPE(2)};
    for (size_t i = 0; i < COUNT(row_shapes); i++) {
        const clt_tensor *row = FLOATS(row_shapes[i], 0.522396445274353, 0.6753279566764832);
        clt_tensor *out = FLOATS(SHAPE(3, 2), 9);
        OK(clt_floor_divide(&out, matrix, row));
        HOLDS(out, SHAPE(3, 2), 1, 0, 0, 0, 1, 0);
        OK(clt_floor_divide(&out, row, matrix));
        HOLDS(out, SHAPE(3, 2), 0, 1, 3, 1, 0, 1);
    }
}

static void check_resized(clt_tensor *out) {
    OK(clt_floor_divide(
        &out,
        FLOATS(SHAPE(3, 2), 0.34620773792266846, 0.7118645310401917, 0.028005361557006836,
               0.8868894577026367, 0.38272881507873535, 0.19501900672912598),
        FLOATS(SHAPE(3, 2), 0.3282443881034851, 0.7458182573318481, 0.1568273901939392,
               0.6325231194496155, 0.2777167558670044, 0.09974533319473267)));
    HOLDS(out, SHAPE(3, 2), 1, 0, 0, 1, 1, 1);
}

TEST(narrows_a_bounded_out) {
    check_resized(resizable(CLT_RESIZE_BOUNDED, SHAPE(3, 4)));
}

TEST(shrinks_a_bounded_out) {
    check_resized(resizable(CLT_RESIZE_BOUNDED, SHAPE(10, 10)));
}

TEST(grows_an_unbounded_out) {
    check_resized(resizable(CLT_RESIZE_UNBOUNDED, SHAPE(1, 1)));
}

TEST(a_zero_divisor_fails_that_call_alone) {
    const int64_t lengths[] = {3, 300001};
    for (size_t i = 0; i < COUNT(lengths); i++) {
        const clt_tensor *nines = TENSOR(CLT_INT32, SHAPE(lengths[i]), 9);
        clt_tensor *divisor = TENSOR(CLT_INT32, SHAPE(lengths[i]), 2);
        clt_tensor **last = slot();
        clt_tensor **out = slot();
        OK(clt_select(last, divisor, 0, -1));
        OK(clt_fill(*last, clt_int(0)));
        REFUSED(clt_floor_divide(out, nines, divisor), CLT_ZERO_DIVISION, "division by zero");
        assert_null(*out);
        OK(clt_fill(*last, clt_int(2)));
        OK(clt_floor_divide(out, nines, divisor));
        HOLDS(*out, SHAPE(lengths[i]), 4);
    }
}

TEST(a_zero_divisor_spares_an_input_that_is_out) {
    clt_tensor *dividend = TENSOR(CLT_INT64, SHAPE(4), 10, 20, 30, 40);
    clt_tensor *divisor = TENSOR(CLT_INT64, SHAPE(4), 2, 2, 2, 0);
    REFUSED(clt_floor_divide(&dividend, dividend, divisor), CLT_ZERO_DIVISION, "by zero");
    REFUSED(clt_floor_divide(&divisor, dividend, divisor), CLT_ZERO_DIVISION, "by zero");
    REFUSED(clt_floor_divide_scalar(&dividend, dividend, clt_int(0)), CLT_ZERO_DIVISION, "by zero");
    HOLDS(dividend, SHAPE(4), 10, 20, 30, 40);
    HOLDS(divisor, SHAPE(4), 2, 2, 2, 0);
}

TEST(a_divisor_counts_as_zero_after_conversion) {
    const clt_tensor *bytes = TENSOR(CLT_UINT8, SHAPE(2), 8);
    REFUSED(clt_floor_divide_scalar(slot(), bytes, clt_int(256)), CLT_ZERO_DIVISION, "0 as uint8");
    REFUSED(clt_floor_divide(slot(), bytes, TENSOR(CLT_INT32, ZERO_DIM, 256)), CLT_ZERO_DIVISION,
            "0 as uint8");
}

int main(void) {
    const struct CMUnitTest floor_divide[] = {
        ENTRY(divides_bytes),
        ENTRY(rounds_signed_integers_down),
        ENTRY(floors_the_true_quotient_of_floats),
        ENTRY(refuses_two_bool_operands),
        ENTRY(refuses_inputs_that_do_not_broadcast),
        ENTRY(refuses_an_out_of_another_rank),
        ENTRY(broadcasts_a_row_whose_outer_dim_is_1_or_missing_from_either_side),
        ENTRY(narrows_a_bounded_out),
        ENTRY(shrinks_a_bounded_out),
        ENTRY(grows_an_unbounded_out),
        ENTRY(a_zero_divisor_fails_that_call_alone),
        ENTRY(a_zero_divisor_spares_an_input_that_is_out),
        ENTRY(a_divisor_counts_as_zero_after_conversion),
    };
    return RUN_TESTS(EVERYWHERE, floor_divide) > 0;
}
