/* Checks an elementwise call, writes its program, and runs it. */
#include "ops/elementwise.h"

#include "check/checker.h"
#include "ops/overlap.h"
#include "ops/rules.h"
#include "ops/run.h"
#include "ops/target.h"

#include <cltensor/ops.h>

enum { OPERANDS = 2 };
static const char *const operand_names[OPERANDS] = {"input", "other"};

typedef struct {
    clt_step_code step;
    unsigned traits;
} op_rules;

#define RULES_ROW(name, step, traits, summary) {CLT_STEP_##step, traits},
static const op_rules ops[] = {CLT_ELEMENTWISE_OPS(RULES_ROW)};

typedef struct {
    const op_rules *op;
    const clt_arg *operands;
    clt_scalar alpha;
    clt_dtype common;
    int input_count;
    const clt_view *views[1 + OPERANDS]; /* out, then the operands that are tensors */
} elementwise_call;

static clt_status check_arithmetic_dtype(clt_dtype dtype, const char *name) {
    if (dtype == CLT_UINT16 || dtype == CLT_UINT32 || dtype == CLT_UINT64)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, which has no arithmetic; cast it first", name,
                        clt_dtype_name(dtype));
    return CLT_OK;
}

static clt_status check_operand(elementwise_call *call, const clt_arg *operand, const char *name) {
    bool is_bool = false;
    if (operand->kind == CLT_ARG_TENSOR) {
        if (!operand->tensor)
            return clt_fail(CLT_BAD_ARGUMENT, "%s is NULL", name);
        const clt_view *view = &operand->tensor->view;
        call->views[++call->input_count] = view;
        if (call->input_count > 1)
            CLT_TRY(clt_check_context(view, name, clt_view_context(call->views[1])));
        CLT_TRY(check_arithmetic_dtype(view->dtype, name));
        is_bool = view->dtype == CLT_BOOL;
    } else {
        CLT_TRY(clt_check_scalar(operand->scalar, name));
        is_bool = operand->scalar.kind == CLT_SCALAR_BOOL;
    }
    if (is_bool && (call->op->traits & CLT_NO_BOOL_OPERAND))
        return clt_fail(CLT_BAD_DTYPE, "%s is bool, which this op does not take", name);
    return CLT_OK;
}

static clt_status check_alpha(clt_scalar alpha, clt_dtype common) {
    if (alpha.kind == CLT_SCALAR_NONE)
        return CLT_OK;
    CLT_TRY(clt_check_scalar(alpha, "alpha"));
    if (alpha.kind == CLT_SCALAR_FLOAT && clt_kind_of(common) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "alpha is the float %s, but the operands are %s",
                        clt_scalar_text(alpha).text, clt_dtype_name(common));
    if (alpha.kind == CLT_SCALAR_BOOL && common != CLT_BOOL)
        return clt_fail(CLT_BAD_DTYPE, "alpha is a bool, but the operands are %s",
                        clt_dtype_name(common));
    return CLT_OK;
}

static clt_status check_dtypes(elementwise_call *call, const clt_tensor *out) {
    for (int i = 0; i < OPERANDS; i++)
        CLT_TRY(check_operand(call, &call->operands[i], operand_names[i]));
    if (call->input_count == 0)
        return clt_fail(CLT_BAD_DTYPE, "at least one operand must be a tensor");
    call->common = clt_common_dtype(call->operands, OPERANDS);
    if (call->common == CLT_BOOL && (call->op->traits & CLT_NO_BOOL_RESULT))
        return clt_fail(CLT_BAD_DTYPE, "both operands are bool, which this op does not take");
    if (out && clt_kind_of(out->view.dtype) < clt_kind_of(call->common))
        return clt_fail(CLT_BAD_DTYPE, "out is %s, which cannot hold a %s result",
                        clt_dtype_name(out->view.dtype), clt_dtype_name(call->common));
    return check_alpha(call->alpha, call->common);
}

