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
    clt_view kept; /* the part of the input that the result is made from */
    clt_scalar value;
    clt_pad_mode mode;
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
                                const pad_notes *notes, const int64_t *befores) {
    const clt_view *kept = &notes->kept;
    if (!clt_is_tuned_for(clt_view_context(result), clt_bits_dtype(result->dtype), CLT_ON_GPU) ||
        clt_same_shape(result, kept) || is_large_transpose(result, kept))
        return false;
    return clt_describe_pad(geometry, result, kept, befores, CLT_PAD_CONSTANT, notes->value);
}

static clt_pad_mode mode_of(const clt_op_call *call) {
    const char *const *choices = call->row->op.params[MODE_PARAM].choices; /* in the modes' order */
    clt_pad_mode mode = CLT_PAD_CONSTANT;
    while (strcmp(choices[mode], clt_arg_of(call, MODE_PARAM)->text) != 0)
        mode++;
    return mode;
}

/* As in PyTorch, a copied border is for the last one to three dims of (C, ...) or (N, C, ...). */
static clt_status check_copied_dims(const clt_view *input, size_t count, const pad_notes *notes) {
    const int64_t others = input->rank - (int64_t)count / 2;
    if (count % 2 != 0 || count < 2 || count > 6 || others < 1 || others > 2)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "pad has %zu entries for the input %s; in this mode it must have two for "
                        "each of 1 to 3 dims, and leave 1 or 2 dims before those",
                        count, clt_view_shape(input).text);
    clt_view item = *input;
    clt_view_remove_dims(&item, others == 2);
    if (clt_view_is_empty(&item))
        return clt_fail(CLT_BAD_SHAPE, "the input %s may be empty only along its batch dim",
                        clt_view_shape(input).text);
    if (clt_value_of(notes->value, CLT_BOOL).b8)
        return clt_fail(CLT_BAD_ARGUMENT, "only the mode 'constant' takes a value");
    return CLT_OK;
}

/* A reflected or replicated border is made from the whole input, even from what is cut off. */
static clt_status find_copied(clt_view *layout, pad_notes *notes, size_t count,
                              const int64_t *pad) {
    CLT_TRY(check_copied_dims(&notes->kept, count, notes));
    if (notes->mode == CLT_PAD_CIRCULAR)
        CLT_TRY(find_padded(layout, &notes->kept, count, pad));
    for (size_t i = 0; i < count; i++) {
        const int dim = layout->rank - 1 - (int)(i / 2);
        const int64_t widest = notes->mode == CLT_PAD_REPLICATE
                                   ? INT32_MAX
                                   : notes->kept.sizes[dim] - (notes->mode == CLT_PAD_REFLECT);
        if (notes->mode != CLT_PAD_CIRCULAR && pad[i] <= widest && pad[i] >= -INT32_MAX)
            layout->sizes[dim] += pad[i];
        const bool leaves_none = i % 2 && layout->sizes[dim] < 1 && notes->mode != CLT_PAD_CIRCULAR;
        if (pad[i] > widest || pad[i] < -INT32_MAX || leaves_none)
            return clt_fail(CLT_BAD_SHAPE, "pad has %" PRId64 ", which is too much for dim %d",
                            pad[i], dim);
    }
    return CLT_OK;
}

static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_arg *pad = &call->args[PAD_PARAM];
    const clt_arg *value = &call->args[VALUE_PARAM];
    clt_view *result = &call->results[0];
    pad_notes *notes = CLT_NOTES(pad_notes, call);
    *result = notes->kept = *input;
    notes->value = value->kind == CLT_ARG_ABSENT ? clt_int(0) : value->scalar;
    notes->mode = mode_of(call);
    CLT_TRY(notes->mode == CLT_PAD_CONSTANT
                ? find_padded(result, &notes->kept, pad->ints.count, pad->ints.values)
                : find_copied(result, notes, pad->ints.count, pad->ints.values));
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
    const bool is_cut = notes->mode == CLT_PAD_CONSTANT || notes->mode == CLT_PAD_CIRCULAR;
    int64_t befores[CLT_MAX_RANK] = {0};
    for (size_t i = 0; i < pad->ints.count; i += 2) {
        const int64_t width = pad->ints.values[i];
        befores[notes->kept.rank - 1 - i / 2] = is_cut ? clt_larger(width, 0) : width;
    }
    if (notes->mode != CLT_PAD_CONSTANT)
        return clt_copy_with_borders(outputs[0], &notes->kept, befores, notes->mode);
    clt_pad_geometry geometry;
    if (describe_one_launch(&geometry, outputs[0], notes, befores))
        return clt_launch_pad(&geometry, outputs[0], &notes->kept);
    return fill_padded(*outputs[0], &notes->kept, pad->ints.count, pad->ints.values, notes->value);
}

const clt_op_logic clt_pad_logic = {
    .infer = infer, .lower = lower, .needs = CLT_WRITES_STRIDED, .takes_other_dtypes = true};
