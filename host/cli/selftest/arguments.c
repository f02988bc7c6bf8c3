/* Random arguments for any op, chosen by the roles of its parameters. They need only be valid most
 * of the time, since selftest draws another trial in place of one that the op refuses. */
#include "selftest.h"

/* The position of the op's first parameter with this role, or -1. */
static int param_with_role(const clt_op *op, clt_role role) {
    for (int i = 0; i < op->param_count; i++) {
        if (op->params[i].role == role)
            return i;
    }
    return -1;
}

/* The input's size along the op's dim, which is dim 0 if the op has no such parameter. */
static int64_t size_along_dim(const trial_call *call) {
    const selftest_trial *trial = call->trial;
    const int param = param_with_role(trial->op, CLT_ROLE_DIM);
    int64_t dim = 0;
    if (param >= 0) {
        const clt_arg *arg = &call->args[param];
        if (arg->kind == CLT_ARG_ABSENT)
            arg = &trial->op->params[param].default_value;
        if (arg->kind == CLT_ARG_INT)
            dim = arg->integer < 0 ? arg->integer + trial->rank : arg->integer;
    }
    return dim >= 0 && dim < trial->rank ? trial->sizes[dim] : 1;
}

/* How many of the input's last dims the argument with the role CLT_ROLE_LAST_SIZES covers. */
static int last_dim_count(const trial_call *call) {
    const int param = param_with_role(call->trial->op, CLT_ROLE_LAST_SIZES);
    if (param >= 0 && call->args[param].kind == CLT_ARG_INTS)
        return (int)call->args[param].ints.count;
    return call->trial->rank > 0 ? 1 : 0;
}

static int64_t draw_integer(trial_call *call, clt_role role) {
    static const int64_t small_counts[] = {1, 1, 1, 2, 2, 3, 3, 5};
    static const int64_t paddings[] = {0, 1, 1, 2};
    const selftest_trial *trial = call->trial;
    uint64_t *random = &call->param_random;
    switch (role) {
    case CLT_ROLE_DIM:
        return random_between(random, -trial->rank, trial->rank - 1);
    case CLT_ROLE_POSITION:
        return random_between(random, 0, size_along_dim(call) / 2);
    case CLT_ROLE_COUNT:
        if (one_in(random, 2)) {
            const int64_t size = size_along_dim(call);
            return random_between(random, 1, size < 1200 ? size : 1200);
        }
        return one_in(random, 9) ? 0 : RANDOM_ITEM(random, small_counts);
    case CLT_ROLE_LAST_SIZES:
        return trial->rank > 0 ? trial->sizes[trial->rank - 1] : 1;
    case CLT_ROLE_PADDING:
        return random_between(random, -1, 3);
    case CLT_ROLE_GROUPS:
        return count_groups(trial);
    case CLT_ROLE_OUTPUT_PADDING:
    case CLT_ROLE_STRIDES:
        return random_between(random, 0, 1);
    case CLT_ROLE_WINDOW_SIZE:
    case CLT_ROLE_OUTPUT_SIZE:
        return one_in(random, 9) ? 1 : RANDOM_ITEM(random, small_counts) + 1;
    case CLT_ROLE_WINDOW_PADDING:
        return RANDOM_ITEM(random, paddings);
    default:
        return RANDOM_ITEM(random, small_counts);
    }
}

/* This and the next three functions fill a list, and return its length. */
static int draw_distinct_dims(int64_t *list, trial_call *call, int count) {
    const int rank = call->trial->rank;
    for (int i = 0; i < rank; i++) {
        const int other = (int)random_between(&call->param_random, 0, i);
        list[i] = list[other];
        list[other] = i;
    }
    return count < rank ? count : rank;
}

static int copy_last_sizes(int64_t *list, const selftest_trial *trial, int count) {
    for (int i = 0; i < count && i < trial->rank; i++)
        list[i] = trial->sizes[trial->rank - count + i];
    return count;
}

static int draw_integers(int64_t *list, trial_call *call, clt_role role, int count) {
    for (int i = 0; i < count; i++)
        list[i] = draw_integer(call, role);
    return count;
}

static int draw_list(int64_t *list, trial_call *call, clt_role role) {
    const selftest_trial *trial = call->trial;
    uint64_t *random = &call->param_random;
    switch (role) {
    case CLT_ROLE_DIM:
        return draw_distinct_dims(list, call, (int)random_between(random, 1, trial->rank));
    case CLT_ROLE_PERMUTATION:
        return draw_distinct_dims(list, call, trial->rank);
    case CLT_ROLE_LAST_SIZES:
        return copy_last_sizes(list, trial,
                               trial->rank > 0 ? (int)random_between(random, 1, trial->rank) : 0);
    case CLT_ROLE_SHAPE:
        list[0] = -1;
        return one_in(random, 2) ? 1 : copy_last_sizes(list, trial, trial->rank);
    case CLT_ROLE_SECTIONS:
        /* The two numbers are valid both as the sizes of pieces and as positions to cut at. */
        list[0] = random_between(random, 0, size_along_dim(call));
        list[1] = size_along_dim(call) - list[0];
        return 2;
    case CLT_ROLE_PADDING:
        return draw_integers(list, call, role, one_in(random, 2) ? 2 : 4);
    default:
        return draw_integers(list, call, role,
                             trial->op->window_rank > 0 ? trial->op->window_rank : trial->rank);
    }
}

