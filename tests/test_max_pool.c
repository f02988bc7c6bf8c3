/* Max-pool, on the values of Aidge's test and on cases worked out from the definition. */
#include "support/harness.h"

TEST(drops_the_last_row_and_column_of_an_odd_plane) {
    const clt_tensor *input = FLOATS(
        SHAPE(2, 2, 5, 5), -0.3848, 0.2166, -0.4373, 0.6142, 0.5277, 0.7995, 0.3638, -1.4589,
        -1.0843, 1.0918, 0.7147, 0.0936, -1.2902, 1.2037, 0.4874, -0.5981, 2.1184, -0.9175, 1.3859,
        0.3305, -1.7700, 0.0563, -0.3914, 0.0538, -0.3955, -3.1409, -0.4554, 0.0524, 2.2291, 0.4859,
        -0.7465, -0.6567, -2.3703, -0.6386, -1.4152, 2.2329, -0.5850, 0.0700, 1.2838, -1.7363,
        0.2139, 0.0624, -1.0689, -0.8221, -0.8038, 0.1886, -0.7840, -0.2313, 0.2651, -1.6244,
        0.4371, 1.6417, 0.9129, 0.6325, 0.5438, -2.3552, -0.8850, -0.0232, -0.5462, -1.2011, 1.7653,
        -1.6668, -1.0814, 0.6182, 1.2071, 0.9541, -0.5133, 0.8664, -0.8892, 1.4585, 1.0220, -0.5107,
        0.1829, -0.2301, -0.4268, 1.0429, 0.6279, -0.2875, 0.7187, -0.1500, 1.6041, 2.9635, 1.4172,
        -0.7517, 0.5441, -0.2276, 0.0857, 0.6776, -0.1389, -0.0614, -0.1547, -0.3435, 0.0650,
        -0.5095, -1.8073, 1.7217, 0.3999, -0.5953, 1.0604, -0.4126);
    clt_tensor **out = slot();
    OK(clt_max_pool2d(out, NULL, input,
                      &(clt_pool_params){.kernel_size = {2, 2}, .stride = {2, 2}}));
    HOLDS(*out, SHAPE(2, 2, 2, 2), 0.7995, 0.6142, 2.1184, 1.3859, -0.4554, 2.2291, 2.2329, 1.2838,
          1.6417, 0.9129, 1.7653, 0.8664, 2.9635, 1.4172, 0.0857, 0.6776);
}

TEST(pools_one_dim_of_every_dtype_but_bool) {
    const clt_pool_params params = {.kernel_size = {3}, .stride = {2}, .padding = {1}};
    for (clt_dtype dtype = CLT_UINT8; dtype < CLT_DTYPE_COUNT; dtype++) {
        clt_tensor **out = slot();
        clt_tensor **indices = slot();
        OK(clt_max_pool1d(out, indices, TENSOR(dtype, SHAPE(1, 5), 0, 0, 7, 9, 9), &params));
        SAME(*out, TENSOR(dtype, SHAPE(1, 3), 0, 9, 9));
        SAME(*indices, TENSOR(CLT_INT64, SHAPE(1, 3), 0, 3, 3));
    }
}

TEST(pools_three_dims_and_numbers_indices_within_a_volume) {
    clt_tensor **out = slot();
    clt_tensor **indices = slot();
    OK(clt_max_pool3d(out, indices, counting(CLT_FLOAT32, SHAPE(2, 2, 3, 4)),
                      &(clt_pool_params){.kernel_size = {2, 2, 2}, .ceil_mode = true}));
    HOLDS(*out, SHAPE(2, 1, 2, 2), 17, 19, 21, 23, 41, 43, 45, 47);
    HOLDS(*indices, SHAPE(2, 1, 2, 2), 17, 19, 21, 23);
}

TEST(a_window_that_misses_the_input_gives_the_lowest_value_and_no_index) {
    const clt_pool_params params = {.kernel_size = {2}, .padding = {1}, .dilation = {2}};
    clt_tensor **out = slot();
    clt_tensor **indices = slot();
    OK(clt_max_pool1d(out, indices, FLOATS(SHAPE(1, 1), 5), &params));
    HOLDS(*out, SHAPE(1, 1), -INFINITY);
    HOLDS(*indices, SHAPE(1, 1), -1);
}

TEST(a_window_far_larger_than_the_input_is_quick) {
    const clt_pool_params params = {.kernel_size = {INT32_MAX, INT32_MAX},
                                    .stride = {1, 1},
                                    .padding = {INT32_MAX / 2, INT32_MAX / 2}};
    clt_tensor **out = slot();
    OK(clt_max_pool2d(out, NULL, counting(CLT_FLOAT32, SHAPE(1, 2, 2)), &params));
    HOLDS(*out, SHAPE(1, 2, 2), 3);
}

