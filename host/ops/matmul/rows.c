/* The op table's rows for products and convolutions, and their typed functions. */
#include "ops/rows.h"
#include "ops/matmul/matmul.h"

enum {
    MATMUL,
    MM,
    BMM,
    ADDMM,
    BADDBMM,
    LINEAR,
    CONV1D,
    CONV2D,
    CONV_TRANSPOSE1D,
    CONV_TRANSPOSE2D
};

/* clang-format off */
#define FACTOR(name) PARAM(name, OPERAND, TENSOR_KIND)
#define SCALE(name)  PARAM(name, FACTOR, NUMBER_KIND, DEFAULT_WHOLE_NUMBER(1), KEYWORD_ONLY)
#define LAYER        INPUT, PARAM("weight", FILTERS, TENSOR_KIND), PARAM("bias", BIAS, TENSOR_KIND, DEFAULT_NONE)
#define PER_DIM(name, role, usual) PARAM(name, role, INT_KIND | LIST_KIND, DEFAULT_INT(usual))
#define STRIDE       PER_DIM("stride", WINDOW_STRIDE, 1)
#define DILATION     PER_DIM("dilation", WINDOW_DILATION, 1)
#define GROUP_COUNT  PARAM("groups", GROUPS, INT_KIND, DEFAULT_INT(1))

#define CONVOLUTION_ROW(text, rank, own_summary) { \
    OP(text, own_summary, CONVOLUTION, \
       PARAMS(LAYER, STRIDE, \
              PARAM("padding", WINDOW_PADDING, INT_KIND | LIST_KIND | CLT_ARG_TEXT, DEFAULT_INT(0), \
                    CHOICES("valid", "same")), \
              DILATION, GROUP_COUNT), OUTS(1), .window_rank = (rank)), \
    &clt_convolution_logic}

#define TRANSPOSED_ROW(text, rank, own_summary) { \
    OP(text, own_summary, CONVOLUTION, \
       PARAMS(LAYER, STRIDE, PER_DIM("padding", WINDOW_PADDING, 0), \
              PER_DIM("output_padding", OUTPUT_PADDING, 0), GROUP_COUNT, DILATION), \
       OUTS(1), .window_rank = (rank)), \
    &clt_transposed_convolution_logic}

static const clt_op_row rows[] = {
    [MATMUL] = {
        OP("matmul", "The product of matrices or vectors; the dims before the last two broadcast", PRODUCT,
           PARAMS(INPUT, FACTOR("other")), OUTS(1)),
        &clt_matmul_logic},
    [MM] = {
        OP("mm", "The product of two matrices", PRODUCT, PARAMS(INPUT, FACTOR("mat2")), OUTS(1)),
        &clt_mm_logic, 2},
    [BMM] = {
        OP("bmm", "The products of two batches of matrices", PRODUCT, PARAMS(INPUT, FACTOR("mat2")), OUTS(1)),
        &clt_mm_logic, 3},
    [ADDMM] = {
        OP("addmm", "beta * input + alpha * mm(mat1, mat2)", PRODUCT,
           PARAMS(INPUT, FACTOR("mat1"), FACTOR("mat2"), SCALE("beta"), SCALE("alpha")), OUTS(1)),
        &clt_addmm_logic, 2},
    [BADDBMM] = {
        OP("baddbmm", "beta * input + alpha * bmm(batch1, batch2)", PRODUCT,
           PARAMS(INPUT, FACTOR("batch1"), FACTOR("batch2"), SCALE("beta"), SCALE("alpha")), OUTS(1)),
        &clt_addmm_logic, 3},
    [LINEAR] = {
        OP("linear", "input times the transpose of weight, plus bias", PRODUCT, PARAMS(LAYER), OUTS(1)),
        &clt_linear_logic},
    [CONV1D] = CONVOLUTION_ROW("conv1d", 1, "Each filter of weight, slid along the last dim, plus bias"),
    [CONV2D] = CONVOLUTION_ROW("conv2d", 2, "Each filter of weight, slid over the last two dims, plus bias"),
    [CONV_TRANSPOSE1D] = TRANSPOSED_ROW("conv_transpose1d", 1, "The transpose of conv1d, which spreads each element over a window"),
    [CONV_TRANSPOSE2D] = TRANSPOSED_ROW("conv_transpose2d", 2, "The transpose of conv2d, which spreads each element over a window"),
};
/* clang-format on */

const clt_op_rows clt_product_rows = ROWS(rows);

static clt_status multiply(int row, clt_tensor **out, const clt_tensor *left,
                           const clt_tensor *right) {
    const clt_arg args[] = {clt_tensor_arg(left), clt_tensor_arg(right)};
    return clt_call_row(&rows[row], out, NULL, args);
}

