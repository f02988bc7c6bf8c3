/* matmul, mm, bmm, addmm, baddbmm and linear. */
#include "ops/matmul/factors.h"
#include "ops/matmul/matmul.h"
#include "ops/rules.h"

#include <inttypes.h>

typedef struct {
    clt_factors factors; /* less out */
    /* A 1-D factor is a matrix of one row or column, which the result has no dim for. */
    bool drops_rows, drops_columns;
} product_notes;

static const char *name_of(const clt_op_call *call, int param) {
    return call->row->op.params[param].name;
}

static product_notes *begin_notes(clt_op_call *call, int left, int right) {
    product_notes *notes = CLT_NOTES(product_notes, call);
    *notes = (product_notes){{.left.view = *clt_view_arg(call, left),
                              .right.view = *clt_view_arg(call, right),
                              .alpha = clt_int(1),
                              .beta = clt_int(1)}};
    return notes;
}

static clt_status broadcast_batches(clt_view *result, const clt_factors *factors) {
    clt_view left = factors->left.view;
    clt_view right = factors->right.view;
    left.rank -= 2;
    right.rank -= 2;
    return clt_broadcast(result, (const clt_view *[]){&left, &right}, 2);
}

/* Checks the factors in the notes, which came from these parameters, and describes the result. */
static clt_status infer_product(clt_op_call *call, int left_param, int right_param) {
    CLT_TRY(clt_check_factors(call));
    product_notes *notes = CLT_NOTES(product_notes, call);
    clt_view *left = &notes->factors.left.view;
    clt_view *right = &notes->factors.right.view;
    if (left->rank == 0 || right->rank == 0)
        return clt_fail(CLT_BAD_SHAPE, "%s has no dims; use mul to scale by a number",
                        name_of(call, left->rank == 0 ? left_param : right_param));
    notes->drops_rows = left->rank == 1;
    notes->drops_columns = right->rank == 1;
    if (notes->drops_rows)
        clt_view_add_dim(left, 0);
    if (notes->drops_columns)
        clt_view_add_dim(right, 1);

    const int64_t left_depth = left->sizes[left->rank - 1];
    const int64_t right_depth = right->sizes[right->rank - 2];
    clt_view shape;
    if (left_depth != right_depth)
        return clt_fail(
            CLT_BAD_SHAPE,
            "cannot multiply %s %s by %s %s: the dims to be summed over have sizes "
            "%" PRId64 " and %" PRId64,
            name_of(call, left_param), clt_view_shape(clt_view_arg(call, left_param)).text,
            name_of(call, right_param), clt_view_shape(clt_view_arg(call, right_param)).text,
            left_depth, right_depth);
    if (broadcast_batches(&shape, &notes->factors) != CLT_OK)
        return clt_fail(CLT_BAD_SHAPE, "the batch dims of %s %s and of %s %s do not broadcast",
                        name_of(call, left_param), clt_view_shape(left).text,
                        name_of(call, right_param), clt_view_shape(right).text);
    if (!notes->drops_rows)
        shape.sizes[shape.rank++] = left->sizes[left->rank - 2];
    if (!notes->drops_columns)
        shape.sizes[shape.rank++] = right->sizes[right->rank - 1];
    return clt_view_init(&call->results[0], left->dtype, shape.rank, shape.sizes);
}

/* Gives a view that broadcasts to the result the dims that the result has dropped. */
static void restore_dims(clt_view *view, const product_notes *notes) {
    if (notes->drops_columns)
        clt_view_add_dim(view, view->rank);
    if (notes->drops_rows && view->rank > 0)
        clt_view_add_dim(view, view->rank - 1);
}

static clt_status infer_bias(clt_op_call *call, int param) {
    const clt_view *bias = clt_view_arg(call, param);
    const clt_view *result = &call->results[0];
    if (clt_check_broadcasts_to(bias, result) != CLT_OK)
        return clt_fail(
            CLT_BAD_SHAPE, "%s has shape %s, which does not broadcast to the product's %s",
            name_of(call, param), clt_view_shape(bias).text, clt_view_shape(result).text);
    product_notes *notes = CLT_NOTES(product_notes, call);
    notes->factors.has_bias = true;
    notes->factors.bias.view = *bias;
    restore_dims(&notes->factors.bias.view, notes);
    return CLT_OK;
}

