/* Each op's typed function, on inputs that tell it from its neighbours and its arguments from each
 * other. The expected values are PyTorch's. These functions are the same code for every device, so
 * the host is enough. */
#include "support/harness.h"

#define ROW(dtype, ...) TENSOR(dtype, SHAPE(COUNT(((double[]){__VA_ARGS__}))), __VA_ARGS__)
#define REALS(...) ROW(CLT_FLOAT32, __VA_ARGS__)
#define WHOLE(...) ROW(CLT_INT32, __VA_ARGS__)
#define LONGS(...) ROW(CLT_INT64, __VA_ARGS__)
#define TRUTHS(...) ROW(CLT_BOOL, __VA_ARGS__)

TEST(arithmetic) {
    const clt_tensor *a = REALS(7, -7, 3, -2);
    const clt_tensor *b = REALS(2, 4, -1, -2);
    SAME(MADE_BY(clt_add, a, b, clt_int(3)), REALS(13, 5, 0, -8));
    SAME(MADE_BY(clt_add_scalar, a, clt_int(2), clt_int(3)), REALS(13, -1, 9, 4));
    SAME(MADE_BY(clt_sub, a, b, clt_int(3)), REALS(1, -19, 6, 4));
    SAME(MADE_BY(clt_sub_scalar, a, clt_int(2), clt_int(3)), REALS(1, -13, -3, -8));
    SAME(MADE_BY(clt_rsub, a, b, clt_int(3)), REALS(-19, 25, -10, 4));
    SAME(MADE_BY(clt_rsub_scalar, a, clt_int(2), clt_int(3)), REALS(-19, 23, -7, 8));
    SAME(MADE_BY(clt_mul, a, b), REALS(14, -28, -3, 4));
    SAME(MADE_BY(clt_mul_scalar, a, clt_int(-4)), REALS(-28, 28, -12, 8));
    SAME(MADE_BY(clt_pow, b, REALS(3, 2, 5, -1)), REALS(8, 16, -1, -0.5));
    SAME(MADE_BY(clt_pow_scalar, a, clt_int(3)), REALS(343, -343, 27, -8));
    SAME(MADE_BY(clt_floor_divide, a, b), REALS(3, -2, -3, 1));
    SAME(MADE_BY(clt_floor_divide_scalar, a, clt_int(-4)), REALS(-2, 1, -1, 0));
    SAME(MADE_BY(clt_remainder, a, b), REALS(1, 1, 0, -0.0));
    SAME(MADE_BY(clt_remainder_scalar, a, clt_int(-4)), REALS(-1, -3, -1, -2));
    SAME(MADE_BY(clt_fmod, a, b), REALS(1, -3, 0, -0.0));
    SAME(MADE_BY(clt_fmod_scalar, a, clt_int(-4)), REALS(3, -3, 3, -2));
    SAME(MADE_BY(clt_minimum, a, b), REALS(2, -7, -1, -2));
    SAME(MADE_BY(clt_maximum, a, b), REALS(7, 4, 3, -2));
    SAME(MADE_BY(clt_div, a, b, NULL), REALS(3.5, -1.75, -3, 1));
    SAME(MADE_BY(clt_div_scalar, a, clt_int(-4), NULL), REALS(-1.75, 1.75, -0.75, 0.5));
    SAME(MADE_BY(clt_div, a, b, "trunc"), REALS(3, -1, -3, 1));
    SAME(MADE_BY(clt_div_scalar, a, clt_int(-4), "trunc"), REALS(-1, 1, -0.0, 0));
    SAME(MADE_BY(clt_div, a, b, "floor"), REALS(3, -2, -3, 1));
    SAME(MADE_BY(clt_div_scalar, a, clt_int(-4), "floor"), REALS(-2, 1, -1, 0));
}

