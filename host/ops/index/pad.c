/* pad, which fills the result's borders and copies the input inside them. */
#include "dispatch/launch.h"
#include "ops/index/index.h"
#include "ops/index/pad_kernel.h"
#include "ops/rules.h"
#include "program/plan.h"
#include "program/run.h"

#include <inttypes.h>
#include <string.h>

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

/* Only an out can be laid out unlike the input. The elementwise kernel then turns the input round
 * in local memory, which for a large one is worth the extra launches. */
static bool is_large_transpose(const clt_view *result, const clt_view *kept) {
    enum { LARGE_COUNT = 1 << 20 };
    if (clt_view_count(kept) < LARGE_COUNT)
        return false;
    clt_view inside = *result;
    memcpy(inside.sizes, kept->sizes, sizeof inside.sizes);
    clt_plan plan;
    clt_make_plan(&plan, (const clt_view *[]){&inside, kept}, 2, 1, true);
    return plan.transposed;
}

/* Returns false if the fills and the copy of fill_padded are the better way. */
static bool describe_one_launch(clt_pad_geometry *geometry, const clt_view *result,
                                const pad_notes *notes, size_t count, const int64_t *pad) {
    const clt_view *kept = &notes->kept;
    if (!clt_is_tuned_for(clt_view_context(result), clt_bits_dtype(result->dtype), CLT_ON_GPU) ||
        clt_same_shape(result, kept) || is_large_transpose(result, kept))
        return false;
    int64_t befores[CLT_MAX_RANK] = {0};
    for (size_t i = 0; i < count; i += 2)
        befores[result->rank - 1 - i / 2] = clt_larger(pad[i], 0);
    return clt_describe_pad(geometry, result, kept, befores, notes->value);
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
    if (clt_view_is_empty(&notes->kept))
        return clt_fill_view(outputs[0], notes->value);
    clt_pad_geometry geometry;
    if (describe_one_launch(&geometry, outputs[0], notes, pad->ints.count, pad->ints.values))
        return clt_launch_pad(&geometry, outputs[0], &notes->kept);
    return fill_padded(*outputs[0], &notes->kept, pad->ints.count, pad->ints.values, notes->value);
}

const clt_op_logic clt_pad_logic = {
    .infer = infer, .lower = lower, .needs = CLT_WRITES_STRIDED, .takes_other_dtypes = true};