static clt_scalar draw_number(trial_call *call, clt_role role) {
    static const double epsilons[] = {1e-12, 1e-6, 1e-3, 0.1};
    uint64_t *random = &call->param_random;
    if (role == CLT_ROLE_DECIMALS)
        return clt_int(random_between(random, -2, 2));
    if (role == CLT_ROLE_PROBABILITY)
        return clt_float(0);
    if (role == CLT_ROLE_EPSILON)
        return clt_float(RANDOM_ITEM(random, epsilons));
    const int64_t magnitude = random_between(random, 2, 99);
    const int64_t number = one_in(random, 2) ? magnitude : -magnitude;
    if (clt_dtype_is_float(call->trial->input_dtype))
        return clt_float((double)number / 7);
    /* An integer cannot be raised to a negative power. */
    return clt_int(role == CLT_ROLE_EXPONENT ? magnitude : number);
}

static const char *draw_text(trial_call *call, const clt_param *param) {
    if (param->role == CLT_ROLE_FORMULA) {
        draw_formula(call->formula, sizeof call->formula, TENSORS_PER_LIST, &call->param_random);
        return call->formula;
    }
    int count = 0;
    while (param->choices && param->choices[count])
        count++;
    return count > 0 ? param->choices[random_between(&call->param_random, 0, count - 1)] : "";
}

static clt_arg draw_non_tensor(trial_call *call, int position) {
    const selftest_trial *trial = call->trial;
    const clt_param *param = &trial->op->params[position];
    if ((param->accepts & CLT_ARG_TEXT) &&
        (!(param->accepts & CLT_ARG_INTS) || one_in(&call->param_random, 4)))
        return (clt_arg){CLT_ARG_TEXT, .text = draw_text(call, param)};
    if (param->accepts & CLT_ARG_SCALAR)
        return clt_scalar_arg(draw_number(call, param->role));
    if (param->accepts & CLT_ARG_BOOL)
        return (clt_arg){CLT_ARG_BOOL, .flag = !one_in(&call->param_random, 4)};
    if (param->accepts == CLT_ARG_DTYPE ||
        ((param->accepts & CLT_ARG_DTYPE) && one_in(&call->param_random, 2))) {
        const bool has_one_dtype = trial->other_dtype == trial->input_dtype;
        return (clt_arg){CLT_ARG_DTYPE, .dtype = has_one_dtype ? CLT_FLOAT32 : trial->other_dtype};
    }
    const bool takes_list = param->accepts & CLT_ARG_INTS;
    const int one_integer_in = trial->op->window_rank > 0 ? 4 : 2;
    if (!takes_list ||
        ((param->accepts & CLT_ARG_INT) && one_in(&call->param_random, one_integer_in)))
        return (clt_arg){CLT_ARG_INT, .integer = draw_integer(call, param->role)};
    int64_t *list = call->integer_lists[position];
    return (clt_arg){CLT_ARG_INTS, .ints = {(size_t)draw_list(list, call, param->role), list}};
}

static tensor_request request_for(const trial_call *call, clt_role role, bool is_input) {
    const selftest_trial *trial = call->trial;
    const bool may_broadcast = trial->op->family != CLT_FAMILY_MOVEMENT;
    if (is_input)
        return (tensor_request){.dtype = trial->input_dtype};
    if (role == CLT_ROLE_MASK)
        return (tensor_request){.dtype = CLT_BOOL, .may_broadcast = may_broadcast};
    if (role == CLT_ROLE_WEIGHTS)
        return (tensor_request){.dtype = trial->input_dtype,
                                .first_dim = trial->rank - last_dim_count(call)};
    return (tensor_request){.dtype = trial->other_dtype,
                            .may_broadcast = may_broadcast,
                            .nonzero = !trial->allows_zero_divisor};
}

/* The input is the op's first operand, or the first item of its list of operands. */
static clt_status draw_tensor_arg(clt_arg *arg, trial_call *call, clt_role role, bool is_input) {
    const selftest_trial *trial = call->trial;
    clt_tensor *tensor = NULL;
    clt_status status = CLT_OK;
    if (role == CLT_ROLE_INDEX)
        status = draw_positions(&tensor, call, trial->rank, trial->sizes, size_along_dim(call));
    else if (role == CLT_ROLE_INDEX_LIST)
        status = draw_positions(&tensor, call, 1, (int64_t[]){7}, size_along_dim(call));
    else
        status = draw_tensor(&tensor, call, request_for(call, role, is_input));
    *arg = clt_tensor_arg(tensor);
    return status;
}