TEST(channels_last_input_gives_channels_last_output) {
    clt_tensor **input = slot();
    clt_tensor **out = slot();
    OK(clt_permute(input, counting(CLT_FLOAT32, SHAPE(1, 2, 4, 3)), INTS(0, 3, 1, 2)));
    OK(clt_max_pool2d(out, NULL, *input, &(clt_pool_params){.kernel_size = {1, 2}}));
    HOLDS(*out, SHAPE(1, 3, 2, 2), 3, 9, 15, 21, 4, 10, 16, 22, 5, 11, 17, 23);
    assert_memory_equal(clt_strides(*out) + 1, ((int64_t[]){1, 6, 3}), 3 * sizeof(int64_t));
}

TEST(pools_in_place) {
    clt_tensor *row = FLOATS(SHAPE(1, 5), 9, 1, 2, 1, 0);
    OK(clt_max_pool1d(&row, NULL, row,
                      &(clt_pool_params){.kernel_size = {3}, .stride = {1}, .padding = {1}}));
    HOLDS(row, SHAPE(1, 5), 9, 9, 2, 2, 1);
}

#define POOL(...) clt_max_pool2d(&out, NULL, input, &(clt_pool_params){__VA_ARGS__})

TEST(bad_parameters_are_refused) {
    const clt_tensor *input = counting(CLT_FLOAT32, SHAPE(1, 4, 4));
    clt_tensor *out = FLOATS(SHAPE(1, 2, 2), 7);
    REFUSED(POOL(.kernel_size = {2}), CLT_BAD_ARGUMENT, "max_pool2d: kernel_size is [2,0]");
    REFUSED(POOL({2, 2}, .stride = {2, 0}), CLT_BAD_ARGUMENT, "stride is [2,0]");
    REFUSED(POOL({2, 2}, .dilation = {-1, 1}), CLT_BAD_ARGUMENT, "dilation is [-1,1]");
    REFUSED(POOL({2, 2}, .padding = {2, 0}), CLT_BAD_ARGUMENT, "more than half");
    REFUSED(POOL({2, 2}, .dilation = {INT64_MAX, 1}), CLT_BAD_ARGUMENT, "dilation");
    REFUSED(POOL({5, 2}), CLT_BAD_SHAPE, "too small at dim 1");
    REFUSED(POOL({1, 1}), CLT_BAD_SHAPE, "out has shape [1,2,2]");
    input = FLOATS(SHAPE(4, 4), 0);
    REFUSED(POOL({2, 2}), CLT_BAD_SHAPE, "must have 3 dims, or 4");
    input = FLOATS(SHAPE(0, 4, 4), 0);
    REFUSED(POOL({2, 2}), CLT_BAD_SHAPE, "empty at dim 0");
    input = TENSOR(CLT_BOOL, SHAPE(1, 4, 4), 0);
    REFUSED(POOL({2, 2}), CLT_BAD_DTYPE, "bool");
    input = TENSOR(CLT_INT32, SHAPE(1, 4, 4), 0);
    REFUSED(POOL({2, 2}), CLT_BAD_DTYPE, "out is float32, and must be int32");
    HOLDS(out, SHAPE(1, 2, 2), 7);
}

TEST(a_bad_indices_tensor_leaves_out_as_it_was) {
    const clt_pool_params params = {.kernel_size = {2, 2}};
    clt_tensor *out = resizable(CLT_RESIZE_UNBOUNDED, SHAPE(1, 1, 1));
    clt_tensor *indices = TENSOR(CLT_INT32, SHAPE(1, 2, 2), 0);
    const clt_tensor *input = counting(CLT_FLOAT32, SHAPE(1, 4, 4));
    REFUSED(clt_max_pool2d(&out, &indices, input, &params), CLT_BAD_DTYPE, "indices is int32");
    REFUSED(clt_max_pool2d(&out, &out, input, &params), CLT_BAD_ARGUMENT, "the same tensor");
    HOLDS(out, SHAPE(1, 1, 1), 0);
}

int main(void) {
    const struct CMUnitTest max_pool[] = {
        ENTRY(drops_the_last_row_and_column_of_an_odd_plane),
        ENTRY(pools_one_dim_of_every_dtype_but_bool),
        ENTRY(pools_three_dims_and_numbers_indices_within_a_volume),
        ENTRY(a_window_that_misses_the_input_gives_the_lowest_value_and_no_index),
        ENTRY(a_window_far_larger_than_the_input_is_quick),
        ENTRY(channels_last_input_gives_channels_last_output),
        ENTRY(pools_in_place),
        ENTRY(bad_parameters_are_refused),
        ENTRY(a_bad_indices_tensor_leaves_out_as_it_was),
    };
    return RUN_TESTS(EVERYWHERE | SLOW_ON_MOBILE, max_pool) > 0;
}