TEST(comparisons) {
    const clt_tensor *a = REALS(1, 2, 3, NAN);
    const clt_tensor *b = REALS(3, 2, 1, 0);
    SAME(MADE_BY(clt_eq, a, b), TRUTHS(0, 1, 0, 0));
    SAME(MADE_BY(clt_eq_scalar, a, clt_int(2)), TRUTHS(0, 1, 0, 0));
    SAME(MADE_BY(clt_ne, a, b), TRUTHS(1, 0, 1, 1));
    SAME(MADE_BY(clt_ne_scalar, a, clt_int(2)), TRUTHS(1, 0, 1, 1));
    SAME(MADE_BY(clt_lt, a, b), TRUTHS(1, 0, 0, 0));
    SAME(MADE_BY(clt_lt_scalar, a, clt_int(2)), TRUTHS(1, 0, 0, 0));
    SAME(MADE_BY(clt_le, a, b), TRUTHS(1, 1, 0, 0));
    SAME(MADE_BY(clt_le_scalar, a, clt_int(2)), TRUTHS(1, 1, 0, 0));
    SAME(MADE_BY(clt_gt, a, b), TRUTHS(0, 0, 1, 0));
    SAME(MADE_BY(clt_gt_scalar, a, clt_int(2)), TRUTHS(0, 0, 1, 0));
    SAME(MADE_BY(clt_ge, a, b), TRUTHS(0, 1, 1, 0));
    SAME(MADE_BY(clt_ge_scalar, a, clt_int(2)), TRUTHS(0, 1, 1, 0));
}

TEST(logic) {
    const clt_tensor *a = WHOLE(0, 0, 2, 4);
    const clt_tensor *b = WHOLE(0, 3, 0, 1);
    const clt_tensor *special = REALS(1, NAN, INFINITY, -INFINITY);
    SAME(MADE_BY(clt_logical_and, a, b), TRUTHS(0, 0, 0, 1));
    SAME(MADE_BY(clt_logical_or, a, b), TRUTHS(0, 1, 1, 1));
    SAME(MADE_BY(clt_logical_xor, a, b), TRUTHS(0, 1, 1, 0));
    SAME(MADE_BY(clt_logical_not, a), TRUTHS(1, 1, 0, 0));
    SAME(MADE_BY(clt_isnan, special), TRUTHS(0, 1, 0, 0));
    SAME(MADE_BY(clt_isinf, special), TRUTHS(0, 0, 1, 1));
    SAME(MADE_BY(clt_isfinite, special), TRUTHS(1, 0, 0, 0));
}

TEST(bits) {
    const clt_tensor *a = WHOLE(12, -7, 5);
    const clt_tensor *b = WHOLE(2, 1, 4);
    SAME(MADE_BY(clt_bitwise_and, a, b), WHOLE(0, 1, 4));
    SAME(MADE_BY(clt_bitwise_and_scalar, a, clt_int(3)), WHOLE(0, 1, 1));
    SAME(MADE_BY(clt_bitwise_or, a, b), WHOLE(14, -7, 5));
    SAME(MADE_BY(clt_bitwise_or_scalar, a, clt_int(3)), WHOLE(15, -5, 7));
    SAME(MADE_BY(clt_bitwise_xor, a, b), WHOLE(14, -8, 1));
    SAME(MADE_BY(clt_bitwise_xor_scalar, a, clt_int(3)), WHOLE(15, -6, 6));
    SAME(MADE_BY(clt_bitwise_left_shift, a, b), WHOLE(48, -14, 80));
    SAME(MADE_BY(clt_bitwise_left_shift_scalar, a, clt_int(3)), WHOLE(96, -56, 40));
    SAME(MADE_BY(clt_bitwise_right_shift, a, b), WHOLE(3, -4, 0));
    SAME(MADE_BY(clt_bitwise_right_shift_scalar, a, clt_int(3)), WHOLE(1, -1, 0));
    SAME(MADE_BY(clt_bitwise_not, a), WHOLE(-13, 6, -6));
}

