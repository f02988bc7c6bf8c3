/* repeat, tile and repeat_interleave. Each is one copy, of the input broadcast along extra dims. */
#include "ops/index/index.h"
#include "program/run.h"

#include <inttypes.h>

enum { INPUT_PARAM, REPEATS_PARAM, DIM_PARAM, OUTPUT_SIZE_PARAM };

/* The input, with a dim of stride 0 for each repetition. In row-major order its elements are the
 * result's. Dims of size 1 are left out, to leave room. */
typedef struct {
    clt_view spread;
    bool has_too_many_dims;
} repetition;

static repetition *begin_repetition(clt_op_call *call) {
    repetition *notes = CLT_NOTES(repetition, call);
    *notes = (repetition){*clt_view_arg(call, INPUT_PARAM)};
    notes->spread.rank = 0;
    return notes;
}

static void append_dim(repetition *notes, int64_t size, int64_t stride) {
    clt_view *spread = &notes->spread;
    if (size == 1)
        return;
    if (spread->rank == CLT_MAX_RANK) {
        notes->has_too_many_dims = true;
        return;
    }
    spread->sizes[spread->rank] = size;
    spread->strides[spread->rank++] = stride;
}

static clt_status multiply_size(int64_t *size, int64_t repeats) {
    if (repeats < 0)
        return clt_fail(CLT_BAD_ARGUMENT, "there cannot be %" PRId64 " repeats", repeats);
    if (__builtin_mul_overflow(*size, repeats, size))
        return clt_fail(CLT_BAD_SHAPE, "the result is too large: its size overflows");
    return CLT_OK;
}

static clt_status finish_repetition(clt_op_call *call, const repetition *notes) {
    CLT_TRY(clt_check_sizes(&call->results[0]));
    clt_view_pack(&call->results[0], NULL);
    if (notes->has_too_many_dims && !clt_view_is_empty(&call->results[0]))
        return clt_fail(CLT_UNSUPPORTED, "the input's dims and the repeated ones are more than %d",
                        CLT_MAX_RANK);
    return CLT_OK;
}

static clt_status infer_repeat(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const clt_arg *repeats = &call->args[REPEATS_PARAM];
    const int count = clt_rank_of_list(repeats);
    CLT_TRY(clt_check_rank(count, repeats->ints.values, "repeats"));
    if (count < input->rank && call->row->which == CLT_OP_repeat)
        return clt_fail(CLT_BAD_ARGUMENT, "repeats has %d entries, and the input %s has more dims",
                        count, clt_view_shape(input).text);
    repetition *notes = begin_repetition(call);
    clt_view *result = &call->results[0];
    *result = *input;
    while (result->rank < count)
        clt_view_add_dim(result, 0);
    for (int dim = 0; dim < result->rank; dim++) {
        const int entry = dim - (result->rank - count);
        const int64_t times = entry < 0 ? 1 : repeats->ints.values[entry];
        append_dim(notes, times, 0);
        append_dim(notes, result->sizes[dim], result->strides[dim]);
        CLT_TRY(multiply_size(&result->sizes[dim], times));
    }
    return finish_repetition(call, notes);
}

static clt_status infer_interleave(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const int64_t times = call->args[REPEATS_PARAM].integer;
    const clt_arg *output_size = &call->args[OUTPUT_SIZE_PARAM];
    const bool is_flat = call->args[DIM_PARAM].kind == CLT_ARG_ABSENT;
    clt_view *result = &call->results[0];
    int repeated = 0;
    *result = *input;
    if (is_flat)
        CLT_TRY(clt_view_init(result, input->dtype, 1, (int64_t[]){clt_view_count(input)}));
    else
        CLT_TRY(clt_wrap_dim(&repeated, call->args[DIM_PARAM].integer, input));
    CLT_TRY(multiply_size(&result->sizes[repeated], times));
    if (output_size->kind != CLT_ARG_ABSENT && output_size->integer != result->sizes[repeated])
        return clt_fail(CLT_BAD_ARGUMENT, "output_size is %" PRId64 ", and must be %" PRId64,
                        output_size->integer, result->sizes[repeated]);

    repetition *notes = begin_repetition(call);
    const int place = is_flat ? input->rank : repeated + 1;
    for (int dim = 0; dim <= input->rank; dim++) {
        if (dim == place)
            append_dim(notes, times, 0);
        if (dim < input->rank)
            append_dim(notes, input->sizes[dim], input->strides[dim]);
    }
    return finish_repetition(call, notes);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_view *spread = &CLT_NOTES(const repetition, call)->spread;
    clt_view result = *spread;
    clt_view_pack(&result, NULL);
    result.storage = outputs[0]->storage;
    result.offset = outputs[0]->offset;
    return clt_copy_view(&result, spread);
}

const clt_op_logic clt_repeat_logic = {.infer = infer_repeat, .lower = lower};
const clt_op_logic clt_interleave_logic = {.infer = infer_interleave, .lower = lower};
