/* Makes calls of any op from its row of the table. One that the op refuses is simply no trial. */
#include "selftest.h"

enum { LIST_ITEMS = 3 };

typedef struct {
    const trial *recipe;
    clt_context *context;
    uint64_t layout, params, values; /* three streams, so that a smaller shape keeps its layout */
    op_call call;
    int64_t lists[CLT_MAX_PARAMS][TRIAL_RANK];
    clt_arg items[LIST_ITEMS];
    char formula[1024];
} builder;

/* The op's name is the table's only word on how many dims it pools. */
static int pooled_dims(const clt_op *op) {
    return op->family == CLT_FAMILY_POOL ? *strpbrk(op->name, "123") - '0' : 0;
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
    const bool plain =
        number == 0 && (op->family == CLT_FAMILY_ELEMENTWISE || op->family == CLT_FAMILY_FUSED);
    if (!plain || op->family == CLT_FAMILY_FUSED)
        recipe.param_seed = next_random(random) | 1;
    if (plain)
        return recipe;
    recipe.layout_seed = next_random(random) | 1;
    recipe.scalar_other = one_in(random, 5);
    recipe.rank = pooled ? pooled + (int)between(random, 1, 2) : (int)between(random, 0, 4);
    /* Long lines are reduced in parts. */
    const bool has_parts = op->family == CLT_FAMILY_REDUCTION || op->family == CLT_FAMILY_MOVEMENT;
    const int64_t long_dim = has_parts && one_in(random, 3) ? between(random, 0, recipe.rank) : -1;
    int64_t room = long_dim >= 0 ? 40 : mix_dtypes ? 3000 : 40000;
    for (int dim = recipe.rank - 1; dim >= 0; dim--) {
        const int64_t size = pooled > 1 && dim >= recipe.rank - pooled
                                 ? between(random, 1, 48 / pooled)
                                 : PICK(random, sizes);
        recipe.sizes[dim] = dim == long_dim ? between(random, 1000, 9000) : size <= room ? size : 1;
        room /= dim == long_dim ? 1 : recipe.sizes[dim];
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

static void draw_text(clt_arg *arg, builder *build, const clt_param *param) {
    int choices = 0;
    while (param->choices && param->choices[choices])
        choices++;
    if (!choices)
        draw_formula(build->formula, sizeof build->formula, LIST_ITEMS, &build->params);
    *arg = (clt_arg){CLT_ARG_TEXT,
                     .text = choices ? param->choices[between(&build->params, 0, choices - 1)]
                                     : build->formula};
}

static void draw_plain_arg(clt_arg *arg, builder *build, int number) {
    static const int64_t integers[] = {0, 1, 1, 1, 2, 2, 3, 3, 5};
    const clt_param *param = &build->recipe->op->params[number];
    const unsigned accepts = param->accepts;
    const int pooled = pooled_dims(build->recipe->op);
    uint64_t *random = &build->params;
    if (accepts & CLT_ARG_TEXT) {
        draw_text(arg, build, param);
    } else if (strcmp(param->name, "decimals") == 0) {
        *arg = clt_scalar_arg(clt_int(between(random, -2, 2)));
    } else if (strcmp(param->name, "k") == 0 && one_in(random, 2)) {
        *arg = (clt_arg){CLT_ARG_INT, .integer = between(random, 1, 1200)};
    } else if (strcmp(param->name, "pad") == 0) {
        for (int i = 0; i < 4; i++)
            build->lists[number][i] = between(random, -1, 3);
        *arg = (clt_arg){CLT_ARG_INTS, .ints = {one_in(random, 2) ? 2 : 4, build->lists[number]}};
    } else if (accepts & CLT_ARG_SCALAR) {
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
    } else if (pooled && (accepts & CLT_ARG_INTS)) {
        for (int i = 0; i < pooled; i++)
            build->lists[number][i] =
                PICK(random, integers) + (strstr(param->name, "_size") != NULL);
        *arg = (clt_arg){CLT_ARG_INTS, .ints = {(size_t)pooled, build->lists[number]}};
    } else if ((accepts & CLT_ARG_INT) && (!(accepts & CLT_ARG_INTS) || one_in(random, 2))) {
        *arg = (clt_arg){CLT_ARG_INT, .integer = PICK(random, integers)};
    } else {
        draw_list(arg, build->lists[number], build);
    }
}

/* The input's shape, for gather, or a list. The dim is the argument before. */
static clt_status make_index(clt_tensor **index, builder *build) {
    const trial *recipe = build->recipe;
    const clt_tensor *input = build->call.args[0].tensor;
    const int64_t dim = build->call.args[1].integer;
    const bool is_list = strcmp(recipe->op->name, "gather") != 0;
    clt_tensor *positions = NULL;
    clt_status status = make_positions(&positions, build->context, is_list ? 7 : clt_numel(input),
                                       dim < recipe->rank ? recipe->sizes[dim] : 1, &build->values);
    if (status == CLT_OK)
        status = clt_reshape(index, positions, is_list ? 1 : recipe->rank,
                             is_list ? clt_sizes(positions) : recipe->sizes);
    clt_release(positions);
    return status;
}

/* A backward pass takes a forward pass's indices, and its values serve as the gradient. */
static clt_status run_forward(builder *build) {
    char name[32];
    snprintf(name, sizeof name, "max_pool%dd", pooled_dims(build->recipe->op));
    clt_arg *args = build->call.args;
    const clt_arg forward[] = {
        args[1], args[2], args[3], args[4], args[5], args[6], {CLT_ARG_BOOL, .flag = true}};
    clt_tensor_list results = {0};
    const clt_status status = clt_call(&results, clt_op_find(name), forward, NULL);
    if (status == CLT_OK) {
        clt_arg_release(&args[0]);
        args[0] = clt_tensor_arg(results.items[0]);
        args[7] = clt_tensor_arg(results.items[1]);
        results.count = 0;
    }
    clt_list_release(&results);
    return status;
}

static clt_status draw_tensor(clt_arg *arg, builder *build, const clt_param *param, int number) {
    const trial *recipe = build->recipe;
    const bool is_first = number == 0 || strcmp(param->name, "input") == 0;
    const bool allow_zero =
        is_first || is_mask(param) || (recipe->layout_seed && recipe->value_seed % 8 == 0);
    const bool broadcasts = !is_first && recipe->op->family != CLT_FAMILY_MOVEMENT;
    clt_tensor *made = NULL;
    if (strcmp(param->name, "indices") == 0)
        return run_forward(build);
    const clt_status status =
        strcmp(param->name, "index") == 0
            ? make_index(&made, build)
            : make_view(&made, build, is_mask(param) ? CLT_BOOL : recipe->dtypes[!is_first],
                        broadcasts, allow_zero);
    *arg = clt_tensor_arg(made);
    return status;
}

static clt_status draw_args(builder *build) {
    const trial *recipe = build->recipe;
    clt_status status = CLT_OK;
    for (int i = 0; i < recipe->op->param_count && status == CLT_OK; i++) {
        const clt_param *param = &recipe->op->params[i];
        const bool is_number = i == recipe->op->param_count - 1 &&
                               (recipe->scalar_other || strcmp(param->name, "value") == 0);
        if (param->accepts == CLT_ARG_TENSOR ||
            (param->accepts == (CLT_ARG_TENSOR | CLT_ARG_SCALAR) && !is_number &&
             !(i == 1 && recipe->scalar_other))) {
            status = draw_tensor(&build->call.args[i], build, param, i);
        } else if (param->accepts == CLT_ARG_LIST) {
            build->call.args[i] = (clt_arg){CLT_ARG_LIST, .list = {LIST_ITEMS, build->items}};
            for (int item = 0; item < LIST_ITEMS && status == CLT_OK; item++)
                status = draw_tensor(&build->items[item], build, param, item);
        } else if (!param->default_text || (recipe->param_seed && one_in(&build->params, 2))) {
            draw_plain_arg(&build->call.args[i], build, i);
        }
    }
    return status;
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
                     .call = {.op = recipe->op}};
    clt_status status = draw_args(&build);
    if (status == CLT_OK)
        status = call_op(&build);
    for (int i = 0; i < CLT_MAX_PARAMS; i++) {
        if (build.call.args[i].kind == CLT_ARG_TENSOR)
            clt_arg_release(&build.call.args[i]);
    }
    for (int i = 0; i < LIST_ITEMS; i++)
        clt_arg_release(&build.items[i]);
    return status;
}
