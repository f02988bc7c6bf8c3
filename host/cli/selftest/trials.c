/* Chooses the dtypes and the shape of a trial, and runs it. */
#include "selftest.h"

/* Reductions, norms and the ops that search a dim divide a long dim among several work-groups. */
static bool divides_long_dims(const clt_op *op) {
    return op->family == CLT_FAMILY_REDUCTION || op->family == CLT_FAMILY_NORM ||
           op->family == CLT_FAMILY_MOVEMENT;
}

static void draw_shape(selftest_trial *trial, int64_t max_elements, uint64_t *random) {
    static const int64_t usual_sizes[] = {1, 2, 3, 4, 7, 8, 16, 19, 32, 35, 64, 130};
    if (trial->op->family == CLT_FAMILY_ATTENTION) {
        draw_attention_sizes(trial, random);
        return;
    }
    if (is_product(trial->op)) {
        draw_product_sizes(trial, random);
        return;
    }
    const int window_rank = trial->op->window_rank;
    if (window_rank > 0)
        trial->rank = window_rank + (int)random_between(random, 1, 2);
    else
        trial->rank = (int)random_between(random, 0, 4);

    int long_dim = -1;
    int64_t elements_left = max_elements; /* a bound on the product of the other sizes */
    if (divides_long_dims(trial->op) && one_in(random, 3)) {
        long_dim = (int)random_between(random, 0, trial->rank - 1);
        elements_left = 40;
    }
    for (int dim = trial->rank - 1; dim >= 0; dim--) {
        if (dim == long_dim) {
            trial->sizes[dim] = random_between(random, 1000, 9000);
            continue;
        }
        const bool shares_window = window_rank > 1 && dim >= trial->rank - window_rank;
        const int64_t size = shares_window ? random_between(random, 1, 48 / window_rank)
                                           : RANDOM_ITEM(random, usual_sizes);
        trial->sizes[dim] = size <= elements_left ? size : 1;
        elements_left /= trial->sizes[dim];
    }
}

selftest_trial draw_trial(const clt_op *op, clt_dtype dtype, int number, bool mix_dtypes,
                          uint64_t *random) {
    selftest_trial trial = {.op = op,
                            .input_dtype = dtype,
                            .other_dtype = dtype,
                            .rank = 1,
                            .sizes = {4099},
                            .has_special_values = true,
                            .value_seed = next_random(random)};
    if (mix_dtypes)
        trial.other_dtype = (clt_dtype)(number % CLT_DTYPE_COUNT);
    else if (number % 4 == 3)
        trial.other_dtype = (clt_dtype)random_between(random, 0, CLT_DTYPE_COUNT - 1);
    if (number == 0 && op->family == CLT_FAMILY_ELEMENTWISE)
        return trial;
    trial.param_seed = next_random(random) | 1;
    if (number == 0 && op->family == CLT_FAMILY_FUSED)
        return trial;
    trial.layout_seed = next_random(random) | 1;
    trial.prefers_numbers = one_in(random, 5);
    trial.allows_zero_divisor = one_in(random, 8);
    /* One NaN makes a whole sum NaN, which would hide any other difference in that sum. */
    if (op->family == CLT_FAMILY_REDUCTION || op->family == CLT_FAMILY_NORM)
        trial.has_special_values = one_in(random, 2);
    draw_shape(&trial, mix_dtypes ? 3000 : 40000, random);
    if (op->family == CLT_FAMILY_VISION)
        draw_vision_shape(&trial, random);
    return trial;
}

/* Making a view runs no kernel, so this copies the first few views to make the device read them. */
static clt_status copy_views(const clt_tensor_list *views) {
    clt_status status = CLT_OK;
    for (size_t i = 0; i < views->count && i < 3 && status == CLT_OK; i++) {
        clt_tensor *copy = NULL;
        status = clt_cast(&copy, views->items[i], clt_dtype_of(views->items[i]));
        clt_release(copy);
    }
    return status;
}

static clt_status call_with_out(const trial_call *call, clt_tensor *out) {
    const clt_op *op = call->trial->op;
    clt_tensor *outs[CLT_MAX_OUTS] = {out};
    clt_tensor_list results = {0};
    clt_status status = clt_call(&results, op, call->args, outs);
    if (status == CLT_OK && (op->family == CLT_FAMILY_SPLIT || op->family == CLT_FAMILY_VIEW))
        status = copy_views(&results);
    clt_list_release(&results);
    return status;
}

/* An elementwise op writes to a new result, to an out with a random layout, or in place. */
static clt_status call_op(trial_call *call) {
    const selftest_trial *trial = call->trial;
    if (trial->op->family != CLT_FAMILY_ELEMENTWISE || trial->layout_seed == 0 ||
        one_in(&call->layout_random, 3))
        return call_with_out(call, NULL);
    if (one_in(&call->layout_random, 2))
        return call_with_out(call, (clt_tensor *)call->args[0].tensor);
    clt_tensor *out = NULL;
    clt_status status = draw_tensor(&out, call, (tensor_request){.dtype = trial->input_dtype});
    if (status == CLT_OK)
        status = call_with_out(call, out);
    clt_release(out);
    return status;
}

clt_status run_trial(const selftest_trial *trial, clt_context *context) {
    trial_call call = {.trial = trial,
                       .context = context,
                       .layout_random = trial->layout_seed,
                       .param_random = trial->param_seed,
                       .value_random = trial->value_seed};
    clt_status status = draw_arguments(&call);
    if (status == CLT_OK)
        status = call_op(&call);
    release_arguments(&call);
    return status;
}