/* A tensor is rounded to the common dtype on its way to the compute type; a scalar is not. */
static int emit_operand(clt_program *program, const elementwise_call *call, int number) {
    const clt_arg *operand = &call->operands[number];
    const clt_dtype compute = clt_compute_dtype(call->common);
    if (operand->kind == CLT_ARG_SCALAR)
        return clt_program_scalar(program, clt_value_of(operand->scalar, compute), compute);
    const int slot = number == 0 ? 1 : call->input_count;
    const int loaded = clt_program_load(program, slot, operand->tensor->view.dtype);
    return clt_program_cast(program, clt_program_cast(program, loaded, call->common), compute);
}

static bool is_scaled(clt_scalar alpha) {
    return alpha.kind == CLT_SCALAR_FLOAT ? alpha.f != 1 : alpha.kind && alpha.i != 1;
}

/* Converts, then negates: an integer alpha of 0 becomes -0. */
static clt_value signed_alpha(const elementwise_call *call, clt_dtype compute) {
    clt_value alpha = clt_value_of(call->alpha, compute);
    if (call->op->step == CLT_STEP_SUB && clt_kind_of(compute) == CLT_KIND_FLOAT)
        alpha.u64 ^= (uint64_t)1 << (8 * clt_item_size(compute) - 1);
    else if (call->op->step == CLT_STEP_SUB)
        alpha.u64 = 0 - alpha.u64;
    return alpha;
}

static bool divides_integers(const elementwise_call *call) {
    return (call->op->traits & CLT_DIVIDES) && clt_kind_of(call->common) == CLT_KIND_INTEGER;
}

static int emit_op(clt_program *program, const elementwise_call *call, bool check_divisor) {
    const clt_dtype compute = clt_compute_dtype(call->common);
    const clt_arg *other = &call->operands[1];
    int args[CLT_MAX_ARITY] = {emit_operand(program, call, 0)};
    if (call->op->step == CLT_STEP_FLOOR_DIVIDE && other->kind == CLT_ARG_SCALAR)
        return clt_program_floor_divide_by(program, args[0], clt_value_of(other->scalar, compute));
    args[1] = emit_operand(program, call, 1);
    if (check_divisor)
        clt_program_op(program, CLT_STEP_IS_ZERO_DIVISOR, (int[CLT_MAX_ARITY]){args[1]});
    if (!is_scaled(call->alpha))
        return clt_program_op(program, call->op->step, args);
    args[2] = clt_program_scalar(program, signed_alpha(call, compute), compute);
    return clt_program_op(program, CLT_STEP_ADD_SCALED, args);
}

static clt_status find_zero_divisor(const elementwise_call *call) {
    const clt_arg *other = &call->operands[1];
    if (other->kind == CLT_ARG_SCALAR)
        return clt_value_of(other->scalar, call->common).u64 ? CLT_OK : CLT_ZERO_DIVISION;
    const clt_view *divisor = &other->tensor->view;
    clt_program program;
    clt_program_init(&program);
    const int value =
        clt_program_cast(&program, clt_program_load(&program, 0, divisor->dtype), call->common);
    clt_program_op(&program, CLT_STEP_IS_ZERO_DIVISOR, (int[CLT_MAX_ARITY]){value});
    return clt_run_program(&program, &divisor, 1);
}

/* Looking for zeros while dividing saves a pass, but must not cost the caller an input. */
static bool may_check_while_dividing(const elementwise_call *call) {
    bool apart = call->operands[1].kind == CLT_ARG_TENSOR;
    for (int i = 1; i <= call->input_count; i++)
        apart &= clt_overlap_of(call->views[0], call->views[i]) == CLT_APART;
    return apart;
}

static clt_status run(const elementwise_call *call) {
    if (clt_view_count(call->views[0]) == 0)
        return CLT_OK; /* nothing is divided, so even a zero divisor is no error */
    bool check_divisor = false;
    if (divides_integers(call)) {
        check_divisor = may_check_while_dividing(call);
        if (!check_divisor)
            CLT_TRY(find_zero_divisor(call));
    }
    clt_program program;
    clt_program_init(&program);
    const int result =
        clt_program_cast(&program, emit_op(&program, call, check_divisor), call->common);
    clt_program_store(&program, clt_program_cast(&program, result, call->views[0]->dtype), 0);
    return clt_run_program(&program, call->views, 1 + call->input_count);
}

