/* The op table's rows for the norms, and their typed functions. */
#include "ops/rows.h"
#include "ops/norm/norm.h"

/* clang-format off */
#define DTYPE                  PARAM("dtype", OPTION, CLT_ARG_DTYPE, DEFAULT_NONE)
#define NORMALIZED_SHAPE       PARAM("normalized_shape", LAST_SIZES, INT_KIND | LIST_KIND)
#define WEIGHTS(name)          PARAM(name, WEIGHTS, TENSOR_KIND, DEFAULT_NONE)
#define PER_CHANNEL(name)      PARAM(name, PER_CHANNEL, TENSOR_KIND, DEFAULT_NONE)
#define CHANNEL_WEIGHTS        PER_CHANNEL("weight"), PER_CHANNEL("bias")
#define RUNNING_STATISTICS     PER_CHANNEL("running_mean"), PER_CHANNEL("running_var")
#define MOMENTUM               PARAM("momentum", EPSILON, NUMBER_KIND, DEFAULT_FLOAT(0.1))
#define EPS                    PARAM("eps", EPSILON, NUMBER_KIND, DEFAULT_FLOAT(1e-05))
#define ROW(name, family, logic, summary, ...)                                           \
    [CLT_OP_##name] = {OP(#name, summary, family, PARAMS(INPUT, __VA_ARGS__), OUTS(1)), \
                       &clt_##logic##_logic, CLT_OP_##name}

static const clt_op_row rows[] = {
    ROW(softmax, REDUCTION, softmax, "exp(input), scaled to add up to 1 along a dim", DIM, DTYPE),
    ROW(log_softmax, REDUCTION, softmax, "The logarithm of softmax, with no underflow", DIM, DTYPE),
    ROW(layer_norm, NORM, layer_norm,
        "The last dims brought to mean 0 and variance 1, times weight, plus bias",
        NORMALIZED_SHAPE, WEIGHTS("weight"), WEIGHTS("bias"), EPS),
    ROW(rms_norm, NORM, layer_norm, "The last dims over their root mean square, times weight",
        NORMALIZED_SHAPE, WEIGHTS("weight"), PARAM("eps", EPSILON, NUMBER_KIND, DEFAULT_NONE)),
    ROW(group_norm, NORM, channel_norm,
        "Groups of channels brought to mean 0 and variance 1, times weight, plus bias",
        PARAM("num_groups", GROUP_COUNT, INT_KIND), CHANNEL_WEIGHTS, EPS),
    ROW(instance_norm, NORM, channel_norm,
        "Each channel brought to mean 0 and variance 1, times weight, plus bias",
        RUNNING_STATISTICS, CHANNEL_WEIGHTS, FLAG("use_input_stats", DEFAULT_TRUE), MOMENTUM, EPS),
    ROW(batch_norm, NORM, channel_norm,
        "Each channel standardised by its running statistics, times weight, plus bias",
        RUNNING_STATISTICS, CHANNEL_WEIGHTS, FLAG("training", DEFAULT_FALSE), MOMENTUM, EPS),
};
/* clang-format on */

const clt_op_rows clt_norm_rows = ROWS(rows);

enum { MOST_PARAMS = 8 };

#define CALL(op, ...)                  \
    clt_call_row(&rows[op], out, NULL, \
                 (const clt_arg[MOST_PARAMS]){clt_tensor_arg(input), __VA_ARGS__})

static clt_arg eps_arg(double eps) {
    return clt_scalar_arg(clt_float(eps));
}

clt_status clt_softmax(clt_tensor **out, const clt_tensor *input, int64_t dim) {
    return CALL(CLT_OP_softmax, clt_int_arg(dim));
}

clt_status clt_log_softmax(clt_tensor **out, const clt_tensor *input, int64_t dim) {
    return CALL(CLT_OP_log_softmax, clt_int_arg(dim));
}

clt_status clt_layer_norm(clt_tensor **out, const clt_tensor *input, size_t count,
                          const int64_t *normalized_shape, const clt_tensor *weight,
                          const clt_tensor *bias, double eps) {
    return CALL(CLT_OP_layer_norm, clt_ints_arg(count, normalized_shape),
                clt_optional_tensor_arg(weight), clt_optional_tensor_arg(bias), eps_arg(eps));
}

clt_status clt_rms_norm(clt_tensor **out, const clt_tensor *input, size_t count,
                        const int64_t *normalized_shape, const clt_tensor *weight, double eps) {
    return CALL(CLT_OP_rms_norm, clt_ints_arg(count, normalized_shape),
                clt_optional_tensor_arg(weight), eps_arg(eps));
}

clt_status clt_group_norm(clt_tensor **out, const clt_tensor *input, int64_t num_groups,
                          const clt_tensor *weight, const clt_tensor *bias, double eps) {
    return CALL(CLT_OP_group_norm, clt_int_arg(num_groups), clt_optional_tensor_arg(weight),
                clt_optional_tensor_arg(bias), eps_arg(eps));
}

clt_status clt_instance_norm(clt_tensor **out, const clt_tensor *input, const clt_tensor *weight,
                             const clt_tensor *bias, double eps) {
    const clt_arg absent = {CLT_ARG_ABSENT};
    return CALL(CLT_OP_instance_norm, absent, absent, clt_optional_tensor_arg(weight),
                clt_optional_tensor_arg(bias), absent, absent, eps_arg(eps));
}

clt_status clt_batch_norm(clt_tensor **out, const clt_tensor *input, const clt_tensor *running_mean,
                          const clt_tensor *running_var, const clt_tensor *weight,
                          const clt_tensor *bias, double eps) {
    const clt_arg absent = {CLT_ARG_ABSENT};
    return CALL(CLT_OP_batch_norm, clt_optional_tensor_arg(running_mean),
                clt_optional_tensor_arg(running_var), clt_optional_tensor_arg(weight),
                clt_optional_tensor_arg(bias), absent, absent, eps_arg(eps));
}
