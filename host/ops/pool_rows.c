/* The op table's rows for the pools, and their typed functions. */
#include "ops/pool.h"
#include "ops/rows.h"

#include <string.h>

/* One number stands for every pooled dim. An absent argument leaves values as they are. */
static clt_status spread(int64_t *values, const clt_arg *arg, int pooled, const char *name) {
    const bool is_list = arg->kind == CLT_ARG_INTS;
    if (is_list && arg->ints.count != 1 && arg->ints.count != (size_t)pooled)
        return clt_fail(CLT_BAD_ARGUMENT, "%s has %zu entries, and must have 1 or %d", name,
                        arg->ints.count, pooled);
    for (int i = 0; i < pooled; i++)
        values[i] =
            is_list ? arg->ints.values[i % arg->ints.count] : clt_integer_or(arg, values[i]);
    return CLT_OK;
}

/* From kernel_size on: stride, padding, dilation if there is one, and ceil_mode. */
static clt_status read_windows(clt_pool_params *params, const clt_arg *args, int pooled,
                               bool dilates) {
    *params = (clt_pool_params){.dilation = {1, 1, 1},
                                .ceil_mode = clt_flag_or(&args[3 + dilates], false)};
    CLT_TRY(spread(params->kernel_size, &args[0], pooled, "kernel_size"));
    memcpy(params->stride, params->kernel_size, sizeof params->stride);
    if (args[1].kind != CLT_ARG_INTS || args[1].ints.count > 0)
        CLT_TRY(spread(params->stride, &args[1], pooled, "stride"));
    CLT_TRY(spread(params->padding, &args[2], pooled, "padding"));
    return dilates ? spread(params->dilation, &args[3], pooled, "dilation") : CLT_OK;
}

/* Sets *indices to their slot, or to NULL if they are not wanted. */
static clt_status find_indices(clt_tensor ***indices, clt_tensor_list *results,
                               const clt_arg *wanted) {
    const bool gives_indices = clt_flag_or(wanted, false);
    *indices = gives_indices ? &results->items[1] : NULL;
    results->count = gives_indices ? 2 : 1;
    if (!gives_indices && results->items[1])
        return clt_fail(CLT_BAD_ARGUMENT, "an out for the indices needs return_indices");
    return CLT_OK;
}

static clt_status call_max(clt_tensor_list *results, const clt_arg *args, int pooled) {
    clt_pool_params params;
    clt_pooling call;
    clt_tensor **indices = NULL;
    CLT_TRY(read_windows(&params, args + 1, pooled, true));
    CLT_TRY(find_indices(&indices, results, &args[6]));
    CLT_TRY(clt_find_pooling(&call, &args[0].tensor->view, pooled, &params));
    return clt_max_pool(results->items, indices, &call);
}

int clt_read_max_pool_args(clt_pool_params *params, const clt_op *op, const clt_arg *args) {
    const clt_op_row *row = (const clt_op_row *)op;
    return row->call == call_max && read_windows(params, args + 1, row->which, true) == CLT_OK
               ? row->which
               : 0;
}

static clt_status call_backward(clt_tensor_list *results, const clt_arg *args, int pooled) {
    clt_pool_params params;
    clt_pooling call;
    CLT_TRY(read_windows(&params, args + 2, pooled, true));
    CLT_TRY(clt_find_pooling(&call, &args[1].tensor->view, pooled, &params));
    return clt_unpool(results->items, &call, &args[0].tensor->view, &args[7].tensor->view);
}

static clt_status call_average(clt_tensor_list *results, const clt_arg *args, int pooled) {
    clt_pool_params params;
    clt_pooling call;
    CLT_TRY(read_windows(&params, args + 1, pooled, false));
    params.exclude_pad = !clt_flag_or(&args[5], true);
    params.divisor_override = clt_integer_or(&args[6], 0);
    if (args[6].kind && params.divisor_override == 0)
        return clt_fail(CLT_BAD_ARGUMENT, "divisor_override must not be 0");
    CLT_TRY(clt_find_pooling(&call, &args[0].tensor->view, pooled, &params));
    return clt_average_pool(results->items, &call, &params);
}

static clt_status call_adaptive(clt_tensor_list *results, const clt_arg *args, int is_max) {
    int64_t sizes[2] = {0};
    clt_pooling call;
    clt_tensor **indices = NULL;
    CLT_TRY(spread(sizes, &args[1], 2, "output_size"));
    CLT_TRY(clt_find_adaptive_pooling(&call, &args[0].tensor->view, sizes));
    if (!is_max)
        return clt_average_pool(results->items, &call, NULL);
    CLT_TRY(find_indices(&indices, results, &args[2]));
    return clt_adaptive_max_pool(results->items, indices, &call);
}

/* clang-format off */
#define FLAG(name, text) OPTIONAL(name, CLT_ARG_BOOL, text)
#define WINDOWS REQUIRED("kernel_size", INT_OR_INTS), OPTIONAL("stride", INT_OR_INTS, "None"),     \
                OPTIONAL("padding", INT_OR_INTS, "0")
#define OUTPUT_SIZE REQUIRED("output_size", INT_OR_INTS | CLT_ACCEPTS_NONE_ITEMS)

#define MAX_ROW(rank, dims)                                                                        \
    ROW("max_pool" #rank "d", "The largest value in each window of the last " dims, POOL, 2, true, \
        call_max, rank, INPUT, WINDOWS, OPTIONAL("dilation", INT_OR_INTS, "1"),                    \
        FLAG("ceil_mode", "False"), FLAG("return_indices", "False"))