TEST(choices) {
    const clt_tensor *a = REALS(-5, 1, 9);
    const clt_tensor *b = REALS(2, 3, 4);
    const clt_tensor *mask = TRUTHS(1, 0, 1);
    SAME(MADE_BY(clt_clamp, a, clt_int(-1), clt_int(4)), REALS(-1, 1, 4));
    SAME(MADE_BY(clt_clamp, a, clt_none(), clt_int(4)), REALS(-5, 1, 4));
    SAME(MADE_BY(clt_clamp_tensor, a, b, REALS(6, 7, 8)), REALS(2, 3, 8));
    SAME(MADE_BY(clt_clamp_tensor, a, b, NULL), REALS(2, 3, 9));
    SAME(MADE_BY(clt_where, mask, a, b), REALS(-5, 3, 9));
    SAME(MADE_BY(clt_where_scalar, mask, a, clt_int(7)), REALS(-5, 7, 9));
    SAME(MADE_BY(clt_masked_fill, a, mask, clt_int(7)), REALS(7, 1, 7));
}

TEST(signs_and_rounding) {
    const clt_tensor *a = REALS(-2.5, -1.75, 0.25, 1.5, 2.75);
    SAME(MADE_BY(clt_neg, a), REALS(2.5, 1.75, -0.25, -1.5, -2.75));
    SAME(MADE_BY(clt_abs, a), REALS(2.5, 1.75, 0.25, 1.5, 2.75));
    SAME(MADE_BY(clt_sign, a), REALS(-1, -1, 1, 1, 1));
    SAME(MADE_BY(clt_relu, a), REALS(0, 0, 0.25, 1.5, 2.75));
    SAME(MADE_BY(clt_floor, a), REALS(-3, -2, 0, 1, 2));
    SAME(MADE_BY(clt_ceil, a), REALS(-2, -1, 1, 2, 3));
    SAME(MADE_BY(clt_trunc, a), REALS(-2, -1, 0, 1, 2));
    SAME(MADE_BY(clt_round, a, 0), REALS(-2, -2, 0, 2, 3));
    SAME(MADE_BY(clt_round, REALS(14, 26), -1), REALS(10, 30));
}

TEST(smooth_functions) {
    const clt_tensor *a = REALS(0.25, 1.25);
    const clt_tensor *b = REALS(-1.5, 0.75);
    CLOSE(MADE_BY(clt_reciprocal, a), 4, 0.8);
    CLOSE(MADE_BY(clt_sqrt, a), 0.5, 1.118034);
    CLOSE(MADE_BY(clt_rsqrt, a), 2, 0.8944272);
    CLOSE(MADE_BY(clt_log, a), -1.386294, 0.2231436);
    CLOSE(MADE_BY(clt_exp, b), 0.2231302, 2.117);
    CLOSE(MADE_BY(clt_sin, b), -0.997495, 0.6816388);
    CLOSE(MADE_BY(clt_cos, b), 0.0707372, 0.7316889);
    CLOSE(MADE_BY(clt_tanh, b), -0.9051483, 0.635149);
    CLOSE(MADE_BY(clt_erf, b), -0.9661051, 0.7111556);
    CLOSE(MADE_BY(clt_sigmoid, b), 0.1824255, 0.6791787);
    CLOSE(MADE_BY(clt_silu, b), -0.2736383, 0.509384);
    CLOSE(MADE_BY(clt_leaky_relu, b, clt_none()), -0.015, 0.75);
    CLOSE(MADE_BY(clt_leaky_relu, b, clt_float(0.5)), -0.75, 0.75);
    CLOSE(MADE_BY(clt_gelu, b, NULL), -0.1002108, 0.5800295);
    CLOSE(MADE_BY(clt_gelu, b, "tanh"), -0.1004284, 0.5799606);
}