static clt_status infer_matmul(clt_op_call *call) {
    begin_notes(call, 0, 1);
    return infer_product(call, 0, 1);
}

/* For the ops whose two factors have one fixed rank, and do not broadcast. */
static clt_status infer_exact_product(clt_op_call *call, int left_param) {
    const int rank = call->row->which;
    for (int param = left_param; param <= left_param + 1; param++) {
        if (clt_view_arg(call, param)->rank != rank)
            return clt_fail(
                CLT_BAD_SHAPE, "%s has shape %s, and must have %d dims; matmul takes any",
                name_of(call, param), clt_view_shape(clt_view_arg(call, param)).text, rank);
    }
    const clt_view *left = clt_view_arg(call, left_param);
    const clt_view *right = clt_view_arg(call, left_param + 1);
    if (rank == 3 && left->sizes[0] != right->sizes[0])
        return clt_fail(CLT_BAD_SHAPE, "%s %s and %s %s must have the same number of matrices",
                        name_of(call, left_param), clt_view_shape(left).text,
                        name_of(call, left_param + 1), clt_view_shape(right).text);
    begin_notes(call, left_param, left_param + 1);
    return infer_product(call, left_param, left_param + 1);
}

static clt_status infer_mm(clt_op_call *call) {
    return infer_exact_product(call, 0);
}

static bool is_zero(clt_scalar scalar, clt_dtype dtype) {
    const clt_value value = clt_value_of(scalar, dtype);
    const clt_scalar rounded = clt_scalar_at(&value, 0, dtype);
    return rounded.kind == CLT_SCALAR_FLOAT ? rounded.f == 0 : rounded.i == 0;
}

/* As in PyTorch, a term whose factor is 0 is not read, so its NaNs do not reach the result. */
static clt_status infer_addmm(clt_op_call *call) {
    enum { INPUT_PARAM, LEFT_PARAM, RIGHT_PARAM, BETA_PARAM, ALPHA_PARAM };
    CLT_TRY(infer_exact_product(call, LEFT_PARAM));
    CLT_TRY(infer_bias(call, INPUT_PARAM));
    clt_factors *factors = &CLT_NOTES(product_notes, call)->factors;
    const clt_dtype wide = clt_compute_dtype(call->results[0].dtype);
    factors->beta = clt_arg_of(call, BETA_PARAM)->scalar;
    factors->alpha = clt_arg_of(call, ALPHA_PARAM)->scalar;
    CLT_TRY(clt_check_fits(factors->beta, wide, "beta"));
    CLT_TRY(clt_check_fits(factors->alpha, wide, "alpha"));
    if (is_zero(factors->beta, wide)) {
        factors->has_bias = false;
        factors->bias.view.rank = 0;
    }
    if (is_zero(factors->alpha, wide)) {
        factors->left.view.sizes[factors->left.view.rank - 1] = 0;
        factors->right.view.sizes[factors->right.view.rank - 2] = 0;
    }
    return CLT_OK;
}

static clt_status infer_linear(clt_op_call *call) {
    enum { INPUT_PARAM, WEIGHT_PARAM, BIAS_PARAM };
    clt_view *weight = &begin_notes(call, INPUT_PARAM, WEIGHT_PARAM)->factors.right.view;
    if (weight->rank > 2)
        return clt_fail(CLT_BAD_SHAPE, "weight has shape %s, and must have 1 or 2 dims",
                        clt_view_shape(weight).text);
    if (weight->rank == 2)
        clt_swap_dims(weight, 0);
    CLT_TRY(infer_product(call, INPUT_PARAM, WEIGHT_PARAM));
    return call->args[BIAS_PARAM].kind == CLT_ARG_ABSENT ? CLT_OK : infer_bias(call, BIAS_PARAM);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const product_notes *notes = CLT_NOTES(const product_notes, call);
    clt_factors factors = notes->factors;
    factors.out.view = *outputs[0];
    restore_dims(&factors.out.view, notes);
    return clt_lower_factors(&factors, clt_multiply_matrices, NULL);
}

const clt_op_logic clt_matmul_logic = {.infer = infer_matmul, .lower = lower};
const clt_op_logic clt_mm_logic = {.infer = infer_mm, .lower = lower};
const clt_op_logic clt_addmm_logic = {.infer = infer_addmm, .lower = lower};
const clt_op_logic clt_linear_logic = {.infer = infer_linear, .lower = lower};
