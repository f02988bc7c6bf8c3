/* Calls an op by its row of the table. */
#include "check/checker.h"
#include "ops/op_table.h"

#include <stdlib.h>
#include <string.h>

const char *clt_arg_kinds_text(unsigned kinds) {
    switch (kinds) {
    case CLT_ARG_TENSOR:
        return "a tensor";
    case CLT_ARG_SCALAR:
        return "a number";
    case CLT_ARG_TENSOR | CLT_ARG_SCALAR:
        return "a tensor or a number";
    case CLT_ARG_INT:
        return "an integer";
    case CLT_ARG_INTS:
        return "a list of integers";
    case CLT_ARG_INT | CLT_ARG_INTS:
        return "an integer or a list of integers";
    case CLT_ARG_INT | CLT_ARG_INTS | CLT_ARG_TENSOR:
        return "an integer, a list of integers or a tensor";
    case CLT_ARG_BOOL:
        return "true or false";
    case CLT_ARG_DTYPE:
        return "a dtype";
    default:
        return "of another kind";
    }
}

int clt_op_param_index(const clt_op *op, const char *name) {
    for (int i = 0; op && name && i < op->param_count; i++) {
        const clt_param *param = &op->params[i];
        if (strcmp(name, param->name) == 0 || (param->alias && strcmp(name, param->alias) == 0))
            return i;
    }
    return -1;
}

static clt_status check_arg(const clt_param *param, const clt_arg *arg) {
    if (arg->kind == CLT_ARG_ABSENT)
        return param->default_text ? CLT_OK
                                   : clt_fail(CLT_BAD_ARGUMENT, "%s is missing", param->name);
    if (!(arg->kind & param->accepts) || (arg->kind & (arg->kind - 1)))
        return clt_fail(CLT_BAD_DTYPE, "%s must be %s", param->name,
                        clt_arg_kinds_text(param->accepts));
    if ((arg->kind == CLT_ARG_TENSOR && !arg->tensor) ||
        (arg->kind == CLT_ARG_INTS && arg->ints.count > 0 && !arg->ints.values))
        return clt_fail(CLT_BAD_ARGUMENT, "%s is NULL", param->name);
    return CLT_OK;
}

static clt_status check_outs(const clt_op *op, clt_tensor *const *outs) {
    const int most = op->family == CLT_FAMILY_POOL ? 2 : op->family == CLT_FAMILY_ELEMENTWISE;
    for (int i = most; outs && i < CLT_MAX_OUTS; i++) {
        if (outs[i])
            return clt_fail(CLT_BAD_ARGUMENT,
                            most ? "this op takes one out" : "this op takes no out");
    }
    return CLT_OK;
}

static clt_status call(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                       clt_tensor *const *outs) {
    CLT_REQUIRE(results);
    CLT_REQUIRE(op);
    CLT_REQUIRE(args);
    for (int i = 0; i < op->param_count; i++)
        CLT_TRY(check_arg(&op->params[i], &args[i]));
    CLT_TRY(check_outs(op, outs));
    const clt_arg *first_tensor = args[0].kind == CLT_ARG_TENSOR ? &args[0] : &args[1];
    if (first_tensor->kind == CLT_ARG_TENSOR && clt_needs_check(first_tensor->tensor) &&
        clt_op_computes(op))
        return clt_checked_call(results, op, args, outs);
    const clt_op_row *row = (const clt_op_row *)op;
    if (op->family == CLT_FAMILY_SPLIT)
        return row->call(results, args, row->which);

    clt_tensor_list list = {1, malloc(CLT_MAX_OUTS * sizeof(clt_tensor *))};
    if (!list.items)
        return clt_out_of_memory(CLT_MAX_OUTS * sizeof(clt_tensor *));
    for (int i = 0; i < CLT_MAX_OUTS; i++)
        list.items[i] = outs ? outs[i] : NULL;
    const clt_status status = row->call(&list, args, row->which);
    for (int i = 0; outs && i < CLT_MAX_OUTS; i++)
        list.items[i] = outs[i] ? NULL : list.items[i];
    if (status == CLT_OK)
        *results = list;
    else
        free(list.items);
    return status;
}

clt_status clt_call(clt_tensor_list *results, const clt_op *op, const clt_arg *args,
                    clt_tensor *const *outs) {
    return clt_named(op ? op->name : "call", call(results, op, args, outs));
}

clt_status clt_call_for(clt_tensor **out, clt_tensor **indices, const char *op,
                        const clt_arg *args) {
    clt_tensor **const slots[CLT_MAX_OUTS] = {out, indices};
    clt_tensor *const outs[CLT_MAX_OUTS] = {out ? *out : NULL, indices ? *indices : NULL};
    clt_tensor_list results = {0};
    CLT_TRY(clt_call(&results, clt_op_find(op), args, outs));
    for (size_t i = 0; i < results.count && i < CLT_MAX_OUTS; i++) {
        if (slots[i] && !outs[i]) {
            *slots[i] = results.items[i];
            results.items[i] = NULL;
        }
    }
    clt_list_release(&results);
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
