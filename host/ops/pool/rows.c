/* The op table's rows for the pools, and their typed functions. */
#include "ops/rows.h"
#include "ops/pool/pool.h"

/* clang-format off */
#define PER_DIM     (INT_KIND | LIST_KIND)
#define KERNEL_SIZE PARAM("kernel_size", WINDOW_SIZE, PER_DIM)
#define WINDOWS     KERNEL_SIZE, PARAM("stride", WINDOW_STRIDE, PER_DIM, DEFAULT_NONE), \
                    PARAM("padding", WINDOW_PADDING, PER_DIM, DEFAULT_INT(0))
#define OUTPUT_SIZE PARAM("output_size", OUTPUT_SIZE, PER_DIM | CLT_ACCEPTS_NONE_ITEMS)

#define MAX_ROW(name, rank, dims)                                                         \
    {OP(name, "The largest value in each window of the last " dims, POOL,                 \
        PARAMS(INPUT, WINDOWS, PARAM("dilation", WINDOW_DILATION, PER_DIM, DEFAULT_INT(1)), \
               FLAG("ceil_mode", DEFAULT_FALSE), FLAG("return_indices", DEFAULT_FALSE)),  \
        OUTS(2), .window_rank = rank),                                                    \
     &clt_max_pool_logic}

#define BACKWARD_ROW(name, forward_name, rank)                                            \
    {OP(name, "The gradient of " forward_name "'s input", POOL,                           \
        PARAMS(PARAM("grad_output", GRADIENT, TENSOR_KIND), INPUT, KERNEL_SIZE,           \
               PARAM("stride", WINDOW_STRIDE, PER_DIM), PARAM("padding", WINDOW_PADDING, PER_DIM), \
               PARAM("dilation", WINDOW_DILATION, PER_DIM), PARAM("ceil_mode", OPTION, CLT_ARG_BOOL), \
               PARAM("indices", SAVED_INDICES, TENSOR_KIND)),                             \
        OUTS(1), .window_rank = rank, .forward = forward_name),                           \
     &clt_max_pool_backward_logic}

#define AVERAGE_ROW(name, rank, dims)                                                     \
    {OP(name, "The mean of each window of the last " dims, POOL,                          \
        PARAMS(INPUT, WINDOWS, FLAG("ceil_mode", DEFAULT_FALSE), FLAG("count_include_pad", DEFAULT_TRUE), \
               PARAM("divisor_override", DIVISOR, INT_KIND, DEFAULT_NONE)),               \
        OUTS(1), .window_rank = rank),                                                    \
     &clt_average_pool_logic}

enum {
    MAX_1D, MAX_2D, MAX_3D, BACKWARD_1D, BACKWARD_2D, BACKWARD_3D, AVERAGE_1D, AVERAGE_2D, AVERAGE_3D,
    ADAPTIVE_AVERAGE, ADAPTIVE_MAX
};

static const clt_op_row rows[] = {
    [MAX_1D] = MAX_ROW("max_pool1d", 1, "dim"),
    [MAX_2D] = MAX_ROW("max_pool2d", 2, "two dims"),
    [MAX_3D] = MAX_ROW("max_pool3d", 3, "three dims"),
    [BACKWARD_1D] = BACKWARD_ROW("max_pool1d_with_indices_backward", "max_pool1d", 1),
    [BACKWARD_2D] = BACKWARD_ROW("max_pool2d_with_indices_backward", "max_pool2d", 2),
    [BACKWARD_3D] = BACKWARD_ROW("max_pool3d_with_indices_backward", "max_pool3d", 3),
    [AVERAGE_1D] = AVERAGE_ROW("avg_pool1d", 1, "dim"),
    [AVERAGE_2D] = AVERAGE_ROW("avg_pool2d", 2, "two dims"),
    [AVERAGE_3D] = AVERAGE_ROW("avg_pool3d", 3, "three dims"),
    [ADAPTIVE_AVERAGE] = {
        OP("adaptive_avg_pool2d", "The means of the windows that give this size", POOL,
           PARAMS(INPUT, OUTPUT_SIZE), OUTS(1), .window_rank = 2),
        &clt_adaptive_average_pool_logic},
    [ADAPTIVE_MAX] = {
        OP("adaptive_max_pool2d", "The largest values of the windows that give this size", POOL,
           PARAMS(INPUT, OUTPUT_SIZE, FLAG("return_indices", DEFAULT_FALSE)), OUTS(2), .window_rank = 2),
        &clt_adaptive_max_pool_logic},
};
/* clang-format on */

const clt_op_rows clt_pool_rows = ROWS(rows);

static clt_arg per_dim(const clt_op_row *row, const int64_t *values) {
    return clt_ints_arg((size_t)row->op.window_rank, values);
}

/* In clt_pool_params, all zeros stand for the default. */
static clt_arg per_dim_or(const clt_op_row *row, const int64_t *values, clt_arg usual) {
    bool are_zeros = true;
    for (int i = 0; i < row->op.window_rank; i++)
        are_zeros &= values[i] == 0;
    return are_zeros ? usual : per_dim(row, values);
}

