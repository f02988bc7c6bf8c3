/* sub, on the values of ExecuTorch's kernel tests. */
#include "support/harness.h"

static void check_sub(clt_tensor *out, const clt_tensor *input, const clt_tensor *other) {
    OK(clt_sub(&out, input, other, clt_int(1)));
}

TEST(takes_every_pair_of_dtypes_into_every_out_that_can_hold_them) {
    const clt_dtype inputs[] = {CLT_UINT8, CLT_INT8,    CLT_INT16,   CLT_INT32,
                                CLT_INT64, CLT_FLOAT16, CLT_FLOAT32, CLT_FLOAT64};
    const clt_dtype outs[] = {CLT_FLOAT16, CLT_FLOAT32, CLT_FLOAT64, CLT_INT32, CLT_INT64};
    for (size_t pair = 0; pair < COUNT(inputs) * COUNT(inputs); pair++) {
        const clt_dtype left = inputs[pair / COUNT(inputs)];
        const clt_dtype right = inputs[pair % COUNT(inputs)];
        const bool floats = clt_dtype_is_float(left) || clt_dtype_is_float(right);
        for (size_t i = 0; i < (floats ? 3 : COUNT(outs)); i++) {
            clt_tensor *out = TENSOR(outs[i], SHAPE(2, 2), 9);
            check_sub(out, TENSOR(left, SHAPE(2, 2), 1, 2, 4, 8), TENSOR(right, SHAPE(2, 2), 1));
            HOLDS(out, SHAPE(2, 2), 0, 1, 3, 7);
        }
    }
}

TEST(subtracts_fractions) {
    for (clt_dtype dtype = CLT_FLOAT32; dtype <= CLT_FLOAT64; dtype++) {
        clt_tensor *out = TENSOR(dtype, SHAPE(2, 2), 0);
        check_sub(out, TENSOR(dtype, SHAPE(2, 2), 1.1, 2.2, 4.4, 8.8),
                  TENSOR(dtype, SHAPE(2, 2), 1));
        CLOSE(out, 0.1, 1.2, 3.4, 7.8);
    }
}

TEST(broadcasts_both_operands_across_ranks) {
    clt_tensor *out = FLOATS(SHAPE(2, 2, 2, 4), 0);
    check_sub(out, FLOATS(SHAPE(2, 1, 2, 1), 7, 8, 9, 10),
              FLOATS(SHAPE(2, 1, 4), 1, 1, 1, 1, 2, 2, 2, 2));
    HOLDS(out, SHAPE(2, 2, 2, 4), 6, 6, 6, 6, 7, 7, 7, 7, 5, 5, 5, 5, 6, 6, 6, 6, 8, 8, 8, 8, 9, 9,
          9, 9, 7, 7, 7, 7, 8, 8, 8, 8);
}

TEST(broadcasts_along_the_outer_dim) {
    clt_tensor *out = FLOATS(SHAPE(3, 2, 1), 9);
    check_sub(out, FLOATS(SHAPE(3, 2, 1), 2, 3, 4, 5, 6, 7), FLOATS(SHAPE(1, 2, 1), 2, 3));
    HOLDS(out, SHAPE(3, 2, 1), 0, 0, 2, 2, 4, 4);
}

TEST(broadcasts_one_element_of_rank_1) {
    const clt_dtype dtypes[] = {CLT_FLOAT32, CLT_FLOAT16};
    for (size_t i = 0; i < COUNT(dtypes); i++) {
        const clt_tensor *many = TENSOR(dtypes[i], SHAPE(2, 1, 3), 2, 3, 4, 5, 6, 7);
        const clt_tensor *one = TENSOR(dtypes[i], SHAPE(1), 2);
        clt_tensor *out = TENSOR(dtypes[i], SHAPE(2, 1, 3), 9);
        check_sub(out, many, one);
        HOLDS(out, SHAPE(2, 1, 3), 0, 1, 2, 3, 4, 5);
        check_sub(out, one, many);
        HOLDS(out, SHAPE(2, 1, 3), 0, -1, -2, -3, -4, -5);
    }
}

TEST(broadcasts_one_element_of_full_rank) {
    const clt_tensor *one = FLOATS(SHAPE(1, 1, 1), 8);
    const clt_tensor *many = FLOATS(SHAPE(3, 1, 1), 2, 4, 8);
    clt_tensor *out = FLOATS(SHAPE(3, 1, 1), 9);
    check_sub(out, one, many);
    HOLDS(out, SHAPE(3, 1, 1), 6, 4, 0);
    check_sub(out, many, one);
    HOLDS(out, SHAPE(3, 1, 1), -6, -4, 0);
}