TEST(reductions) {
    const clt_tensor *a = FLOATS(SHAPE(2, 3), 3, 0, 9, 5, 8, 2);
    const clt_dims rows = {1, {1}}, kept_columns = {1, {0}, .keepdim = true};
    clt_tensor **indices = NULL;
    SAME(MADE_BY(clt_sum, a, rows), REALS(12, 15));
    SAME(MADE_BY(clt_sum, a, kept_columns), FLOATS(SHAPE(1, 3), 8, 8, 11));
    SAME(MADE_BY(clt_mean, a, rows), REALS(4, 5));
    SAME(MADE_BY(clt_mean, a, kept_columns), FLOATS(SHAPE(1, 3), 4, 4, 5.5));
    SAME(MADE_BY(clt_amax, a, rows), REALS(9, 8));
    SAME(MADE_BY(clt_amax, a, kept_columns), FLOATS(SHAPE(1, 3), 5, 8, 9));
    SAME(MADE_BY(clt_amin, a, rows), REALS(0, 2));
    SAME(MADE_BY(clt_amin, a, kept_columns), FLOATS(SHAPE(1, 3), 3, 0, 2));
    SAME(MADE_BY(clt_any, a, rows), TRUTHS(1, 1));
    SAME(MADE_BY(clt_any, a, kept_columns), TENSOR(CLT_BOOL, SHAPE(1, 3), 1, 1, 1));
    SAME(MADE_BY(clt_all, a, rows), TRUTHS(0, 1));
    SAME(MADE_BY(clt_all, a, kept_columns), TENSOR(CLT_BOOL, SHAPE(1, 3), 1, 0, 1));
    SAME(MADE_BY(clt_argmax, a, rows), LONGS(2, 1));
    SAME(MADE_BY(clt_argmax, a, kept_columns), TENSOR(CLT_INT64, SHAPE(1, 3), 1, 1, 0));
    SAME(MADE_BY(clt_argmin, a, rows), LONGS(1, 2));
    SAME(MADE_BY(clt_argmin, a, kept_columns), TENSOR(CLT_INT64, SHAPE(1, 3), 0, 0, 1));
    indices = slot();
    SAME(MADE_BY(clt_max, indices, a, 1, false), REALS(9, 8));
    SAME(*indices, LONGS(2, 1));
    indices = slot();
    SAME(MADE_BY(clt_min, indices, a, 0, true), FLOATS(SHAPE(1, 3), 3, 0, 2));
    SAME(*indices, TENSOR(CLT_INT64, SHAPE(1, 3), 0, 0, 1));
    indices = slot();
    SAME(MADE_BY(clt_topk, indices, a, 2, 1, true), FLOATS(SHAPE(2, 2), 9, 3, 8, 5));
    SAME(*indices, TENSOR(CLT_INT64, SHAPE(2, 2), 2, 0, 1, 0));
    indices = slot();
    SAME(MADE_BY(clt_topk, indices, a, 1, 0, false), FLOATS(SHAPE(1, 3), 3, 0, 2));
    SAME(*indices, TENSOR(CLT_INT64, SHAPE(1, 3), 0, 0, 1));
    CLOSE(MADE_BY(clt_softmax, a, 0), 0.1192029, 0.0003353501, 0.9990889, 0.8807971, 0.9996646,
          0.0009110512);
}

TEST(movement) {
    const clt_tensor *a = FLOATS(SHAPE(2, 2), 1, 0, 3, 4);
    const clt_tensor *b = FLOATS(SHAPE(2, 2), 5, 6, 7, 8);
    const clt_tensor *both[] = {a, b};
    SAME(MADE_BY(clt_cat, 2, both, 1), FLOATS(SHAPE(2, 4), 1, 0, 5, 6, 3, 4, 7, 8));
    SAME(MADE_BY(clt_stack, 2, both, 2), FLOATS(SHAPE(2, 2, 2), 1, 5, 0, 6, 3, 7, 4, 8));
    SAME(MADE_BY(clt_pad, a, INTS(1, 0, 0, -1), clt_int(9)), FLOATS(SHAPE(1, 3), 9, 1, 0));
    SAME(MADE_BY(clt_gather, b, 1, TENSOR(CLT_INT64, SHAPE(2, 1), 1, 0)),
         FLOATS(SHAPE(2, 1), 6, 7));
    SAME(MADE_BY(clt_index_select, b, 1, LONGS(1, 1, 0)), FLOATS(SHAPE(2, 3), 6, 6, 5, 8, 8, 7));
    SAME(MADE_BY(clt_nonzero, a), TENSOR(CLT_INT64, SHAPE(3, 2), 0, 0, 1, 0, 1, 1));
}

