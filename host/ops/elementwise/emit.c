/* Writes an elementwise op's steps, after PyTorch's rules for its dtypes. */
#include "ops/elementwise/ops.h"

#include <string.h>

typedef struct emission emission;
typedef clt_status emitter(int *value, const emission *op);

typedef struct {
    emitter *emit;
    clt_step_code step;
    unsigned traits;
} op_rules;

struct emission {
    clt_program *program;
    op_rules rules;
    const clt_param *params;
    const clt_term *args;
    clt_dtype common;
    clt_dtype compute;
};

static int apply(const emission *op, clt_step_code code, int a, int b, int c) {
    return clt_program_op(op->program, code, (int[CLT_MAX_ARITY]){a, b, c});
}

static int scalar_step(const emission *op, clt_scalar scalar) {
    return clt_program_scalar(op->program, clt_value_of(scalar, op->compute), op->compute);
}

static bool is_number(const emission *op, int param) {
    return op->args[param].kind == CLT_ARG_SCALAR;
}

static clt_scalar scalar_at(const emission *op, int param) {
    return op->args[param].constant->scalar;
}

static bool is_float(const emission *op) {
    return clt_kind_of(op->common) == CLT_KIND_FLOAT;
}

/* Returns the step that holds an operand in the compute type. A tensor is rounded to the common
 * dtype on the way. */
static int operand(const emission *op, int param) {
    param ^= (op->rules.traits & CLT_SWAPS) != 0; /* This exchanges parameters 0 and 1. */
    if (!is_number(op, param))
        return clt_program_cast(op->program,
                                clt_program_cast(op->program, op->args[param].step, op->common),
                                op->compute);
    if (op->compute == op->common || (is_float(op) && !(op->rules.traits & CLT_ROUNDS_SCALARS)))
        return scalar_step(op, scalar_at(op, param));
    const clt_value rounded = clt_value_of(scalar_at(op, param), op->common);
    return scalar_step(op, clt_scalar_at(&rounded, 0, op->common));
}

CLT_FLATTEN static clt_status emit_plain(int *value, const emission *op) {
    const int first = operand(op, 0);
    *value = apply(op, op->rules.step, first,
                   clt_steps[op->rules.step].arity > 1 ? operand(op, 1) : 0, 0);
    return CLT_OK;
}

/* Checks a parameter such as alpha. With 16-bit float operands it stays float32, and so need only
 * fit that. */
static clt_status check_parameter_fits(const emission *op, int param) {
    return clt_check_fits(scalar_at(op, param), is_float(op) ? op->compute : op->common,
                          op->params[param].name);
}

CLT_FLATTEN static clt_status emit_scaled(int *value, const emission *op) {
    if (!is_number(op, 2))
        return emit_plain(value, op);
    const clt_scalar given = scalar_at(op, 2);
    if (given.kind == CLT_SCALAR_FLOAT && !is_float(op))
        return clt_fail(CLT_BAD_DTYPE, "alpha is the float %s, but the operands are %s",
                        clt_scalar_text(given).text, clt_dtype_name(op->common));
    if (given.kind == CLT_SCALAR_BOOL && op->common != CLT_BOOL)
        return clt_fail(CLT_BAD_DTYPE, "alpha is a bool, but the operands are %s",
                        clt_dtype_name(op->common));
    CLT_TRY(check_parameter_fits(op, 2));
    /* A subtraction adds with alpha negated. The conversion comes first, so that an integer alpha
     * of 0 becomes the float -0. */
    clt_value alpha = clt_value_of(given, op->compute);
    if (op->rules.step == CLT_STEP_SUB) {
        const uint64_t sign_bit = (uint64_t)1 << (8 * clt_item_size(op->compute) - 1);
        alpha.u64 = is_float(op) ? alpha.u64 ^ sign_bit : 0 - alpha.u64;
    }
    const int first = operand(op, 0);
    const int second = operand(op, 1);
    *value = apply(op, CLT_STEP_ADD_SCALED, first, second,
                   clt_program_scalar(op->program, alpha, op->compute));
    return CLT_OK;
}

typedef struct {
    int quotient, dividend, divisor;
} division;

/* Writes a division that rounds down. A scalar divisor gets a step of its own only if the caller
 * needs one. */
static division divide_integers(const emission *op, bool needs_divisor) {
    division made = {.dividend = operand(op, 0)};
    if (needs_divisor || !is_number(op, 1))
        made.divisor = operand(op, 1);
    if (is_number(op, 1)) {
        clt_value divisor = clt_value_of(scalar_at(op, 1), op->compute);
        if (divisor.u64 == 0) {
            /* This is an error only if there are elements, so the program must still be valid. */
            op->program->divides_by_zero = true;
            divisor.u64 = 1;
        }
        made.quotient = clt_program_floor_divide_by(op->program, made.dividend, divisor);
    } else {
        apply(op, CLT_STEP_IS_ZERO_DIVISOR, made.divisor, 0, 0);
        made.quotient = apply(op, CLT_STEP_FLOOR_DIVIDE, made.dividend, made.divisor, 0);
    }
    return made;
}