#define BACKWARD_ROW(rank)                                                                         \
    ROW("max_pool" #rank "d_with_indices_backward", "The gradient of max_pool" #rank "d's input",  \
        POOL, 1, true, call_backward, rank, TENSOR("grad_output"), INPUT,                          \
        REQUIRED("kernel_size", INT_OR_INTS), REQUIRED("stride", INT_OR_INTS),                     \
        REQUIRED("padding", INT_OR_INTS), REQUIRED("dilation", INT_OR_INTS),                       \
        REQUIRED("ceil_mode", CLT_ARG_BOOL), TENSOR("indices"))

#define AVERAGE_ROW(rank, dims)                                                                    \
    ROW("avg_pool" #rank "d", "The mean of each window of the last " dims, POOL, 1, true,          \
        call_average, rank, INPUT, WINDOWS, FLAG("ceil_mode", "False"),                            \
        FLAG("count_include_pad", "True"), OPTIONAL("divisor_override", INT, "None"))

enum { MAX = 0, BACKWARD = 3, AVERAGE = 6, ADAPTIVE_AVERAGE = 9, ADAPTIVE_MAX };

static const clt_op_row rows[] = {
    [MAX] = MAX_ROW(1, "dim"), MAX_ROW(2, "two dims"), MAX_ROW(3, "three dims"),
    [BACKWARD] = BACKWARD_ROW(1), BACKWARD_ROW(2), BACKWARD_ROW(3),
    [AVERAGE] = AVERAGE_ROW(1, "dim"), AVERAGE_ROW(2, "two dims"), AVERAGE_ROW(3, "three dims"),
    [ADAPTIVE_AVERAGE] = ROW("adaptive_avg_pool2d", "The means of the windows that give this size",
        POOL, 1, true, call_adaptive, false, INPUT, OUTPUT_SIZE),
    [ADAPTIVE_MAX] = ROW("adaptive_max_pool2d", "The largest values of the windows that give this size",
        POOL, 2, true, call_adaptive, true, INPUT, OUTPUT_SIZE, FLAG("return_indices", "False")),
};
/* clang-format on */

const clt_op_rows clt_pool_rows = ROWS(rows);

static clt_arg list_or(const int64_t *values, int pooled, clt_arg if_zeros) {
    bool zeros = true;
    for (int i = 0; i < pooled; i++)
        zeros &= values[i] == 0;
    return zeros ? if_zeros : clt_ints_arg((size_t)pooled, values);
}

/* The reverse of read_windows. */
static clt_status write_windows(clt_arg *args, const clt_op_row *row, const clt_pool_params *params,
                                bool dilates) {
    if (!params)
        return clt_named(row->op.name, clt_fail(CLT_BAD_ARGUMENT, "params is NULL"));
    args[0] = clt_ints_arg((size_t)row->which, params->kernel_size);
    args[1] = list_or(params->stride, row->which, args[0]);
    args[2] = clt_ints_arg((size_t)row->which, params->padding);
    args[3] = list_or(params->dilation, row->which, clt_int_arg(1));
    args[3 + dilates] = clt_flag_arg(params->ceil_mode);
    return CLT_OK;
}

static clt_status max_pool(const clt_op_row *row, clt_tensor **out, clt_tensor **indices,
                           const clt_tensor *input, const clt_pool_params *params) {
    clt_arg args[CLT_MAX_PARAMS] = {clt_tensor_arg(input), [6] = clt_flag_arg(indices != NULL)};
    CLT_TRY(write_windows(args + 1, row, params, true));
    return clt_call_row(row, out, indices, args);
}

static clt_status backward(const clt_op_row *row, clt_tensor **out, const clt_tensor *grad_output,
                           const clt_tensor *input, const clt_pool_params *params,
                           const clt_tensor *indices) {
    clt_arg args[CLT_MAX_PARAMS] = {clt_tensor_arg(grad_output),
                                    clt_tensor_arg(input), [7] = clt_tensor_arg(indices)};
    CLT_TRY(write_windows(args + 2, row, params, true));
    return clt_call_row(row, out, NULL, args);
}

static clt_status average(const clt_op_row *row, clt_tensor **out, const clt_tensor *input,
                          const clt_pool_params *params) {
    clt_arg args[CLT_MAX_PARAMS] = {clt_tensor_arg(input)};
    CLT_TRY(write_windows(args + 1, row, params, false));
    args[5] = clt_flag_arg(!params->exclude_pad);
    args[6] = params->divisor_override ? clt_int_arg(params->divisor_override) : args[6];
    return clt_call_row(row, out, NULL, args);
}

/* clt_max_pool1d, clt_max_pool1d_with_indices_backward and clt_avg_pool1d, and so for 2 and 3. */
#define FUNCTIONS(rank)                                                                        \
    clt_status clt_max_pool##rank##d(clt_tensor **out, clt_tensor **indices,                   \
                                     const clt_tensor *input, const clt_pool_params *params) { \
        return max_pool(&rows[MAX + rank - 1], out, indices, input, params);                   \
    }                                                                                          \
    clt_status clt_max_pool##rank##d_with_indices_backward(                                    \
        clt_tensor **out, const clt_tensor *grad_output, const clt_tensor *input,              \
        const clt_pool_params *params, const clt_tensor *indices) {                            \
        return backward(&rows[BACKWARD + rank - 1], out, grad_output, input, params, indices); \
    }                                                                                          \
    clt_status clt_avg_pool##rank##d(clt_tensor **out, const clt_tensor *input,                \
                                     const clt_pool_params *params) {                          \
        return average(&rows[AVERAGE + rank - 1], out, input, params);                         \
    }
FUNCTIONS(1)
FUNCTIONS(2)
FUNCTIONS(3)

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
