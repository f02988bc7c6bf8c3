/* Calls an op by its row of the table. */
#include "check/checker.h"
#include "ops/op_table.h"

#include <stdlib.h>

static clt_status check_args(const clt_op *op, const clt_arg *args) {
    for (int i = 0; i < op->param_count; i++)
        CLT_TRY(clt_check_arg(&op->params[i], &args[i]));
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

static bool is_checked(const clt_op_row *row, const clt_arg *args) {
    return row->computes && clt_needs_check(clt_first_tensor(args, (size_t)row->op.param_count));
}

static clt_status call(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                       clt_tensor *const *outs) {
    CLT_REQUIRE(results);
    CLT_REQUIRE(op);
    CLT_REQUIRE(args);
    CLT_TRY(check_args(op, args));
    CLT_TRY(check_outs(op, outs));
    const clt_op_row *row = (const clt_op_row *)op;
    if (is_checked(row, args))
        return clt_checked_call(results, op, args, outs);
    if (op->family == CLT_FAMILY_SPLIT)
        return row->call(results, args, row->which);

    clt_tensor_list list = {1, malloc(CLT_MAX_OUTS * sizeof(clt_tensor *))};
    if (!list.items)
        return clt_out_of_memory(CLT_MAX_OUTS * sizeof(clt_tensor *));
    for (int i = 0; i < CLT_MAX_OUTS; i++)
        list.items[i] = outs ? outs[i] : NULL;
    const clt_status status = row->call(&list, args, row->which);
    for (int i = 0; outs && i < op->out_count; i++)
        list.items[i] = outs[i] ? NULL : list.items[i];
    if (status == CLT_OK)
        *results = list;
    else
        free(list.items);
    return status;
}

clt_status clt_call(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                    clt_tensor *const *outs) {
    return CLT_PUBLIC_CALL(op ? op->name : "call", call(results, op, args, outs));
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

clt_status clt_call_for(clt_tensor **out, clt_tensor **indices, const char *op,
                        const clt_arg *args) {
    clt_tensor *outs[CLT_MAX_OUTS] = {out ? *out : NULL, indices ? *indices : NULL};
    CLT_TRY(clt_call_into(outs, clt_op_find(op), args));
    clt_tensor **const slots[] = {out, indices};
    for (int i = 0; i < 2; i++) {
        if (slots[i])
            *slots[i] = outs[i];
        else
            clt_release(outs[i]);
    }
    return CLT_OK;
}

static clt_status call_row(const clt_op_row *row, clt_tensor **out, clt_tensor **indices,
                           const clt_arg *args) {
    CLT_REQUIRE(out);
    if (out == indices)
        return clt_fail(CLT_BAD_ARGUMENT, "out and indices are the same tensor");
    CLT_TRY(check_args(&row->op, args));
    if (is_checked(row, args))
        return clt_call_for(out, indices, row->op.name, args);
    clt_tensor *items[] = {*out, indices ? *indices : NULL};
    CLT_TRY(row->call(&(clt_tensor_list){1, items}, args, row->which));
    *out = items[0];
    if (indices)
        *indices = items[1];
    else
        clt_release(items[1]);
    return CLT_OK;
}

clt_status clt_call_row(const clt_op_row *row, clt_tensor **out, clt_tensor **indices,
                        const clt_arg *args) {
    return CLT_PUBLIC_CALL(row->op.name, call_row(row, out, indices, args));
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