static int with_division(const emission *op, clt_step_code code, division made) {
    return apply(op, code, made.quotient, made.dividend, made.divisor);
}

CLT_FLATTEN static clt_status emit_floored(int *value, const emission *op) {
    if (is_float(op))
        return emit_plain(value, op);
    *value = divide_integers(op, false).quotient;
    return CLT_OK;
}

static clt_status emit_truncated(int *value, const emission *op) {
    if (is_float(op)) {
        CLT_TRY(emit_plain(value, op));
        *value = apply(op, CLT_STEP_TRUNC, *value, 0, 0);
    } else {
        *value = with_division(op, CLT_STEP_TOWARD_ZERO, divide_integers(op, true));
    }
    return CLT_OK;
}

CLT_FLATTEN static clt_status emit_remainder(int *value, const emission *op) {
    if (is_float(op)) {
        const int dividend = operand(op, 0);
        const int divisor = operand(op, 1);
        *value = apply(op, CLT_STEP_TOWARD_DIVISOR, apply(op, CLT_STEP_FMOD, dividend, divisor, 0),
                       divisor, 0);
    } else {
        *value = with_division(op, CLT_STEP_RESIDUE, divide_integers(op, true));
    }
    return CLT_OK;
}

static clt_status emit_fmod(int *value, const emission *op) {
    if (is_float(op))
        return emit_plain(value, op);
    division made = divide_integers(op, true);
    made.quotient = with_division(op, CLT_STEP_TOWARD_ZERO, made);
    *value = with_division(op, CLT_STEP_RESIDUE, made);
    return CLT_OK;
}

static int reciprocal_of(const emission *op, int value) {
    return apply(op, CLT_STEP_DIVIDE, scalar_step(op, clt_int(1)), value, 0);
}

/* PyTorch multiplies, divides or takes a root for the commonest exponents, and so do we. */
static clt_status emit_power(int *value, const emission *op) {
    const double exponent = is_number(op, 1) ? clt_scalar_to_double(scalar_at(op, 1)) : 0;
    const double magnitude = fabs(exponent);
    if (exponent < 0 && !is_float(op))
        return clt_fail(CLT_BAD_ARGUMENT, "an integer cannot be raised to the negative power %s",
                        clt_scalar_text(scalar_at(op, 1)).text);
    if (is_number(op, 1) && !is_float(op))
        CLT_TRY(check_parameter_fits(op, 1));
    if (magnitude != 0.5 && magnitude != 1 && magnitude != 2 && exponent != 3)
        return emit_plain(value, op);
    const int base = operand(op, 0);
    *value = base;
    if (magnitude == 0.5)
        *value = apply(op, CLT_STEP_SQRT, base, 0, 0);
    for (int factors = 1; factors < magnitude; factors++)
        *value = apply(op, CLT_STEP_MUL, *value, base, 0);
    if (exponent < 0)
        *value = reciprocal_of(op, *value);
    return CLT_OK;
}

static clt_status emit_reciprocal(int *value, const emission *op) {
    *value = reciprocal_of(op, operand(op, 0));
    return CLT_OK;
}

static clt_status emit_inverse_root(int *value, const emission *op) {
    *value = reciprocal_of(op, apply(op, CLT_STEP_SQRT, operand(op, 0), 0, 0));
    return CLT_OK;
}

CLT_FLATTEN static clt_status emit_clamp(int *value, const emission *op) {
    if (!op->args[1].kind && !op->args[2].kind)
        return clt_fail(CLT_BAD_ARGUMENT, "at least one of min and max must be given");
    const bool has_min = op->args[1].kind;
    const int input = operand(op, 0);
    const int bound = operand(op, has_min ? 1 : 2);
    if (has_min && op->args[2].kind)
        *value = apply(op, CLT_STEP_CLAMP, input, bound, operand(op, 2));
    else
        *value = apply(op, has_min ? CLT_STEP_CLAMP_MIN : CLT_STEP_CLAMP_MAX, input, bound, 0);
    return CLT_OK;
}

/* `condition` is the number of a bool step, whereas if_true and if_false are numbers of
 * parameters. */
static int choose(const emission *op, int condition, int if_true, int if_false) {
    const int first = operand(op, if_true);
    return apply(op, CLT_STEP_CHOICE, first, operand(op, if_false), condition);
}