static bool gets_tensor(const trial_call *call, int position) {
    const clt_param *param = &call->trial->op->params[position];
    if (param->accepts == CLT_ARG_TENSOR)
        return true;
    if (!(param->accepts & CLT_ARG_TENSOR) || param->role == CLT_ROLE_FILL_VALUE ||
        param->role == CLT_ROLE_SECTIONS)
        return false;
    return position == 0 || !call->trial->prefers_numbers;
}

static bool keeps_default(trial_call *call, const clt_param *param, bool is_tensor) {
    if (is_required(param) || param->role == CLT_ROLE_GROUPS)
        return false;
    if (call->trial->param_seed == 0)
        return !is_tensor;
    return one_in(&call->param_random, is_tensor ? 4 : 2);
}

static clt_status draw_argument(trial_call *call, int position) {
    const clt_op *op = call->trial->op;
    const clt_param *param = &op->params[position];
    clt_arg *arg = &call->args[position];
    const bool is_tensor = gets_tensor(call, position);
    const bool is_from_forward =
        param->role == CLT_ROLE_GRADIENT || param->role == CLT_ROLE_SAVED_INDICES;
    if (is_from_forward || keeps_default(call, param, is_tensor))
        return CLT_OK;
    if (is_tensor && op->family == CLT_FAMILY_ATTENTION) {
        *arg = clt_tensor_arg(NULL);
        return draw_attention_tensor((clt_tensor **)&arg->tensor, call, position);
    }
    if (is_tensor && is_product(op)) {
        *arg = clt_tensor_arg(NULL);
        return draw_product_tensor((clt_tensor **)&arg->tensor, call, position);
    }
    if (is_tensor)
        return draw_tensor_arg(arg, call, param->role,
                               position == param_with_role(op, CLT_ROLE_OPERAND));
    if (param->accepts != CLT_ARG_LIST) {
        *arg = draw_non_tensor(call, position);
        return CLT_OK;
    }
    *arg = (clt_arg){CLT_ARG_LIST, .list = {TENSORS_PER_LIST, call->tensor_list}};
    clt_status status = CLT_OK;
    for (int i = 0; i < TENSORS_PER_LIST && status == CLT_OK; i++)
        status = draw_tensor_arg(&call->tensor_list[i], call, param->role, i == 0);
    return status;
}

static void move_result_to_arg(trial_call *call, clt_role role, clt_tensor_list *results,
                               size_t index) {
    const int position = param_with_role(call->trial->op, role);
    if (position < 0 || index >= results->count)
        return;
    call->args[position] = clt_tensor_arg(results->items[index]);
    results->items[index] = NULL;
}

/* Runs the forward op of a backward pass, whose values then serve as the gradient. It shares the
 * backward pass's arguments, and its own flags are set so that it returns its indices too. */
static clt_status run_forward_op(trial_call *call) {
    const clt_op *backward = call->trial->op;
    const clt_op *forward = clt_op_find(backward->forward);
    clt_arg args[CLT_MAX_PARAMS] = {0};
    for (int i = 0; i < forward->param_count; i++) {
        const int shared = clt_op_param_index(backward, forward->params[i].name);
        if (shared >= 0)
            args[i] = call->args[shared];
        else if (forward->params[i].accepts == CLT_ARG_BOOL)
            args[i] = (clt_arg){CLT_ARG_BOOL, .flag = true};
    }
    clt_tensor_list results = {0};
    const clt_status status = clt_call(&results, forward, args, NULL);
    if (status == CLT_OK) {
        move_result_to_arg(call, CLT_ROLE_GRADIENT, &results, 0);
        move_result_to_arg(call, CLT_ROLE_SAVED_INDICES, &results, 1);
    }
    clt_list_release(&results);
    return status;
}

/* Positions and counts depend on the op's dim, and the shape of weights on its last sizes. */
static bool is_drawn_first(const clt_param *param) {
    return param->role == CLT_ROLE_DIM || param->role == CLT_ROLE_LAST_SIZES;
}

clt_status draw_arguments(trial_call *call) {
    const clt_op *op = call->trial->op;
    clt_status status = CLT_OK;
    for (int i = 0; i < op->param_count && status == CLT_OK; i++) {
        if (is_drawn_first(&op->params[i]))
            status = draw_argument(call, i);
    }
    for (int i = 0; i < op->param_count && status == CLT_OK; i++) {
        if (!is_drawn_first(&op->params[i]))
            status = draw_argument(call, i);
    }
    if (status == CLT_OK && op->forward)
        status = run_forward_op(call);
    return status;
}

void release_arguments(trial_call *call) {
    for (int i = 0; i < CLT_MAX_PARAMS; i++) {
        if (call->args[i].kind == CLT_ARG_TENSOR)
            clt_arg_release(&call->args[i]);
    }
    for (int i = 0; i < TENSORS_PER_LIST; i++)
        clt_arg_release(&call->tensor_list[i]);
}
