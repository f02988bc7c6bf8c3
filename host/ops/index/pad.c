/* pad, which fills the result's borders and copies the input inside them. */
#include "ops/index/index.h"
#include "ops/rules.h"
#include "program/run.h"

#include <inttypes.h>

enum { INPUT_PARAM, PAD_PARAM, MODE_PARAM, VALUE_PARAM };

typedef struct {
    clt_view kept; /* the part of the input that is not cut off */
    clt_scalar value;
} pad_notes;

/* Cuts the input by the negative amounts, and grows the layout by the positive ones. */
static clt_status find_padded(clt_view *layout, clt_view *kept, size_t count, const int64_t *pad) {
    if (count % 2 != 0 || count / 2 > (size_t)kept->rank)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "pad has %zu entries, and must have two for each of up to %d dims", count,
                        kept->rank);
    for (size_t i = 0; i < count; i++) {
        const int dim = kept->rank - 1 - (int)(i / 2);
        if (pad[i] < -kept->sizes[dim] ||
            __builtin_add_overflow(layout->sizes[dim], pad[i], &layout->sizes[dim]))
            return clt_fail(CLT_BAD_SHAPE, "pad has %" PRId64 ", which is too much for dim %d",
                            pad[i], dim);
        if (pad[i] < 0)
            clt_view_narrow(kept, dim, i % 2 ? 0 : -pad[i], kept->sizes[dim] + pad[i]);
    }
    return CLT_OK;
}

static clt_status fill_padded(clt_view inside, const clt_view *kept, size_t count,
                              const int64_t *pad, clt_scalar value) {
    /* From the outermost dim in, so that the longest borders are whole runs. */
    for (size_t i = count; i-- > 0;) {
        const int dim = inside.rank - 1 - (int)(i / 2);
        const int64_t width = clt_larger(pad[i], 0);
        clt_view border = inside;
        clt_view_narrow(&border, dim, i % 2 ? inside.sizes[dim] - width : 0, width);
        CLT_TRY(clt_fill_view(&border, value));
        clt_view_narrow(&inside, dim, i % 2 ? 0 : width, inside.sizes[dim] - width);
    }
    return clt_copy_view(&inside, kept);
}

static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_arg *pad = &call->args[PAD_PARAM];
    const clt_arg *value = &call->args[VALUE_PARAM];
    clt_view *result = &call->results[0];
    pad_notes *notes = CLT_NOTES(pad_notes, call);
    *result = notes->kept = *input;
    notes->value = value->kind == CLT_ARG_ABSENT ? clt_int(0) : value->scalar;
    CLT_TRY(find_padded(result, &notes->kept, pad->ints.count, pad->ints.values));
    /* Unlike fill, PyTorch's pad wraps no negative integer into an unsigned dtype, as for a float.
     */
    const bool is_negative = notes->value.kind == CLT_SCALAR_INT && notes->value.i < 0;
    CLT_TRY(clt_check_fits(is_negative ? clt_float((double)notes->value.i) : notes->value,
                           input->dtype, "value"));
    int order[CLT_MAX_RANK];
    CLT_TRY(clt_check_sizes(result));
    clt_memory_order(order, input, &input, 1);
    clt_view_pack(result, order);
    return CLT_OK;
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const pad_notes *notes = CLT_NOTES(const pad_notes, call);
    const clt_arg *pad = &call->args[PAD_PARAM];
    return fill_padded(*outputs[0], &notes->kept, pad->ints.count, pad->ints.values, notes->value);
}

const clt_op_logic clt_pad_logic = {
    .infer = infer, .lower = lower, .needs = CLT_WRITES_STRIDED, .takes_other_dtypes = true};
