/* one_hot, which scatters ones over zeros. */
#include "ops/index/advanced/offsets.h"
#include "ops/index/advanced/ops.h"
#include "ops/index/advanced/scattering.h"
#include "ops/reduce/index_range.h"

#include <inttypes.h>

enum { INPUT_PARAM, CLASSES_PARAM };

static clt_status count_classes(int64_t *classes, const clt_op_call *call) {
    const clt_view input = clt_with_a_dim(clt_view_arg(call, INPUT_PARAM));
    *classes = clt_arg_of(call, CLASSES_PARAM)->integer;
    if (*classes > 0)
        return CLT_OK;
    if (*classes != -1 || clt_view_is_empty(&input))
        return clt_fail(CLT_BAD_ARGUMENT,
                        "num_classes is %" PRId64
                        ", and must be positive, or -1 for an input that has elements",
                        *classes);
    if (call->context->is_meta)
        return clt_fail(CLT_UNSUPPORTED, "the result's shape depends on the input's values");
    int64_t largest = 0;
    CLT_TRY(clt_find_extreme_index(&largest, &input, CLT_LARGEST));
    *classes = clt_smaller(clt_larger(largest, 0), INT64_MAX - 1) + 1;
    return CLT_OK;
}

/* The result's shape may depend on the values, so this does part of the work before it can infer.
 */
static clt_status run(clt_op_call *call, CLT_UNUSED clt_tensor_list *pieces) {
    clt_view shape = *clt_view_arg(call, INPUT_PARAM);
    if (shape.dtype != CLT_INT64)
        return clt_fail(CLT_BAD_DTYPE, "the input is %s, and must be int64",
                        clt_dtype_name(shape.dtype));
    CLT_TRY(clt_check_rank(shape.rank + 1, shape.sizes, "the result"));
    CLT_TRY(count_classes(&shape.sizes[shape.rank], call));
    CLT_TRY(clt_view_init(&call->results[0], CLT_INT64, shape.rank + 1, shape.sizes));
    return clt_lower_call(call);
}

static clt_status mark_classes(const clt_view *out, const clt_view *input,
                               clt_temporaries *temporaries) {
    clt_scattering work = {.result = *out, .index = *input, .dim = input->rank, .is_checked = true};
    clt_view_add_dim(&work.index, work.dim);
    CLT_TRY(clt_check_positions(
        &(clt_indexed_dim){work.index, out->sizes[work.dim], .name = "the input"}));
    work.values = work.index;
    CLT_TRY(clt_spread_value(&work.values, temporaries, clt_int(1), out));
    CLT_TRY(clt_fill_view(out, clt_int(0)));
    return clt_launch_scatter(&work, NULL);
}

static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    clt_temporaries temporaries = {0};
    return clt_release_temporaries(
        &temporaries, mark_classes(outputs[0], clt_view_arg(call, INPUT_PARAM), &temporaries));
}

const clt_op_logic clt_one_hot_logic = {
    .run = run, .run_launches = true, .lower = lower, .needs = CLT_WRITES_STRIDED};