static clt_status refuse_no_params(const clt_op_row *row) {
    return clt_named(row->op.name, clt_fail(CLT_BAD_ARGUMENT, "params is NULL"));
}

#define WINDOW_ARGS(row, params)                                                \
    per_dim(row, (params)->kernel_size),                                        \
        per_dim_or(row, (params)->stride, per_dim(row, (params)->kernel_size)), \
        per_dim(row, (params)->padding)

static clt_status max_pool(const clt_op_row *row, clt_tensor **out, clt_tensor **indices,
                           const clt_tensor *input, const clt_pool_params *params) {
    if (!params)
        return refuse_no_params(row);
    const clt_arg args[] = {clt_tensor_arg(input), WINDOW_ARGS(row, params),
                            per_dim_or(row, params->dilation, clt_int_arg(1)),
                            clt_flag_arg(params->ceil_mode), clt_flag_arg(indices != NULL)};
    return clt_call_row(row, out, indices, args);
}

static clt_status backward(const clt_op_row *row, clt_tensor **out, const clt_tensor *grad_output,
                           const clt_tensor *input, const clt_pool_params *params,
                           const clt_tensor *indices) {
    if (!params)
        return refuse_no_params(row);
    const clt_arg args[] = {
        clt_tensor_arg(grad_output),     clt_tensor_arg(input),
        WINDOW_ARGS(row, params),        per_dim_or(row, params->dilation, clt_int_arg(1)),
        clt_flag_arg(params->ceil_mode), clt_tensor_arg(indices)};
    return clt_call_row(row, out, NULL, args);
}

static clt_status average(const clt_op_row *row, clt_tensor **out, const clt_tensor *input,
                          const clt_pool_params *params) {
    if (!params)
        return refuse_no_params(row);
    const clt_arg divisor = params->divisor_override ? clt_int_arg(params->divisor_override)
                                                     : (clt_arg){CLT_ARG_ABSENT};
    const clt_arg args[] = {clt_tensor_arg(input), WINDOW_ARGS(row, params),
                            clt_flag_arg(params->ceil_mode), clt_flag_arg(!params->exclude_pad),
                            divisor};
    return clt_call_row(row, out, NULL, args);
}

clt_status clt_max_pool1d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                          const clt_pool_params *params) {
    return max_pool(&rows[MAX_1D], out, indices, input, params);
}

clt_status clt_max_pool2d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                          const clt_pool_params *params) {
    return max_pool(&rows[MAX_2D], out, indices, input, params);
}

clt_status clt_max_pool3d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                          const clt_pool_params *params) {
    return max_pool(&rows[MAX_3D], out, indices, input, params);
}

clt_status clt_max_pool1d_with_indices_backward(clt_tensor **out, const clt_tensor *grad_output,
                                                const clt_tensor *input,
                                                const clt_pool_params *params,
                                                const clt_tensor *indices) {
    return backward(&rows[BACKWARD_1D], out, grad_output, input, params, indices);
}

clt_status clt_max_pool2d_with_indices_backward(clt_tensor **out, const clt_tensor *grad_output,
                                                const clt_tensor *input,
                                                const clt_pool_params *params,
                                                const clt_tensor *indices) {
    return backward(&rows[BACKWARD_2D], out, grad_output, input, params, indices);
}

clt_status clt_max_pool3d_with_indices_backward(clt_tensor **out, const clt_tensor *grad_output,
                                                const clt_tensor *input,
                                                const clt_pool_params *params,
                                                const clt_tensor *indices) {
    return backward(&rows[BACKWARD_3D], out, grad_output, input, params, indices);
}

clt_status clt_avg_pool1d(clt_tensor **out, const clt_tensor *input,
                          const clt_pool_params *params) {
    return average(&rows[AVERAGE_1D], out, input, params);
}

clt_status clt_avg_pool2d(clt_tensor **out, const clt_tensor *input,
                          const clt_pool_params *params) {
    return average(&rows[AVERAGE_2D], out, input, params);
}

clt_status clt_avg_pool3d(clt_tensor **out, const clt_tensor *input,
                          const clt_pool_params *params) {
    return average(&rows[AVERAGE_3D], out, input, params);
}

clt_status clt_adaptive_avg_pool2d(clt_tensor **out, const clt_tensor *input, int64_t height,
                                   int64_t width) {
    const clt_arg args[] = {clt_tensor_arg(input), clt_ints_arg(2, (int64_t[]){height, width})};
    return clt_call_row(&rows[ADAPTIVE_AVERAGE], out, NULL, args);
}

clt_status clt_adaptive_max_pool2d(clt_tensor **out, clt_tensor **indices, const clt_tensor *input,
                                   int64_t height, int64_t width) {
    const clt_arg args[] = {clt_tensor_arg(input), clt_ints_arg(2, (int64_t[]){height, width}),
                            clt_flag_arg(indices != NULL)};
    return clt_call_row(&rows[ADAPTIVE_MAX], out, indices, args);
}
