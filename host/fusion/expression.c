/* Builds expressions, and has the op table's row for them. */
#include "fusion/expression.h"

#include "ops/rows.h"
#include "ops/target.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 16 };

clt_status clt_expression_new(clt_expression **expression) {
    CLT_REQUIRE(expression);
    clt_expression *made = calloc(1, sizeof *made);
    if (!made)
        return clt_out_of_memory(sizeof *made);
    *expression = made;
    return CLT_OK;
}

void clt_expression_release(clt_expression *expression) {
    if (!expression)
        return;
    for (int i = 0; i < expression->count; i++)
        clt_arg_release(&expression->nodes[i].constant);
    free(expression->nodes);
    free(expression);
}

static clt_status add_node(clt_node *node, clt_expression *expression,
                           const clt_node_parts *parts) {
    CLT_REQUIRE(node);
    CLT_REQUIRE(expression);
    if (expression->count == CLT_MAX_NODES)
        return clt_fail(
            CLT_BAD_ARGUMENT,
            "an expression can have at most %d inputs, constants and ops; split it in two",
            CLT_MAX_NODES);
    if (expression->count == expression->capacity) {
        const size_t capacity =
            expression->capacity ? 2 * (size_t)expression->capacity : FIRST_CAPACITY;
        clt_node_parts *nodes = realloc(expression->nodes, capacity * sizeof *nodes);
        if (!nodes)
            return clt_out_of_memory(capacity * sizeof *nodes);
        expression->nodes = nodes;
        expression->capacity = (int)capacity;
    }
    expression->nodes[expression->count] = *parts;
    *node = expression->count++;
    return CLT_OK;
}

clt_status clt_expression_input(clt_node *node, clt_expression *expression) {
    CLT_TRY(CLT_PUBLIC_CALL("fused", add_node(node, expression, &(clt_node_parts){0})));
    expression->input_count++;
    return CLT_OK;
}

static clt_status add_constant(clt_node *node, clt_expression *expression, clt_arg value) {
    static const clt_param any = {.name = "a constant",
                                  .accepts = CLT_ARG_SCALAR | CLT_ARG_DTYPE | CLT_ARG_TEXT};
    CLT_TRY(clt_check_arg(&any, &value));
    clt_node_parts parts = {0};
    CLT_TRY(clt_arg_copy(&parts.constant, &value, NULL, NULL));
    const clt_status status = add_node(node, expression, &parts);
    if (status != CLT_OK)
        clt_arg_release(&parts.constant);
    return status;
}

clt_status clt_expression_constant(clt_node *node, clt_expression *expression, clt_arg value) {
    return CLT_PUBLIC_CALL("fused", add_constant(node, expression, value));
}

static clt_status check_node(const clt_expression *expression, clt_node node) {
    CLT_REQUIRE(expression);
    if (node < 0 || node >= expression->count)
        return clt_fail(CLT_BAD_ARGUMENT, "%d is not a node of this expression", node);
    return CLT_OK;
}

static clt_status add_op(clt_node *node, clt_expression *expression, const clt_op *op,
                         const clt_node *args) {
    CLT_REQUIRE(op);
    CLT_REQUIRE(args);
    if (op->family != CLT_FAMILY_ELEMENTWISE && strcmp(op->name, "to") != 0)
        return clt_fail(CLT_BAD_ARGUMENT, "it cannot be fused, since it is not elementwise");
    clt_node_parts parts = {op, {CLT_NO_NODE, CLT_NO_NODE, CLT_NO_NODE, CLT_NO_NODE}, {0}};
    for (int i = 0; i < op->param_count; i++) {
        parts.args[i] = args[i];
        if (args[i] == CLT_NO_NODE) {
            CLT_TRY(clt_check_arg_kind(&op->params[i], CLT_ARG_ABSENT));
            continue;
        }
        CLT_TRY(check_node(expression, args[i]));
        const clt_arg *constant = &expression->nodes[args[i]].constant;
        if (constant->kind > CLT_ARG_SCALAR) /* the rest depends on what the inputs are */
            CLT_TRY(clt_check_arg(&op->params[i], constant));
    }
    return add_node(node, expression, &parts);
}

clt_status clt_expression_apply(clt_node *node, clt_expression *expression, const clt_op *op,
                                const clt_node *args) {
    return CLT_PUBLIC_CALL(op ? op->name : "fused", add_op(node, expression, op, args));
}