clt_status clt_matmul(clt_tensor **out, const clt_tensor *input, const clt_tensor *other) {
    return multiply(MATMUL, out, input, other);
}

clt_status clt_mm(clt_tensor **out, const clt_tensor *input, const clt_tensor *mat2) {
    return multiply(MM, out, input, mat2);
}

clt_status clt_bmm(clt_tensor **out, const clt_tensor *input, const clt_tensor *mat2) {
    return multiply(BMM, out, input, mat2);
}

clt_status clt_addmm(clt_tensor **out, const clt_tensor *input, const clt_tensor *mat1,
                     const clt_tensor *mat2, clt_scalar beta, clt_scalar alpha) {
    const clt_arg args[] = {clt_tensor_arg(input), clt_tensor_arg(mat1), clt_tensor_arg(mat2),
                            clt_scalar_arg(beta), clt_scalar_arg(alpha)};
    return clt_call_row(&rows[ADDMM], out, NULL, args);
}

clt_status clt_baddbmm(clt_tensor **out, const clt_tensor *input, const clt_tensor *batch1,
                       const clt_tensor *batch2, clt_scalar beta, clt_scalar alpha) {
    const clt_arg args[] = {clt_tensor_arg(input), clt_tensor_arg(batch1), clt_tensor_arg(batch2),
                            clt_scalar_arg(beta), clt_scalar_arg(alpha)};
    return clt_call_row(&rows[BADDBMM], out, NULL, args);
}

clt_status clt_linear(clt_tensor **out, const clt_tensor *input, const clt_tensor *weight,
                      const clt_tensor *bias) {
    const clt_arg args[] = {clt_tensor_arg(input), clt_tensor_arg(weight),
                            clt_optional_tensor_arg(bias)};
    return clt_call_row(&rows[LINEAR], out, NULL, args);
}

/* Absent if all the values are 0. */
static clt_arg per_dim_arg(const int64_t *values, int rank) {
    bool is_given = false;
    for (int i = 0; i < rank; i++)
        is_given |= values[i] != 0;
    return is_given ? clt_ints_arg((size_t)rank, values) : (clt_arg){CLT_ARG_ABSENT};
}

static clt_arg arg_of_params(const clt_conv_params *params, clt_role role, int rank) {
    switch (role) {
    case CLT_ROLE_WINDOW_STRIDE:
        return per_dim_arg(params->stride, rank);
    case CLT_ROLE_WINDOW_PADDING:
        return params->same_padding ? (clt_arg){CLT_ARG_TEXT, .text = "same"}
                                    : per_dim_arg(params->padding, rank);
    case CLT_ROLE_WINDOW_DILATION:
        return per_dim_arg(params->dilation, rank);
    case CLT_ROLE_OUTPUT_PADDING:
        return per_dim_arg(params->output_padding, rank);
    default:
        return clt_int_arg(params->groups ? params->groups : 1);
    }
}

static clt_status convolve(int row, clt_tensor **out, const clt_tensor *input,
                           const clt_tensor *weight, const clt_tensor *bias,
                           const clt_conv_params *params) {
    enum { TENSORS = 3 };
    const clt_op *op = &rows[row].op;
    clt_arg args[CLT_MAX_PARAMS] = {clt_tensor_arg(input), clt_tensor_arg(weight),
                                    clt_optional_tensor_arg(bias)};
    for (int i = TENSORS; params && i < op->param_count; i++)
        args[i] = arg_of_params(params, op->params[i].role, op->window_rank);
    return clt_call_row(&rows[row], out, NULL, args);
}

clt_status clt_conv1d(clt_tensor **out, const clt_tensor *input, const clt_tensor *weight,
                      const clt_tensor *bias, const clt_conv_params *params) {
    return convolve(CONV1D, out, input, weight, bias, params);
}

clt_status clt_conv2d(clt_tensor **out, const clt_tensor *input, const clt_tensor *weight,
                      const clt_tensor *bias, const clt_conv_params *params) {
    return convolve(CONV2D, out, input, weight, bias, params);
}

clt_status clt_conv_transpose1d(clt_tensor **out, const clt_tensor *input, const clt_tensor *weight,
                                const clt_tensor *bias, const clt_conv_params *params) {
    return convolve(CONV_TRANSPOSE1D, out, input, weight, bias, params);
}

clt_status clt_conv_transpose2d(clt_tensor **out, const clt_tensor *input, const clt_tensor *weight,
                                const clt_tensor *bias, const clt_conv_params *params) {
    return convolve(CONV_TRANSPOSE2D, out, input, weight, bias, params);
}
