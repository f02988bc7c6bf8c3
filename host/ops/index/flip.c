/* flip and roll. A flip is a reflected border that is as wide as the result, and a roll is a
 * circular one, so both are launches of pad's kernel. */
#include "ops/index/index.h"
#include "ops/index/pad_kernel.h"
#include "program/run.h"

typedef struct {
    int64_t befores[CLT_MAX_RANK];
    bool is_flat;
} borders;

/* A single integer is a list of one. */
static clt_arg as_list(const clt_arg *arg) {
    if (arg->kind == CLT_ARG_INTS)
        return *arg;
    return (clt_arg){CLT_ARG_INTS, .ints = {arg->kind == CLT_ARG_INT, &arg->integer}};
}

static clt_status infer_flip(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, 0);
    const clt_arg *list = &call->args[1];
    unsigned dims = 0;
    CLT_TRY(clt_wrap_dims(&dims, list->ints.count, list->ints.values, input));
    borders *notes = CLT_NOTES(borders, call);
    for (int dim = 0; dim < input->rank; dim++)
        notes->befores[dim] = dims >> dim & 1 ? input->sizes[dim] - 1 : 0;
    call->results[0] = *input;
    clt_view_pack_like(&call->results[0], &input, 1);
    return CLT_OK;
}

static clt_status lower_flip(const clt_op_call *call, const clt_view *const *outputs) {
    return clt_copy_with_borders(outputs[0], clt_view_arg(call, 0),
                                 CLT_NOTES(const borders, call)->befores, CLT_PAD_REFLECT);
}

const clt_op_logic clt_flip_logic = {
    .infer = infer_flip, .lower = lower_flip, .needs = CLT_WRITES_STRIDED};

/* Keeps *total from 0 to size - 1. */
static void add_shift(int64_t *total, int64_t shift, int64_t size) {
    if (size > 0)
        *total = (*total + shift % size + size) % size;
}

static clt_status infer_roll(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, 0);
    const clt_arg shifts = as_list(&call->args[1]);
    const clt_arg dims = as_list(&call->args[2]);
    borders *notes = CLT_NOTES(borders, call);
    *notes = (borders){.is_flat = dims.ints.count == 0};
    if (shifts.ints.count != (notes->is_flat ? 1 : dims.ints.count))
        return clt_fail(CLT_BAD_ARGUMENT,
                        "there are %zu shifts for %zu dims; give one for each, or one and no dims",
                        shifts.ints.count, dims.ints.count);
    for (size_t i = 0; i < dims.ints.count; i++) {
        int dim = 0;
        CLT_TRY(clt_wrap_dim(&dim, dims.ints.values[i], input));
        add_shift(&notes->befores[dim], shifts.ints.values[i], input->sizes[dim]);
    }
    call->results[0] = *input;
    if (notes->is_flat) {
        add_shift(notes->befores, shifts.ints.values[0], clt_view_count(input));
        clt_view_pack(&call->results[0], NULL);
    } else {
        clt_view_pack_like(&call->results[0], &input, 1);
    }
    return CLT_OK;
}

static clt_status lower_roll(const clt_op_call *call, const clt_view *const *outputs) {
    const borders *notes = CLT_NOTES(const borders, call);
    clt_view result = *outputs[0];
    clt_view input = *clt_view_arg(call, 0);
    clt_tensor *copy = NULL;
    clt_status status = CLT_OK;
    if (notes->is_flat) {
        status = clt_flatten_view(&input, &copy);
        clt_merge_dims(&result, 0, result.rank);
    }
    if (status == CLT_OK)
        status = clt_copy_with_borders(&result, &input, notes->befores, CLT_PAD_CIRCULAR);
    clt_release(copy);
    return status;
}

const clt_op_logic clt_roll_logic = {.infer = infer_roll, .lower = lower_roll};
