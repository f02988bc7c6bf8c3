/* The op table's rows for the elementwise ops, and their typed functions. */
#include "ops/elementwise.h"
#include "ops/rows.h"

#define EITHER (CLT_ARG_TENSOR | CLT_ARG_SCALAR)

/* clang-format off */
#define UNARY_PARAMETERS   INPUT
#define TENSORS_PARAMETERS INPUT, TENSOR("other")
#define BINARY_PARAMETERS  REQUIRED("input", EITHER), REQUIRED("other", EITHER)
#define SCALED_PARAMETERS  BINARY_PARAMETERS, KEYWORD("alpha", CLT_ARG_SCALAR, "1")
#define DIV_PARAMETERS     BINARY_PARAMETERS, CHOICE("rounding_mode", "None", true, "trunc", "floor")
#define POW_PARAMETERS     REQUIRED("input", EITHER), REQUIRED("exponent", EITHER)
#define CLAMP_PARAMETERS   INPUT, OPTIONAL("min", EITHER, "None"), OPTIONAL("max", EITHER, "None")
#define WHERE_PARAMETERS   TENSOR("condition"), BINARY_PARAMETERS
#define MASKED_PARAMETERS  INPUT, TENSOR("mask"), REQUIRED("value", EITHER)
#define ROUND_PARAMETERS   INPUT, KEYWORD("decimals", CLT_ARG_SCALAR, "0")
#define LEAKY_PARAMETERS   INPUT, OPTIONAL("negative_slope", CLT_ARG_SCALAR, "0.01")
#define GELU_PARAMETERS    INPUT, CHOICE("approximate", "'none'", false, "none", "tanh")
/* clang-format on */

#define ELEMENTWISE_ROW(name, parameters, emitter, step, traits, summary)          \
    ROW(#name, summary, ELEMENTWISE, 1, true, clt_call_elementwise, CLT_OP_##name, \
        parameters##_PARAMETERS),

static const clt_op_row rows[] = {CLT_ELEMENTWISE_OPS(ELEMENTWISE_ROW)};
const clt_op_rows clt_elementwise_rows = ROWS(rows);

#define CALL(op, ...) \
    clt_call_row(&rows[op], out, NULL, (const clt_arg[CLT_MAX_ARITY]){__VA_ARGS__})

/* Initialisers, since copying each argument from a function's result costs a tenth of a small op.
 */
/* clang-format off */
#define TENSOR_ARG(x) {CLT_ARG_TENSOR, .tensor = (x)}
#define NUMBER_ARG(x) {CLT_ARG_SCALAR, .scalar = (x)}
#define OPTIONAL_TENSOR(x) {(x) ? CLT_ARG_TENSOR : CLT_ARG_ABSENT, .tensor = (x)}
#define OPTIONAL_NUMBER(x) \
    {(x).kind == CLT_SCALAR_NONE ? CLT_ARG_ABSENT : CLT_ARG_SCALAR, .scalar = (x)}
#define OPTIONAL_TEXT(x) {(x) ? CLT_ARG_TEXT : CLT_ARG_ABSENT, .text = (x)}
/* clang-format on */

/* The functions of <cltensor/elementwise.h>, by their parameters. */
#define UNARY_FUNCTIONS(function, op)                                \
    clt_status function(clt_tensor **out, const clt_tensor *input) { \
        return CALL(op, TENSOR_ARG(input));                          \
    }

#define TENSORS_FUNCTIONS(function, op)                                                       \
    clt_status function(clt_tensor **out, const clt_tensor *input, const clt_tensor *other) { \
        return CALL(op, TENSOR_ARG(input), TENSOR_ARG(other));                                \
    }

#define BINARY_FUNCTIONS(function, op)                                                          \
    TENSORS_FUNCTIONS(function, op)                                                             \
    clt_status function##_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other) { \
        return CALL(op, TENSOR_ARG(input), NUMBER_ARG(other));                                  \
    }

#define BINARY_FUNCTIONS_WITH(function, op, parameter, arg)                                   \
    clt_status function(clt_tensor **out, const clt_tensor *input, const clt_tensor *other,   \
                        parameter) {                                                          \
        return CALL(op, TENSOR_ARG(input), TENSOR_ARG(other), arg);                           \
    }                                                                                         \
    clt_status function##_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other, \
                                 parameter) {                                                 \
        return CALL(op, TENSOR_ARG(input), NUMBER_ARG(other), arg);                           \
    }

#define POW_FUNCTIONS BINARY_FUNCTIONS
#define SCALED_FUNCTIONS(function, op) \
    BINARY_FUNCTIONS_WITH(function, op, clt_scalar alpha, OPTIONAL_NUMBER(alpha))
#define DIV_FUNCTIONS(function, op) \
    BINARY_FUNCTIONS_WITH(function, op, const char *rounding_mode, OPTIONAL_TEXT(rounding_mode))

/* These are written out below. */
#define CLAMP_FUNCTIONS(function, op)
#define WHERE_FUNCTIONS(function, op)
#define MASKED_FUNCTIONS(function, op)
#define ROUND_FUNCTIONS(function, op)
#define LEAKY_FUNCTIONS(function, op)
#define GELU_FUNCTIONS(function, op)

#define FUNCTIONS(name, parameters, emitter, step, traits, summary) \
    parameters##_FUNCTIONS(clt_##name, CLT_OP_##name)
CLT_ELEMENTWISE_OPS(FUNCTIONS)

clt_status clt_clamp(clt_tensor **out, const clt_tensor *input, clt_scalar min, clt_scalar max) {
    return CALL(CLT_OP_clamp, TENSOR_ARG(input), OPTIONAL_NUMBER(min), OPTIONAL_NUMBER(max));
}

clt_status clt_clamp_tensor(clt_tensor **out, const clt_tensor *input, const clt_tensor *min,
                            const clt_tensor *max) {
    return CALL(CLT_OP_clamp, TENSOR_ARG(input), OPTIONAL_TENSOR(min), OPTIONAL_TENSOR(max));
}

clt_status clt_where(clt_tensor **out, const clt_tensor *condition, const clt_tensor *input,
                     const clt_tensor *other) {
    return CALL(CLT_OP_where, TENSOR_ARG(condition), TENSOR_ARG(input), TENSOR_ARG(other));
}

clt_status clt_where_scalar(clt_tensor **out, const clt_tensor *condition, const clt_tensor *input,
                            clt_scalar other) {
    return CALL(CLT_OP_where, TENSOR_ARG(condition), TENSOR_ARG(input), NUMBER_ARG(other));
}

clt_status clt_masked_fill(clt_tensor **out, const clt_tensor *input, const clt_tensor *mask,
                           clt_scalar value) {
    return CALL(CLT_OP_masked_fill, TENSOR_ARG(input), TENSOR_ARG(mask), NUMBER_ARG(value));
}

clt_status clt_round(clt_tensor **out, const clt_tensor *input, int decimals) {
    return CALL(CLT_OP_round, TENSOR_ARG(input), NUMBER_ARG(clt_int(decimals)));
}

clt_status clt_leaky_relu(clt_tensor **out, const clt_tensor *input, clt_scalar negative_slope) {
    return CALL(CLT_OP_leaky_relu, TENSOR_ARG(input), OPTIONAL_NUMBER(negative_slope));
}

clt_status clt_gelu(clt_tensor **out, const clt_tensor *input, const char *approximate) {
    return CALL(CLT_OP_gelu, TENSOR_ARG(input), OPTIONAL_TEXT(approximate));
}
