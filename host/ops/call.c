/* The one way into every op: check the arguments, infer, and lower. */
#include "ops/op.h"

#include <string.h>

/* Set while this thread is inside a hook. */
static _Thread_local bool is_in_hook;

bool clt_is_hooked(const clt_context *context) {
    return context && context->hook && !is_in_hook;
}

static clt_status call_hook(clt_op_call *call) {
    const clt_op *op = &call->row->op;
    clt_call_hook *hook = call->context->hook;
    clt_tensor *outs[CLT_MAX_OUTS] = {0};
    memcpy(outs, call->outs, op->out_count * sizeof(clt_tensor *));
    clt_tensor_list results = {0};
    pthread_mutex_lock(&hook->lock);
    is_in_hook = true;
    const clt_status status = hook->call(&results, op, call->args, outs);
    is_in_hook = false;
    pthread_mutex_unlock(&hook->lock);
    CLT_TRY(status);
    call->result_count = (int)results.count;
    for (size_t i = 0; i < results.count; i++)
        call->outs[i] = outs[i] ? outs[i] : results.items[i];
    results.count = 0;
    clt_list_release(&results);
    return CLT_OK;
}

/* `outs` has room for the op's results, which it receives. A split's go to `pieces`. */
CLT_FLATTEN static clt_status make_call(int *result_count, clt_tensor **outs,
                                        clt_tensor_list *pieces, const clt_op_row *row,
                                        const clt_arg *args) {
    const clt_op_logic *logic = row->logic;
    CLT_TRY(clt_check_args(&row->op, args));
    clt_op_call call; /* clearing all of it would slow a small op down */
    call.row = row;
    call.args = args;
    call.outs = outs;
    call.context = clt_context_of(clt_first_tensor(args, (size_t)row->op.param_count));
    call.result_count = 1;
    call.returns_view = false;
    call.has_work = !logic->run || logic->run_launches;
    if (!logic->run)
        CLT_TRY(logic->infer(&call));
    if (call.has_work && clt_is_hooked(call.context))
        CLT_TRY(call_hook(&call));
    else
        CLT_TRY(logic->run ? logic->run(&call, pieces) : clt_lower_call(&call));
    *result_count = call.result_count;
    return CLT_OK;
}

static clt_status check_outs(const clt_op *op, clt_tensor *const *outs) {
    static const char *const counts[] = {"no out", "one out", "two outs"};
    for (int i = op->out_count; outs && i < CLT_MAX_OUTS; i++) {
        if (outs[i])
            return clt_fail(CLT_BAD_ARGUMENT, "this op takes %s", counts[op->out_count]);
    }
    return CLT_OK;
}

static clt_status call_for_list(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                                clt_tensor *const *outs) {
    CLT_REQUIRE(results);
    CLT_REQUIRE(op);
    CLT_REQUIRE(args);
    CLT_TRY(check_outs(op, outs));
    const clt_op_row *row = (const clt_op_row *)op;
    int count = 0;
    if (op->family == CLT_FAMILY_SPLIT)
        return make_call(&count, (clt_tensor *[CLT_MAX_OUTS]){0}, results, row, args);

    clt_tensor_list list;
    CLT_TRY(clt_allocate_list(&list, CLT_MAX_OUTS));
    for (int i = 0; i < CLT_MAX_OUTS; i++)
        list.items[i] = outs ? outs[i] : NULL;
    const clt_status status = make_call(&count, list.items, NULL, row, args);
    if (status != CLT_OK) {
        clt_list_release(&list);
        return status;
    }
    list.count = (size_t)count;
    for (int i = 0; outs && i < count; i++) {
        if (outs[i]) /* the caller has this result already */
            list.items[i] = NULL;
    }
    *results = list;
    return CLT_OK;
}

clt_status clt_call(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                    clt_tensor *const *outs) {
    return CLT_PUBLIC_CALL(op ? op->name : "call", call_for_list(results, op, args, outs));
}

clt_status clt_call_into(clt_tensor **outs, const clt_op *op, const clt_arg *args) {
    clt_tensor_list results = {0};
    CLT_TRY(clt_call(&results, op, args, outs));
    for (size_t i = 0; i < results.count; i++) {
        if (!outs[i]) {
            outs[i] = results.items[i];
            results.items[i] = NULL;
        }
    }
    clt_list_release(&results);
    return CLT_OK;
}

static clt_status call_row(const clt_op_row *row, clt_tensor **out, clt_tensor **indices,
                           const clt_arg *args) {
    CLT_REQUIRE(out);
    if (out == indices)
        return clt_fail(CLT_BAD_ARGUMENT, "out and indices are the same tensor");
    clt_tensor *outs[CLT_MOST_INFERRED] = {*out, indices ? *indices : NULL};
    int count = 0;
    CLT_TRY(make_call(&count, outs, NULL, row, args));
    *out = outs[0];
    if (indices)
        *indices = outs[1];
    else
        clt_release(outs[1]);
    return CLT_OK;
}

clt_status clt_call_row(const clt_op_row *row, clt_tensor **out, clt_tensor **indices,
                        const clt_arg *args) {
    return CLT_PUBLIC_CALL(row->op.name, call_row(row, out, indices, args));
}

clt_status clt_call_for_handle(const clt_op_row *row, clt_tensor **result, const clt_arg *args) {
    clt_tensor *made = NULL;
    CLT_TRY(call_row(row, &made, NULL, args));
    if (result)
        *result = made;
    else
        clt_release(made);
    return CLT_OK;
}

clt_status clt_warm_up(const clt_op *op, const clt_arg *args) {
    clt_tensor_list results = {0};
    clt_warming_up = true;
    clt_status status = clt_call(&results, op, args, NULL);
    clt_warming_up = false;
    if (status == CLT_OK && results.count > 0)
        status = clt_synchronize(clt_context_of(results.items[0]));
    clt_list_release(&results);
    return status;
}
