/* Makes calls of any op from its row of the table. One that the op refuses is simply no trial. */
#include "selftest.h"

#include <string.h>

typedef struct {
    const trial *recipe;
    clt_context *context;
    uint64_t layout, params, values; /* three streams, so that a smaller shape keeps its layout */
    op_call call;
    int64_t lists[CLT_MAX_PARAMS][TRIAL_RANK];
} builder;

/* The op's name is the table's only word on how many dims it pools. */
static int pooled_dims(const clt_op *op) {
    return op->family == CLT_FAMILY_POOL ? op->name[strlen(op->name) - 2] - '0' : 0;
}

trial draw_trial(const clt_op *op, clt_dtype dtype, int number, bool mix_dtypes, uint64_t *random) {
    static const int64_t sizes[] = {1, 2, 3, 4, 7, 8, 16, 19, 32, 35, 64, 130};
    const int pooled = pooled_dims(op);
    trial recipe = {.op = op,
                    .dtypes = {dtype, dtype},
                    .rank = 1,
                    .sizes = {4099},
                    .value_seed = next_random(random)};
    if (mix_dtypes)
        recipe.dtypes[1] = (clt_dtype)(number % CLT_DTYPE_COUNT);
    else if (number % 4 == 3)
        recipe.dtypes[1] = (clt_dtype)between(random, 0, CLT_DTYPE_COUNT - 1);
    if (number > 0 || op->family != CLT_FAMILY_ELEMENTWISE)
        recipe.param_seed = next_random(random) | 1;
    if (number == 0 && op->family == CLT_FAMILY_ELEMENTWISE)
        return recipe;
    recipe.layout_seed = next_random(random) | 1;
    recipe.scalar_other = one_in(random, 5);
    recipe.rank = pooled ? pooled + (int)between(random, 1, 2) : (int)between(random, 0, 4);
    int64_t room = mix_dtypes ? 3000 : 40000;
    for (int dim = recipe.rank - 1; dim >= 0; dim--) {
        const int64_t size = pooled > 1 && dim >= recipe.rank - pooled
                                 ? between(random, 1, 48 / pooled)
                                 : PICK(random, sizes);
        recipe.sizes[dim] = size <= room ? size : 1;
        room /= recipe.sizes[dim];
    }
    return recipe;
}

/* A view that may be permuted, at an offset and with gaps, and, if `part`, may broadcast. */
static clt_status make_view(clt_tensor **view, builder *build, clt_dtype dtype, bool part,
                            bool allow_zero) {
    const trial *recipe = build->recipe;
    uint64_t *random = &build->layout;
    const bool varied = recipe->layout_seed != 0;
    const bool gapped = varied && one_in(random, 3);
    int64_t sizes[TRIAL_RANK];
    int64_t strides[TRIAL_RANK];
    int64_t stride = 1;
    const int innermost =
        varied && one_in(random, 3) ? (int)between(random, 0, recipe->rank) : recipe->rank;
    part = part && varied && one_in(random, 3);
    for (int turn = -1; turn < recipe->rank; turn++) {
        const int dim = turn < 0 ? innermost : recipe->rank - 1 - turn;
        if (dim == recipe->rank || (turn >= 0 && dim == innermost))
            continue;
        sizes[dim] = part && one_in(random, 2) ? 1 : recipe->sizes[dim];
        strides[dim] = stride;
        stride = stride * sizes[dim] + (gapped ? between(random, 0, 1) * 3 : 0);
    }
    const int64_t offset = gapped ? between(random, 0, 9) : 0;
    clt_tensor *storage = NULL;
    clt_status status =
        make_awkward(&storage, build->context, dtype, offset + stride, allow_zero, &build->values);
    if (status == CLT_OK)
        status = clt_as_strided(view, storage, recipe->rank, sizes, strides, offset);
    clt_release(storage);
    return status;
}

/* As likely as not to suit the input's shape, as sizes, dims or cuts. */
static void draw_list(clt_arg *arg, int64_t *list, builder *build) {
    const trial *recipe = build->recipe;
    const int64_t style = between(&build->params, 0, 3);
    const size_t counts[] = {(size_t)recipe->rank, (size_t)recipe->rank, 1, 2};
    for (int i = 0; i < TRIAL_RANK; i++) {
        const int64_t choices[] = {recipe->rank - 1 - i, recipe->sizes[i], -1,
                                   i ? recipe->sizes[0] - 1 : 1};
        list[i] = choices[style];
    }
    *arg = (clt_arg){CLT_ARG_INTS, .ints = {counts[style], list}};
}