clt_status clt_elementwise(clt_tensor **out, clt_elementwise_op op, const clt_arg *operands,
                           clt_scalar alpha) {
    CLT_REQUIRE(out);
    elementwise_call call = {.op = &ops[op], .operands = operands, .alpha = alpha};
    CLT_TRY(check_dtypes(&call, *out));
    const clt_view *const *inputs = call.views + 1;
    clt_view result;
    result.dtype = call.common;
    CLT_TRY(clt_broadcast(&result, inputs, call.input_count));
    clt_target target;
    CLT_TRY(clt_open_target(&target, out, "out", &result, inputs, call.input_count));
    call.views[0] = target.view;
    const clt_status status = run(&call);
    if (status == CLT_ZERO_DIVISION)
        clt_set_error("integer division by zero: other is or holds 0 as %s",
                      clt_dtype_name(call.common));
    return clt_close_target(&target, status);
}

static clt_status with_operand(const char *name, clt_elementwise_op op, clt_tensor **out,
                               const clt_tensor *input, clt_arg other, clt_scalar alpha) {
    const clt_arg args[] = {{CLT_ARG_TENSOR, .tensor = input},
                            other,
                            {alpha.kind ? CLT_ARG_SCALAR : CLT_ARG_ABSENT, .scalar = alpha}};
    if (out && clt_needs_check(input))
        return clt_call_for(out, NULL, name, args);
    return clt_named(name, clt_elementwise(out, op, args, alpha));
}

static clt_status with_tensor(const char *name, clt_elementwise_op op, clt_tensor **out,
                              const clt_tensor *input, const clt_tensor *other, clt_scalar alpha) {
    return with_operand(name, op, out, input, (clt_arg){CLT_ARG_TENSOR, .tensor = other}, alpha);
}

static clt_status with_scalar(const char *name, clt_elementwise_op op, clt_tensor **out,
                              const clt_tensor *input, clt_scalar other, clt_scalar alpha) {
    return with_operand(name, op, out, input, (clt_arg){CLT_ARG_SCALAR, .scalar = other}, alpha);
}

clt_status clt_add(clt_tensor **out, const clt_tensor *input, const clt_tensor *other,
                   clt_scalar alpha) {
    return with_tensor("add", CLT_OP_ADD, out, input, other, alpha);
}

clt_status clt_add_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other,
                          clt_scalar alpha) {
    return with_scalar("add", CLT_OP_ADD, out, input, other, alpha);
}

clt_status clt_sub(clt_tensor **out, const clt_tensor *input, const clt_tensor *other,
                   clt_scalar alpha) {
    return with_tensor("sub", CLT_OP_SUB, out, input, other, alpha);
}

clt_status clt_sub_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other,
                          clt_scalar alpha) {
    return with_scalar("sub", CLT_OP_SUB, out, input, other, alpha);
}

clt_status clt_minimum(clt_tensor **out, const clt_tensor *input, const clt_tensor *other) {
    return with_tensor("minimum", CLT_OP_MINIMUM, out, input, other, clt_none());
}

clt_status clt_maximum(clt_tensor **out, const clt_tensor *input, const clt_tensor *other) {
    return with_tensor("maximum", CLT_OP_MAXIMUM, out, input, other, clt_none());
}

clt_status clt_floor_divide(clt_tensor **out, const clt_tensor *input, const clt_tensor *other) {
    return with_tensor("floor_divide", CLT_OP_FLOOR_DIVIDE, out, input, other, clt_none());
}

clt_status clt_floor_divide_scalar(clt_tensor **out, const clt_tensor *input, clt_scalar other) {
    return with_scalar("floor_divide", CLT_OP_FLOOR_DIVIDE, out, input, other, clt_none());
}