CLT_FLATTEN static clt_status emit_where(int *value, const emission *op) {
    const clt_term *condition = &op->args[0];
    if (condition->dtype != CLT_BOOL && condition->dtype != CLT_UINT8)
        return clt_fail(CLT_BAD_DTYPE, "condition is %s, and must be bool or uint8",
                        clt_dtype_name(condition->dtype));
    *value = choose(op, clt_program_cast(op->program, condition->step, CLT_BOOL), 1, 2);
    return CLT_OK;
}

static clt_status emit_masked_fill(int *value, const emission *op) {
    if (op->args[2].priority == CLT_WITH_DIMS)
        return clt_fail(CLT_BAD_SHAPE, "value must be a number or a 0-dim tensor; where takes any");
    const clt_term *mask = &op->args[1];
    if (mask->dtype != CLT_BOOL)
        return clt_fail(CLT_BAD_DTYPE, "mask is %s, and must be bool", clt_dtype_name(mask->dtype));
    *value = choose(op, mask->step, 2, 0);
    return CLT_OK;
}

static clt_status emit_rounded(int *value, const emission *op) {
    *value = operand(op, 0);
    if (is_float(op))
        *value = apply(op, op->rules.step, *value, 0, 0);
    return CLT_OK;
}

static clt_status emit_to_decimals(int *value, const emission *op) {
    const clt_scalar decimals = is_number(op, 1) ? scalar_at(op, 1) : clt_int(0);
    if (decimals.kind != CLT_SCALAR_INT)
        return clt_fail(CLT_BAD_DTYPE, "decimals must be an integer");
    if (decimals.i == 0)
        return emit_rounded(value, op);
    if (!is_float(op))
        return clt_fail(CLT_BAD_DTYPE, "decimals needs a float input, not %s",
                        clt_dtype_name(op->common));
    const clt_step_code apply_scale = decimals.i > 0 ? CLT_STEP_MUL : CLT_STEP_DIVIDE;
    const clt_step_code undo_scale = decimals.i > 0 ? CLT_STEP_DIVIDE : CLT_STEP_MUL;
    const int scale = scalar_step(op, clt_float(pow(10, fabs((double)decimals.i))));
    const int scaled = apply(op, apply_scale, operand(op, 0), scale, 0);
    *value = apply(op, undo_scale, apply(op, CLT_STEP_ROUND, scaled, 0, 0), scale, 0);
    return CLT_OK;
}

static clt_status emit_is_nan(int *value, const emission *op) {
    const int input = operand(op, 0);
    *value = apply(op, CLT_STEP_UNEQUAL, input, input, 0);
    return CLT_OK;
}

static clt_status emit_beside_infinity(int *value, const emission *op) {
    const int magnitude = apply(op, CLT_STEP_ABS, operand(op, 0), 0, 0);
    *value = apply(op, op->rules.step, magnitude, scalar_step(op, clt_float(INFINITY)), 0);
    return CLT_OK;
}

static clt_status emit_logical(int *value, const emission *op) {
    int truths[CLT_MAX_ARITY] = {0};
    for (int i = 0; i < clt_steps[op->rules.step].arity; i++)
        truths[i] = clt_program_cast(op->program, operand(op, i), CLT_BOOL);
    *value = clt_program_op(op->program, op->rules.step, truths);
    return CLT_OK;
}

static clt_status emit_leaky(int *value, const emission *op) {
    if (is_number(op, 1))
        CLT_TRY(check_parameter_fits(op, 1));
    const int input = operand(op, 0);
    *value = apply(op, CLT_STEP_LEAKY_RELU, input,
                   scalar_step(op, is_number(op, 1) ? scalar_at(op, 1) : clt_float(0.01)), 0);
    return CLT_OK;
}

#define RULES_ROW(name, parameters, emitter, step, traits, summary) \
    {emit_##emitter, CLT_STEP_##step, traits},
static const op_rules rules[] = {CLT_ELEMENTWISE_OPS(RULES_ROW)};

/* A text parameter, which is div's rounding mode or gelu's approximation, selects other rules. */
static op_rules rules_of(clt_elementwise_op op, const clt_term *args) {
    if (op == CLT_OP_div && args[2].kind)
        return strcmp(args[2].constant->text, "floor") == 0
                   ? rules[CLT_OP_floor_divide]
                   : (op_rules){emit_truncated, CLT_STEP_DIVIDE, CLT_NO_BOOL};
    if (op == CLT_OP_gelu && args[1].kind && strcmp(args[1].constant->text, "tanh") == 0)
        return (op_rules){emit_plain, CLT_STEP_GELU_TANH, CLT_ONLY_FLOAT};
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
    const int end = which == CLT_OP_masked_fill ? 1 : CLT_MAX_ARITY;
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
    for (int i = 0; i < CLT_MAX_ARITY; i++) {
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
    for (int i = 0; i < CLT_MAX_ARITY; i++)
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
