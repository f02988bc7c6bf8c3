/* Applies PyTorch's rules for an elementwise op's dtypes, and then has its emitter write its steps.
 */
#include "ops/elementwise/emission.h"

#include <string.h>

#define RULES_ROW(name, parameters, emitter, step, traits, summary) \
    {clt_emit_##emitter, CLT_STEP_##step, traits},
static const op_rules rules[] = {CLT_ELEMENTWISE_OPS(RULES_ROW)};

/* A text parameter, which is div's rounding mode or gelu's approximation, selects other rules. */
static op_rules rules_of(clt_elementwise_op op, const clt_term *args) {
    if (op == CLT_OP_div && args[2].kind)
        return strcmp(args[2].constant->text, "floor") == 0
                   ? rules[CLT_OP_floor_divide]
                   : (op_rules){clt_emit_truncated, CLT_STEP_DIVIDE, CLT_NO_BOOL};
    if (op == CLT_OP_gelu && args[1].kind && strcmp(args[1].constant->text, "tanh") == 0)
        return (op_rules){clt_emit_plain, CLT_STEP_GELU_TANH, CLT_ONLY_FLOAT};
    return rules[op];
}

static clt_status check_operand(const emission *op, int param) {
    const char *name = op->params[param].name;
    if (op->args[param].dtype == CLT_BOOL && (op->rules.traits & CLT_NO_BOOL_OPERAND))
        return clt_fail(CLT_BAD_DTYPE, "%s is bool, which this op does not take", name);
    if (is_number(op, param) && (op->rules.traits & CLT_SCALARS_MUST_FIT))
        return clt_check_fits(scalar_at(op, param), op->common, name);
    return clt_check_arithmetic(op->args[param].dtype, name);
}

/* A parameter that takes no tensor, such as alpha, has no say in the dtype. */
static bool is_operand(const emission *op, int param) {
    return op->args[param].kind && (op->params[param].accepts & CLT_ARG_TENSOR);
}

/* Neither where's condition, nor masked_fill's mask and value, affect the result's dtype. */
static clt_dtype common_dtype(const emission *op, clt_elementwise_op which) {
    clt_dtype by_priority[CLT_PRIORITY_COUNT] = {CLT_NO_DTYPE, CLT_NO_DTYPE, CLT_NO_DTYPE};
    const int first = which == CLT_OP_where ? 1 : 0;
    const int end = which == CLT_OP_masked_fill ? 1 : CLT_MAX_TERMS;
    for (int i = first; i < end; i++) {
        const clt_term *arg = &op->args[i];
        /* Constant indices keep the array in registers. */
        CLT_UNROLL
        for (clt_priority priority = 0; priority < CLT_PRIORITY_COUNT; priority++) {
            if (arg->priority == priority && is_operand(op, i))
                by_priority[priority] = clt_promote(by_priority[priority], arg->dtype);
        }
    }
    const clt_dtype common = clt_common_dtype(by_priority);
    if (common == CLT_BOOL && which == CLT_OP_square) /* as for a power with an integer exponent */
        return CLT_INT64;
    return (op->rules.traits & CLT_MAKES_FLOAT) && clt_kind_of(common) != CLT_KIND_FLOAT
               ? CLT_FLOAT32
               : common;
}

static clt_status choose_dtypes(emission *op, clt_elementwise_op which) {
    op->common = common_dtype(op, which);
    /* A step that does not compute in bool works on 0 and 1 as bytes. */
    const bool as_bytes =
        op->common == CLT_BOOL && !(clt_steps[op->rules.step].domain >> CLT_BOOL & 1);
    op->compute = as_bytes ? CLT_UINT8 : clt_compute_dtype(op->common);
    for (int i = 0; i < CLT_MAX_TERMS; i++) {
        if (is_operand(op, i))
            CLT_TRY(check_operand(op, i));
    }
    /* The traits that refuse a kind are consecutive bits, in the order of the kinds. */
    const unsigned refuses_kind = CLT_NO_BOOL << clt_kind_of(op->common);
    if (op->rules.traits & refuses_kind)
        return clt_fail(CLT_BAD_DTYPE, "%s %s, which this op does not take",
                        is_operand(op, 1) ? "the operands are" : "the input is",
                        clt_dtype_name(op->common));
    return CLT_OK;
}

clt_status clt_emit(clt_term *result, clt_program *program, const clt_op *op,
                    const clt_term *args) {
    const clt_elementwise_op which = ((const clt_op_row *)op)->which;
    emission made = {
        .program = program, .rules = rules_of(which, args), .params = op->params, .args = args};
    clt_priority priority = CLT_NUMBER;
    for (int i = 0; i < CLT_MAX_TERMS; i++)
        priority = args[i].priority > priority ? args[i].priority : priority;
    if (priority == CLT_NUMBER)
        return clt_fail(CLT_BAD_DTYPE, "at least one operand must be a tensor");
    CLT_TRY(choose_dtypes(&made, which));
    int value = 0;
    CLT_TRY(made.rules.emit(&value, &made));
    const clt_dtype dtype = made.rules.traits & CLT_GIVES_BOOL ? CLT_BOOL : made.common;
    *result =
        (clt_term){CLT_ARG_TENSOR, priority, dtype, clt_program_cast(program, value, dtype), NULL};
    return CLT_OK;
}

clt_term clt_load_term(clt_program *program, int operand, const clt_view *view) {
    return (clt_term){CLT_ARG_TENSOR, view->rank ? CLT_WITH_DIMS : CLT_ZERO_DIM, view->dtype,
                      clt_program_load(program, operand, view->dtype), NULL};
}

clt_term clt_constant_term(const clt_arg *constant) {
    const clt_dtype dtype =
        constant->kind == CLT_ARG_SCALAR ? clt_dtype_of_scalar(constant->scalar) : CLT_NO_DTYPE;
    return (clt_term){constant->kind, CLT_NUMBER, dtype, 0, constant};
}
