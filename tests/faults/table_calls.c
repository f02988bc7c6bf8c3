#include "table_calls.h"

#include <stdlib.h>
#include <string.h>

enum { ATTEMPTS = 3000 };

/* What a parameter may be given. Add to these when a new op accepts none of them. */
static const shape shapes[] = {{3, {2, 4, 4}}, {4, {2, 2, 4, 4}}, {1, {4}}, {2, {4, 4}}, {0},
                               {2, {2, 4}}};
static const shape lists[] = {{1, {2}},       {1, {1}},       {2, {1, 1}},       {2, {2, 2}},
                              {3, {2, 1, 0}}, {3, {2, 4, 4}}, {4, {1, 1, 1, 1}}, {1, {-1}}};
static const int64_t integers[] = {2, 1, 0};
static const clt_dtype other_dtypes[] = {CLT_INT64, CLT_BOOL};

#define PICK(seed, choices) (choices)[rand_r(seed) % COUNT(choices)]

/* Every element is a valid divisor, and those of the other dtypes are valid indices. */
static clt_tensor *draw_tensor(unsigned *seed, clt_dtype dtype, bool mixed) {
    const shape extents = PICK(seed, shapes);
    const bool other = mixed && rand_r(seed) % 2;
    const clt_dtype own = other ? PICK(seed, other_dtypes) : dtype;
    clt_tensor *numbers = NULL;
    clt_tensor *tensor = NULL;
    int8_t values[256];
    for (size_t i = 0; i < sizeof values; i++)
        values[i] = (int8_t)(other ? 1 : 1 + i * 7 % 11);
    OK(clt_from_data(&numbers, reference, CLT_INT8, extents.rank, extents.sizes, values));
    OK(clt_cast(&tensor, numbers, own));
    clt_release(numbers);
    return tensor;
}

static clt_arg draw_list(unsigned *seed, clt_dtype dtype) {
    static clt_arg items[2]; /* one call is in use at a time */
    for (size_t i = 0; i < COUNT(items); i++)
        items[i] = (clt_arg){CLT_ARG_TENSOR, .tensor = draw_tensor(seed, dtype, false)};
    return (clt_arg){CLT_ARG_LIST, .list = {COUNT(items), items}};
}

static clt_arg draw_arg(unsigned *seed, const clt_param *param, clt_dtype dtype, bool mixed) {
    if (param->accepts & CLT_ARG_BOOL)
        return (clt_arg){CLT_ARG_BOOL, .flag = true}; /* which is what asks for more results */
    if (param->default_text && rand_r(seed) % 2)
        return (clt_arg){CLT_ARG_ABSENT};
    if ((param->accepts & CLT_ARG_TENSOR) && (!(param->accepts & CLT_ARG_INT) || mixed))
        return (clt_arg){CLT_ARG_TENSOR, .tensor = draw_tensor(seed, dtype, mixed)};
    if (param->accepts & CLT_ARG_LIST)
        return draw_list(seed, dtype);
    if (param->accepts & CLT_ARG_TEXT)
        return (clt_arg){CLT_ARG_TEXT,
                         .text = param->choices ? param->choices[0] : "a, b: (a + b) * a"};
    if (param->role == CLT_ROLE_LAST_SIZES)
        return (clt_arg){CLT_ARG_INT, .integer = shapes[0].sizes[shapes[0].rank - 1]};
    if (param->accepts & CLT_ARG_INT)
        return (clt_arg){CLT_ARG_INT, .integer = PICK(seed, integers)};
    if (param->accepts & CLT_ARG_INTS) {
        const shape *numbers = &PICK(seed, lists);
        return (clt_arg){CLT_ARG_INTS, .ints = {numbers->rank, numbers->sizes}};
    }
    if (param->accepts & CLT_ARG_SCALAR)
        return (clt_arg){CLT_ARG_SCALAR, .scalar = clt_int(2)};
    if (param->accepts & CLT_ARG_DTYPE)
        return (clt_arg){CLT_ARG_DTYPE, .dtype = dtype == CLT_INT32 ? CLT_FLOAT32 : CLT_INT32};
    return (clt_arg){CLT_ARG_ABSENT};
}

static bool is_accepted(const table_call *call) {
    clt_tensor_list results = {0};
    const bool accepted = clt_call(&results, call->op, call->args, NULL) == CLT_OK &&
                          results.count > 0 && clt_numel(results.items[0]) > 0;
    clt_list_release(&results);
    return accepted;
}

/* Releases the host's tensors, after copying them to the context under test if they are wanted. */
/* NOLINTNEXTLINE(misc-no-recursion): once, for a list */
static void move_tensors(clt_arg *args, size_t count, bool wanted) {
    for (clt_arg *arg = args; arg < args + count; arg++) {
        if (arg->kind == CLT_ARG_LIST)
            move_tensors((clt_arg *)arg->list.items, arg->list.count, wanted);
        if (arg->kind != CLT_ARG_TENSOR)
            continue;
        clt_tensor *moved = NULL;
        if (wanted)
            OK(clt_to_context(&moved, arg->tensor, context));
        clt_release((clt_tensor *)arg->tensor);
        arg->tensor = wanted ? keep(moved) : NULL;
    }
}

bool find_call(table_call *call, const clt_op *op, clt_dtype dtype) {
    unsigned seed = 1;
    bool found = false;
    for (int attempt = 0; attempt < ATTEMPTS && !found; attempt++) {
        *call = (table_call){op};
        for (int i = 0; i < op->param_count; i++)
            call->args[i] = draw_arg(&seed, &op->params[i], dtype, attempt > ATTEMPTS / 10);
        found = is_accepted(call);
        move_tensors(call->args, CLT_MAX_PARAMS, found);
    }
    return found;
}

static clt_status run_call(clt_tensor **results, const void *subject) {
    table_call call = *(const table_call *)subject;
    clt_tensor *own_input = NULL;
    clt_status status = CLT_OK;
    if (call.op->family == CLT_FAMILY_IN_PLACE) {
        status = clt_to_context(&own_input, call.args[0].tensor, context);
        call.args[0].tensor = own_input;
    }
    clt_tensor_list made = {0};
    if (status == CLT_OK)
        status = clt_call(&made, call.op, call.args, NULL);
    for (size_t i = 0; i < made.count && i < MOST_RESULTS; i++) {
        results[i] = made.items[i];
        made.items[i] = NULL;
    }
    clt_list_release(&made);
    clt_release(own_input);
    return status;
}

work work_of(const table_call *call) {
    work job = {call->op->name, run_call, call};
    for (int i = 0; i < CLT_MAX_PARAMS; i++)
        job.inputs[i] = call->args[i].kind == CLT_ARG_TENSOR ? call->args[i].tensor : NULL;
    return job;
}