TEST(broadcasts_a_0_dim_tensor) {
    clt_tensor *out = FLOATS(SHAPE(1), 0);
    check_sub(out, FLOATS(SHAPE(1), 5), FLOATS(ZERO_DIM, 2));
    HOLDS(out, SHAPE(1), 3);
    check_sub(out, FLOATS(ZERO_DIM, 2), FLOATS(SHAPE(1), 5));
    HOLDS(out, SHAPE(1), -3);
}

TEST(broadcasts_a_row_whose_outer_dim_is_1_or_missing_from_either_side) {
    const clt_tensor *matrix =
        FLOATS(SHAPE(3, 2), 0.20342785120010376, 0.8211539387702942, 0.12307500839233398,
               0.8268751502037048, 0.6484894752502441, 0.8079752326011658);
    const shape row_shapes[] = {SHAPE(1, 2), SHAPE(2)};
    for (size_t i = 0; i < COUNT(row_shapes); i++) {
        const clt_tensor *row = FLOATS(row_shapes[i], 0.22279858589172363, 0.3636378049850464);
        clt_tensor *out = FLOATS(SHAPE(3, 2), 0);
        check_sub(out, matrix, row);
        HOLDS(out, SHAPE(3, 2), -0.019370734691619873, 0.4575161337852478, -0.09972357749938965,
              0.46323734521865845, 0.4256908893585205, 0.4443374276161194);
        check_sub(out, row, matrix);
        HOLDS(out, SHAPE(3, 2), 0.019370734691619873, -0.4575161337852478, 0.09972357749938965,
              -0.46323734521865845, -0.4256908893585205, -0.4443374276161194);
    }
}

TEST(refuses_a_float_alpha_for_integers) {
    const clt_tensor *ones = TENSOR(CLT_INT32, SHAPE(2, 2), 1);
    clt_tensor *out = TENSOR(CLT_INT32, SHAPE(2, 2), 9);
    REFUSED(clt_sub(&out, ones, ones, clt_float(0.7)), CLT_BAD_DTYPE, "alpha is the float 0.7");
    HOLDS(out, SHAPE(2, 2), 9);
}

TEST(refuses_an_alpha_that_the_dtype_cannot_hold) {
    const struct {
        clt_dtype dtype;
        clt_scalar alpha;
    } cases[] = {{CLT_UINT8, clt_int(256)},         {CLT_INT8, clt_int(-129)},
                 {CLT_INT16, clt_int(32768)},       {CLT_INT32, clt_int(1L << 31)},
                 {CLT_INT64, clt_uint(1UL << 63)},  {CLT_FLOAT32, clt_float(-3.41e38)},
                 {CLT_BFLOAT16, clt_float(3.41e38)}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const clt_tensor *ones = TENSOR(cases[i].dtype, SHAPE(2), 1);
        clt_tensor *out = TENSOR(cases[i].dtype, SHAPE(2), 9);
        REFUSED(clt_sub(&out, ones, ones, cases[i].alpha), CLT_BAD_ARGUMENT, "out of range");
        REFUSED(clt_add_scalar(&out, ones, clt_int(1), cases[i].alpha), CLT_BAD_ARGUMENT,
                "out of range");
        HOLDS(out, SHAPE(2), 9);
    }
}

TEST(refuses_bool_operands) {
    clt_tensor *out = TENSOR(CLT_BOOL, SHAPE(2, 2), 0);
    REFUSED(clt_sub(&out, TENSOR(CLT_BOOL, SHAPE(2, 2), 0, 1, 0, 1),
                    TENSOR(CLT_BOOL, SHAPE(2, 2), 0, 1, 1, 1), clt_int(1)),
            CLT_BAD_DTYPE, "sub: input is bool");
    REFUSED(clt_sub_scalar(slot(), FLOATS(SHAPE(2), 1), clt_bool(true), clt_none()), CLT_BAD_DTYPE,
            "other is bool");
}

TEST(refuses_an_integer_out_for_a_float_result) {
    clt_tensor *out = TENSOR(CLT_INT32, SHAPE(2, 2), 9);
    REFUSED(clt_sub(&out, TENSOR(CLT_INT32, SHAPE(2, 2), 2, 4, 3, 3),
                    FLOATS(SHAPE(2, 2), 2, 4, 3, 3), clt_int(1)),
            CLT_BAD_DTYPE, "out is int32, which cannot hold a float32 result");
    HOLDS(out, SHAPE(2, 2), 9);
}

TEST(refuses_a_bool_out_for_an_integer_result) {
    clt_tensor *out = TENSOR(CLT_BOOL, SHAPE(2, 2), 0);
    REFUSED(clt_sub(&out, TENSOR(CLT_INT32, SHAPE(2, 2), 0, 1, 1, 0),
                    TENSOR(CLT_INT32, SHAPE(2, 2), 2, 3, 4, 3), clt_int(1)),
            CLT_BAD_DTYPE, "out is bool");
}

