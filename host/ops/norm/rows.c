/* The op table's rows for the norms, and their typed functions. */
#include "ops/rows.h"
#include "ops/norm/norm.h"

enum { SOFTMAX, LAYER_NORM };

/* clang-format off */
static const clt_op_row rows[] = {
    [SOFTMAX] = {
        OP("softmax", "exp(input), scaled to add up to 1 along a dim", REDUCTION,
           PARAMS(INPUT, DIM, PARAM("dtype", OPTION, CLT_ARG_DTYPE, DEFAULT_NONE)), OUTS(1)),
        &clt_softmax_logic},
    [LAYER_NORM] = {
        OP("layer_norm", "The last dims brought to mean 0 and variance 1, times weight, plus bias", NORM,
           PARAMS(INPUT, PARAM("normalized_shape", LAST_SIZES, INT_KIND | LIST_KIND),
                  PARAM("weight", WEIGHTS, TENSOR_KIND, DEFAULT_NONE),
                  PARAM("bias", WEIGHTS, TENSOR_KIND, DEFAULT_NONE),
                  PARAM("eps", EPSILON, NUMBER_KIND, DEFAULT_FLOAT(1e-05))), OUTS(1)),
        &clt_layer_norm_logic},
};
/* clang-format on */

const clt_op_rows clt_norm_rows = ROWS(rows);

clt_status clt_softmax(clt_tensor **out, const clt_tensor *input, int64_t dim) {
    const clt_arg args[] = {clt_tensor_arg(input), clt_int_arg(dim), {CLT_ARG_ABSENT}};
    return clt_call_row(&rows[SOFTMAX], out, NULL, args);
}

clt_status clt_layer_norm(clt_tensor **out, const clt_tensor *input, size_t count,
                          const int64_t *normalized_shape, const clt_tensor *weight,
                          const clt_tensor *bias, double eps) {
    const clt_arg args[] = {clt_tensor_arg(input),
                            clt_ints_arg(count, normalized_shape),
                            clt_optional_tensor_arg(weight),
                            clt_optional_tensor_arg(bias),
                            {CLT_ARG_SCALAR, .scalar = clt_float(eps)}};
    return clt_call_row(&rows[LAYER_NORM], out, NULL, args);
}