TEST(pools_of_1_dim) {
    const clt_tensor *a = FLOATS(SHAPE(1, 7), 0, 6, 1, 3, 5, 2, 4);
    clt_pool_params params = {.kernel_size = {3}, .stride = {2}, .padding = {1}, .ceil_mode = true};
    CLOSE(MADE_BY(clt_avg_pool1d, a, &params), 2, 3.333333, 3.333333, 2);
    params.exclude_pad = true;
    CLOSE(MADE_BY(clt_avg_pool1d, a, &params), 3, 3.333333, 3.333333, 3);

    params = (clt_pool_params){.kernel_size = {3}, .stride = {2}, .padding = {1}, .dilation = {2}};
    clt_tensor **indices = slot();
    SAME(MADE_BY(clt_max_pool1d, indices, a, &params), FLOATS(SHAPE(1, 3), 6, 6, 3));
    SAME(*indices, TENSOR(CLT_INT64, SHAPE(1, 3), 1, 1, 3));
    const clt_tensor *gradient = FLOATS(SHAPE(1, 3), 1, 2, 3);
    SAME(MADE_BY(clt_max_pool1d_with_indices_backward, gradient, a, &params, *indices),
         FLOATS(SHAPE(1, 7), 0, 3, 0, 3, 0, 0, 0));
}

TEST(pools_of_2_dims) {
    const clt_tensor *a = FLOATS(SHAPE(1, 3, 4), 11, 2, 0, 3, 4, 1, 10, 6, 9, 8, 7, 5);
    clt_pool_params params = {
        .kernel_size = {2, 3}, .stride = {1, 2}, .padding = {0, 1}, .ceil_mode = true};
    CLOSE(MADE_BY(clt_avg_pool2d, a, &params), 3, 3.666667, 2.25, 3.666667, 6.166667, 2.75);
    params.exclude_pad = true;
    CLOSE(MADE_BY(clt_avg_pool2d, a, &params), 4.5, 3.666667, 4.5, 5.5, 6.166667, 5.5);
    params.divisor_override = 8;
    SAME(MADE_BY(clt_avg_pool2d, a, &params),
         FLOATS(SHAPE(1, 2, 3), 2.25, 2.75, 1.125, 2.75, 4.625, 1.375));

    params = (clt_pool_params){
        .kernel_size = {2, 3}, .stride = {1, 2}, .padding = {0, 1}, .dilation = {2, 1}};
    clt_tensor **indices = slot();
    SAME(MADE_BY(clt_max_pool2d, indices, a, &params), FLOATS(SHAPE(1, 1, 2), 11, 8));
    SAME(*indices, TENSOR(CLT_INT64, SHAPE(1, 1, 2), 0, 9));
    const clt_tensor *gradient = FLOATS(SHAPE(1, 1, 2), 1, 2);
    SAME(MADE_BY(clt_max_pool2d_with_indices_backward, gradient, a, &params, *indices),
         FLOATS(SHAPE(1, 3, 4), 1, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0));
}

TEST(pools_of_3_dims) {
    const clt_tensor *a =
        FLOATS(SHAPE(1, 2, 3, 3), 15, 1, 6, 3, 13, 10, 5, 8, 14, 16, 7, 2, 9, 12, 11, 0, 17, 4);
    clt_pool_params params = {
        .kernel_size = {2, 1, 2}, .stride = {1, 2, 2}, .padding = {0, 0, 1}, .ceil_mode = true};
    CLOSE(MADE_BY(clt_avg_pool3d, a, &params), 7.75, 4, 1.25, 10.75);
    params.exclude_pad = true;
    CLOSE(MADE_BY(clt_avg_pool3d, a, &params), 15.5, 4, 2.5, 10.75);
    params.divisor_override = 8;
    SAME(MADE_BY(clt_avg_pool3d, a, &params), FLOATS(SHAPE(1, 1, 2, 2), 3.875, 2, 0.625, 5.375));

    params = (clt_pool_params){
        .kernel_size = {2, 1, 2}, .stride = {1, 2, 2}, .padding = {0, 0, 1}, .dilation = {1, 1, 2}};
    clt_tensor **indices = slot();
    SAME(MADE_BY(clt_max_pool3d, indices, a, &params), FLOATS(SHAPE(1, 1, 2, 2), 7, 7, 17, 17));
    SAME(*indices, TENSOR(CLT_INT64, SHAPE(1, 1, 2, 2), 10, 10, 16, 16));
    const clt_tensor *gradient = FLOATS(SHAPE(1, 1, 2, 2), 1, 2, 3, 4);
    SAME(MADE_BY(clt_max_pool3d_with_indices_backward, gradient, a, &params, *indices),
         FLOATS(SHAPE(1, 2, 3, 3), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 7, 0));
}