TEST(refuses_inputs_that_do_not_broadcast) {
    clt_tensor *out = TENSOR(CLT_INT32, SHAPE(8), 0);
    REFUSED(clt_sub(&out, TENSOR(CLT_INT32, SHAPE(4, 2), 1), TENSOR(CLT_INT32, SHAPE(2, 2), 1),
                    clt_int(0)),
            CLT_BAD_SHAPE, "sub: cannot broadcast [4,2] with [2,2] at dim 0");
}

TEST(refuses_an_out_of_another_rank) {
    const clt_tensor *ones = TENSOR(CLT_INT32, SHAPE(2, 2), 1);
    clt_tensor *out = TENSOR(CLT_INT32, SHAPE(4), 9);
    REFUSED(clt_sub(&out, ones, ones, clt_int(0)), CLT_BAD_SHAPE, "out has shape [4]");
    HOLDS(out, SHAPE(4), 9);
}

static void check_resized(clt_tensor *out) {
    check_sub(out,
              FLOATS(SHAPE(3, 2), 0.44215160608291626, 0.17627692222595215, 0.46265703439712524,
                     0.04357701539993286, 0.838569700717926, 0.06833052635192871),
              FLOATS(SHAPE(3, 2), 0.06382524967193604, 0.18627053499221802, 0.5863531231880188,
                     0.12181782722473145, 0.5662856698036194, 0.930520236492157));
    HOLDS(out, SHAPE(3, 2), 0.3783263564109802, -0.00999361276626587, -0.12369608879089355,
          -0.07824081182479858, 0.27228403091430664, -0.8621897101402283);
}

TEST(fills_a_bounded_out_of_the_right_shape) {
    check_resized(resizable(CLT_RESIZE_BOUNDED, SHAPE(3, 2)));
}

TEST(shrinks_a_bounded_out) {
    check_resized(resizable(CLT_RESIZE_BOUNDED, SHAPE(10, 10)));
}

TEST(grows_an_unbounded_out) {
    check_resized(resizable(CLT_RESIZE_UNBOUNDED, SHAPE(1, 1)));
}

TEST(a_float_scalar_makes_integers_float_and_allows_a_float_alpha) {
    clt_tensor *out = FLOATS(SHAPE(2, 2), 0);
    OK(clt_sub_scalar(&out, TENSOR(CLT_INT32, SHAPE(2, 2), 1, 2, 4, 8), clt_float(0.5),
                      clt_float(1.5)));
    HOLDS(out, SHAPE(2, 2), 0.25, 1.25, 3.25, 7.25);
}

TEST(scales_a_scalar_by_alpha) {
    clt_tensor *out = FLOATS(SHAPE(2, 2), 0);
    OK(clt_sub_scalar(&out, FLOATS(SHAPE(2, 2), 6.3, 2.1, 5.6, 8.2), clt_float(1.9),
                      clt_float(2.8)));
    CLOSE(out, 0.98, -3.22, 0.28, 2.88);
}

TEST(subtracts_a_float_scalar_from_halves) {
    clt_tensor *out = TENSOR(CLT_FLOAT16, SHAPE(2, 2), 0);
    OK(clt_sub_scalar(&out, TENSOR(CLT_FLOAT16, SHAPE(2, 2), 1), clt_float(-1), clt_int(1)));
    HOLDS(out, SHAPE(2, 2), 2);
}

int main(void) {
    const struct CMUnitTest sub[] = {
        ENTRY(takes_every_pair_of_dtypes_into_every_out_that_can_hold_them),
        ENTRY(subtracts_fractions),
        ENTRY(broadcasts_both_operands_across_ranks),
        ENTRY(broadcasts_along_the_outer_dim),
        ENTRY(broadcasts_one_element_of_rank_1),
        ENTRY(broadcasts_one_element_of_full_rank),
        ENTRY(broadcasts_a_0_dim_tensor),
        ENTRY(broadcasts_a_row_whose_outer_dim_is_1_or_missing_from_either_side),
        ENTRY(refuses_a_float_alpha_for_integers),
        ENTRY(refuses_an_alpha_that_the_dtype_cannot_hold),
        ENTRY(refuses_bool_operands),
        ENTRY(refuses_an_integer_out_for_a_float_result),
        ENTRY(refuses_a_bool_out_for_an_integer_result),
        ENTRY(refuses_inputs_that_do_not_broadcast),
        ENTRY(refuses_an_out_of_another_rank),
        ENTRY(fills_a_bounded_out_of_the_right_shape),
        ENTRY(shrinks_a_bounded_out),
        ENTRY(grows_an_unbounded_out),
        ENTRY(a_float_scalar_makes_integers_float_and_allows_a_float_alpha),
        ENTRY(scales_a_scalar_by_alpha),
        ENTRY(subtracts_a_float_scalar_from_halves),
    };
    return RUN_TESTS(EVERYWHERE, sub) > 0;
}