clt_status clt_expression_result(clt_expression *expression, clt_node node) {
    CLT_TRY(CLT_PUBLIC_CALL("fused", check_node(expression, node)));
    if (expression->result_count == CLT_MAX_OUTS)
        return clt_named(
            "fused",
            clt_fail(CLT_BAD_ARGUMENT, "an expression can have at most %d results", CLT_MAX_OUTS));
    expression->results[expression->result_count++] = node;
    return CLT_OK;
}

static clt_status check_call(clt_tensor *const *outs, const clt_expression *expression,
                             size_t count, const clt_arg *inputs) {
    CLT_REQUIRE(outs);
    CLT_REQUIRE(expression);
    if (expression->result_count == 0)
        return clt_fail(CLT_BAD_ARGUMENT, "the expression has no result");
    if (count != (size_t)expression->input_count)
        return clt_fail(CLT_BAD_ARGUMENT, "the expression has %d inputs, but the call has %zu",
                        expression->input_count, count);
    CLT_REQUIRE(inputs);
    const clt_context *context = clt_context_of(clt_first_tensor(inputs, count));
    for (size_t i = 0; i < count; i++) {
        CLT_TRY(clt_check_item(&inputs[i], "inputs", i));
        if (inputs[i].kind == CLT_ARG_TENSOR)
            CLT_TRY(clt_check_context(&inputs[i].tensor->view, "an input", context));
    }
    for (int i = 0; i < expression->result_count; i++) {
        for (int earlier = 0; earlier < i; earlier++) {
            if (outs[i] && outs[i] == outs[earlier])
                return clt_fail(CLT_BAD_ARGUMENT, "outs %d and %d are the same tensor", earlier, i);
        }
    }
    return CLT_OK;
}

static clt_status run_formula(clt_op_call *call, CLT_UNUSED clt_tensor_list *pieces) {
    const clt_arg *args = call->args;
    clt_expression *expression = NULL;
    CLT_TRY(clt_expression_parse(&expression, args[0].text));
    call->result_count = expression->result_count;
    clt_status status = check_call(call->outs, expression, args[1].list.count, args[1].list.items);
    for (int i = call->result_count; i < CLT_MAX_OUTS; i++) {
        if (call->outs[i])
            status = clt_fail(CLT_BAD_ARGUMENT, "there are more outs than the %d results",
                              call->result_count);
    }
    if (status == CLT_OK)
        status = clt_evaluate(call->outs, expression, args[1].list.items);
    clt_expression_release(expression);
    return status;
}

static const clt_op_logic fused_logic = {.run = run_formula, .run_launches = true};

static const clt_op_row rows[] = {
    {OP("fused", "A formula of elementwise ops, such as 'a, b: relu(a - b) * 2', in one pass",
        FUSED,
        PARAMS(PARAM("formula", FORMULA, CLT_ARG_TEXT), PARAM("inputs", OPERAND, CLT_ARG_LIST)),
        OUTS(CLT_MAX_OUTS)),
     &fused_logic}};
const clt_op_rows clt_fused_rows = ROWS(rows);

/* A hook takes only calls of the op table, where an expression is a formula. */
static clt_status run_as_formula(clt_tensor **outs, const clt_expression *expression,
                                 const clt_arg *inputs) {
    char *formula = NULL;
    CLT_TRY(clt_formula_of(&formula, expression));
    const clt_arg args[] = {{CLT_ARG_TEXT, .text = formula},
                            {CLT_ARG_LIST, .list = {(size_t)expression->input_count, inputs}}};
    const size_t bytes = (size_t)expression->result_count * sizeof(clt_tensor *);
    clt_tensor *all[CLT_MAX_OUTS] = {0};
    memcpy(all, outs, bytes);
    const clt_status status = clt_call_into(all, &rows[0].op, args);
    memcpy(outs, all, bytes);
    free(formula);
    return status;
}

static clt_status run(clt_tensor **outs, const clt_expression *expression, size_t count,
                      const clt_arg *inputs) {
    CLT_TRY(check_call(outs, expression, count, inputs));
    return clt_is_hooked(clt_context_of(clt_first_tensor(inputs, count)))
               ? run_as_formula(outs, expression, inputs)
               : clt_evaluate(outs, expression, inputs);
}

clt_status clt_expression_run(clt_tensor **outs, const clt_expression *expression,
                              size_t input_count, const clt_arg *inputs) {
    return CLT_PUBLIC_CALL("fused", run(outs, expression, input_count, inputs));
}

clt_status clt_fused(clt_tensor **outs, const char *formula, size_t input_count,
                     const clt_arg *inputs) {
    clt_expression *expression = NULL;
    CLT_TRY(clt_expression_parse(&expression, formula));
    const clt_status status = clt_expression_run(outs, expression, input_count, inputs);
    clt_expression_release(expression);
    return status;
}