TEST(adaptive_pools) {
    const clt_tensor *a = FLOATS(SHAPE(1, 2, 3), 1, 8, 3, 6, 5, 2);
    SAME(MADE_BY(clt_adaptive_avg_pool2d, a, 1, 2), FLOATS(SHAPE(1, 1, 2), 5, 4.5));
    SAME(MADE_BY(clt_adaptive_avg_pool2d, a, 1, CLT_KEEP_SIZE),
         FLOATS(SHAPE(1, 1, 3), 3.5, 6.5, 2.5));
    clt_tensor **indices = slot();
    SAME(MADE_BY(clt_adaptive_max_pool2d, indices, a, 2, 1), FLOATS(SHAPE(1, 2, 1), 8, 6));
    SAME(*indices, TENSOR(CLT_INT64, SHAPE(1, 2, 1), 1, 3));
}

TEST(views) {
    const clt_tensor *a = counting(CLT_FLOAT32, SHAPE(1, 2, 1, 3));
    SAME(MADE_BY(clt_transpose, a, 1, 3), FLOATS(SHAPE(1, 3, 1, 2), 0, 3, 1, 4, 2, 5));
    SAME(MADE_BY(clt_squeeze, a, 0, NULL), FLOATS(SHAPE(2, 3), 0, 1, 2, 3, 4, 5));
    SAME(MADE_BY(clt_squeeze, a, INTS(1, 2)), FLOATS(SHAPE(1, 2, 3), 0, 1, 2, 3, 4, 5));
    SAME(MADE_BY(clt_unsqueeze, a, -1), FLOATS(SHAPE(1, 2, 1, 3, 1), 0, 1, 2, 3, 4, 5));
    SAME(MADE_BY(clt_flatten, a, 1, 2), FLOATS(SHAPE(1, 2, 3), 0, 1, 2, 3, 4, 5));
    SAME(MADE_BY(clt_narrow, a, 3, 1, 2), FLOATS(SHAPE(1, 2, 1, 2), 1, 2, 4, 5));
    SAME(MADE_BY(clt_select, a, 3, 1), FLOATS(SHAPE(1, 2, 1), 1, 4));
    SAME(MADE_BY(clt_slice, a, 3, 0, 4, 2), FLOATS(SHAPE(1, 2, 1, 2), 0, 2, 3, 5));
    clt_tensor_list *columns = list();
    OK(clt_unbind(columns, a, 3));
    assert_int_equal(columns->count, 3);
    SAME(columns->items[2], FLOATS(SHAPE(1, 2, 1), 2, 5));
}

int main(void) {
    const struct CMUnitTest typed_functions[] = {
        ENTRY(arithmetic),
        ENTRY(comparisons),
        ENTRY(logic),
        ENTRY(bits),
        ENTRY(choices),
        ENTRY(signs_and_rounding),
        ENTRY(smooth_functions),
        ENTRY(reductions),
        ENTRY(movement),
        ENTRY(pools_of_1_dim),
        ENTRY(pools_of_2_dims),
        ENTRY(pools_of_3_dims),
        ENTRY(adaptive_pools),
        ENTRY(views),
    };
    return RUN_TESTS(ON_HOST, typed_functions) > 0;
}