static void draw_plain_arg(clt_arg *arg, builder *build, int number) {
    static const int64_t integers[] = {0, 1, 1, 1, 2, 2, 3, 3, 5};
    const unsigned accepts = build->recipe->op->params[number].accepts;
    const int pooled = pooled_dims(build->recipe->op);
    uint64_t *random = &build->params;
    if (accepts & CLT_ARG_SCALAR) {
        const int64_t whole = between(random, 2, 99) *
                              (clt_dtype_is_float(build->recipe->dtypes[0]) || number > 1 ? -1 : 1);
        const bool fraction = clt_dtype_is_float(build->recipe->dtypes[0]);
        *arg = (clt_arg){CLT_ARG_SCALAR,
                         .scalar = fraction ? clt_float((double)whole / 7) : clt_int(whole)};
    } else if (accepts & CLT_ARG_BOOL) {
        *arg = (clt_arg){CLT_ARG_BOOL, .flag = !one_in(random, 4)};
    } else if (accepts & CLT_ARG_DTYPE) {
        *arg =
            (clt_arg){CLT_ARG_DTYPE, .dtype = build->recipe->dtypes[1] == build->recipe->dtypes[0]
                                                  ? CLT_FLOAT32
                                                  : build->recipe->dtypes[1]};
    } else if (pooled) {
        for (int i = 0; i < pooled; i++)
            build->lists[number][i] = PICK(random, integers) + (number == 1);
        *arg = (clt_arg){CLT_ARG_INTS, .ints = {(size_t)pooled, build->lists[number]}};
    } else if ((accepts & CLT_ARG_INT) && (!(accepts & CLT_ARG_INTS) || one_in(random, 2))) {
        *arg = (clt_arg){CLT_ARG_INT, .integer = PICK(random, integers)};
    } else {
        draw_list(arg, build->lists[number], build);
    }
}

static clt_status draw_args(builder *build) {
    const trial *recipe = build->recipe;
    for (int i = 0; i < recipe->op->param_count; i++) {
        const clt_param *param = &recipe->op->params[i];
        const bool is_tensor = param->accepts == CLT_ARG_TENSOR ||
                               (param->accepts == (CLT_ARG_TENSOR | CLT_ARG_SCALAR) &&
                                !(i > 0 && recipe->scalar_other));
        if (is_tensor) {
            clt_tensor *view = NULL;
            const bool allow_zero = i == 0 || (recipe->layout_seed && recipe->value_seed % 8 == 0);
            const clt_status status =
                make_view(&view, build, recipe->dtypes[i > 0], i > 0, allow_zero);
            if (status != CLT_OK)
                return status;
            build->call.args[i] = (clt_arg){CLT_ARG_TENSOR, .tensor = view};
        } else if (!param->default_text || (recipe->param_seed && one_in(&build->params, 2))) {
            draw_plain_arg(&build->call.args[i], build, i);
        }
    }
    return CLT_OK;
}

static clt_status call_op(builder *build) {
    const clt_op *op = build->recipe->op;
    clt_tensor *outs[CLT_MAX_OUTS] = {0};
    clt_tensor *own_out = NULL;
    const int64_t target = op->family == CLT_FAMILY_ELEMENTWISE && build->recipe->layout_seed
                               ? between(&build->layout, 0, 2)
                               : 0;
    clt_status status =
        target == 1 ? make_view(&own_out, build, build->recipe->dtypes[0], false, true) : CLT_OK;
    outs[0] = target == 2 ? (clt_tensor *)build->call.args[0].tensor : own_out;
    clt_tensor_list results = {0};
    if (status == CLT_OK)
        status = clt_call(&results, op, build->call.args, outs);
    /* A view runs no kernel until it is read. */
    const bool makes_views = op->family == CLT_FAMILY_SPLIT || op->family == CLT_FAMILY_VIEW;
    for (size_t i = 0; makes_views && i < results.count && i < 3 && status == CLT_OK; i++) {
        clt_tensor *copy = NULL;
        status = clt_cast(&copy, results.items[i], clt_dtype_of(results.items[i]));
        clt_release(copy);
    }
    clt_list_release(&results);
    clt_release(own_out);
    return status;
}

clt_status run_trial(const trial *recipe, clt_context *context) {
    builder build = {recipe,
                     context,
                     recipe->layout_seed,
                     recipe->param_seed,
                     recipe->value_seed,
                     {.op = recipe->op},
                     {{0}}};
    clt_status status = draw_args(&build);
    if (status == CLT_OK)
        status = call_op(&build);
    for (int i = 0; i < CLT_MAX_PARAMS; i++) {
        if (build.call.args[i].kind == CLT_ARG_TENSOR)
            clt_release((clt_tensor *)build.call.args[i].tensor);
    }
    return status;
}
