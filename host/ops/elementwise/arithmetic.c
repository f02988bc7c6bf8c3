/* The emitters of arithmetic, of choices and of the mathematical functions. */
#include "ops/elementwise/emission.h"

#include <float.h>

CLT_FLATTEN clt_status clt_emit_plain(int *value, const emission *op) {
    const int first = operand(op, 0);
    *value = apply(op, op->rules.step, first,
                   clt_steps[op->rules.step].arity > 1 ? operand(op, 1) : 0, 0);
    return CLT_OK;
}

CLT_FLATTEN clt_status clt_emit_scaled(int *value, const emission *op) {
    if (!is_number(op, 2))
        return clt_emit_plain(value, op);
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

CLT_FLATTEN clt_status clt_emit_floored(int *value, const emission *op) {
    if (is_float(op))
        return clt_emit_plain(value, op);
    *value = divide_integers(op, false).quotient;
    return CLT_OK;
}

clt_status clt_emit_truncated(int *value, const emission *op) {
    if (is_float(op)) {
        CLT_TRY(clt_emit_plain(value, op));
        *value = apply(op, CLT_STEP_TRUNC, *value, 0, 0);
    } else {
        *value = with_division(op, CLT_STEP_TOWARD_ZERO, divide_integers(op, true));
    }
    return CLT_OK;
}

CLT_FLATTEN clt_status clt_emit_remainder(int *value, const emission *op) {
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

clt_status clt_emit_fmod(int *value, const emission *op) {
    if (is_float(op))
        return clt_emit_plain(value, op);
    division made = divide_integers(op, true);
    made.quotient = with_division(op, CLT_STEP_TOWARD_ZERO, made);
    *value = with_division(op, CLT_STEP_RESIDUE, made);
    return CLT_OK;
}

static int reciprocal_of(const emission *op, int value) {
    return apply(op, CLT_STEP_DIVIDE, scalar_step(op, clt_int(1)), value, 0);
}

/* PyTorch multiplies, divides or takes a root for the commonest exponents, and so do we. */
clt_status clt_emit_power(int *value, const emission *op) {
    const double exponent = is_number(op, 1) ? clt_scalar_to_double(scalar_at(op, 1)) : 0;
    const double magnitude = fabs(exponent);
    if (exponent < 0 && !is_float(op))
        return clt_fail(CLT_BAD_ARGUMENT, "an integer cannot be raised to the negative power %s",
                        clt_scalar_text(scalar_at(op, 1)).text);
    if (is_number(op, 1) && !is_float(op))
        CLT_TRY(check_parameter_fits(op, 1));
    if (magnitude != 0.5 && magnitude != 1 && magnitude != 2 && exponent != 3)
        return clt_emit_plain(value, op);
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

clt_status clt_emit_reciprocal(int *value, const emission *op) {
    *value = reciprocal_of(op, operand(op, 0));
    return CLT_OK;
}

clt_status clt_emit_inverse_root(int *value, const emission *op) {
    *value = reciprocal_of(op, apply(op, CLT_STEP_SQRT, operand(op, 0), 0, 0));
    return CLT_OK;
}

CLT_FLATTEN clt_status clt_emit_clamp(int *value, const emission *op) {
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

CLT_FLATTEN clt_status clt_emit_where(int *value, const emission *op) {
    const clt_term *condition = &op->args[0];
    if (condition->dtype != CLT_BOOL && condition->dtype != CLT_UINT8)
        return clt_fail(CLT_BAD_DTYPE, "condition is %s, and must be bool or uint8",
                        clt_dtype_name(condition->dtype));
    *value = choose(op, clt_program_cast(op->program, condition->step, CLT_BOOL), 1, 2);
    return CLT_OK;
}

clt_status clt_emit_masked_fill(int *value, const emission *op) {
    if (op->args[2].priority == CLT_WITH_DIMS)
        return clt_fail(CLT_BAD_SHAPE, "value must be a number or a 0-dim tensor; where takes any");
    const clt_term *mask = &op->args[1];
    if (mask->dtype != CLT_BOOL)
        return clt_fail(CLT_BAD_DTYPE, "mask is %s, and must be bool", clt_dtype_name(mask->dtype));
    *value = choose(op, mask->step, 2, 0);
    return CLT_OK;
}

clt_status clt_emit_rounded(int *value, const emission *op) {
    *value = operand(op, 0);
    if (is_float(op))
        *value = apply(op, op->rules.step, *value, 0, 0);
    return CLT_OK;
}

clt_status clt_emit_to_decimals(int *value, const emission *op) {
    const clt_scalar decimals = is_number(op, 1) ? scalar_at(op, 1) : clt_int(0);
    if (decimals.kind != CLT_SCALAR_INT)
        return clt_fail(CLT_BAD_DTYPE, "decimals must be an integer");
    if (decimals.i == 0)
        return clt_emit_rounded(value, op);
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

clt_status clt_emit_is_nan(int *value, const emission *op) {
    const int input = operand(op, 0);
    *value = apply(op, CLT_STEP_UNEQUAL, input, input, 0);
    return CLT_OK;
}

clt_status clt_emit_beside_infinity(int *value, const emission *op) {
    const int magnitude = apply(op, CLT_STEP_ABS, operand(op, 0), 0, 0);
    *value = apply(op, op->rules.step, magnitude, scalar_step(op, clt_float(INFINITY)), 0);
    return CLT_OK;
}

clt_status clt_emit_logical(int *value, const emission *op) {
    int truths[CLT_MAX_ARITY] = {0};
    for (int i = 0; i < clt_steps[op->rules.step].arity; i++)
        truths[i] = clt_program_cast(op->program, operand(op, i), CLT_BOOL);
    *value = clt_program_op(op->program, op->rules.step, truths);
    return CLT_OK;
}

clt_status clt_emit_sign_bit(int *value, const emission *op) {
    if (is_float(op))
        return clt_emit_plain(value, op);
    const int input = operand(op, 0);
    *value = apply(op, CLT_STEP_LESS, input, scalar_step(op, clt_int(0)), 0);
    return CLT_OK;
}

clt_status clt_emit_square(int *value, const emission *op) {
    const int input = operand(op, 0);
    *value = apply(op, CLT_STEP_MUL, input, input, 0);
    return CLT_OK;
}

static int times(const emission *op, int value, double factor) {
    return apply(op, CLT_STEP_MUL, value, scalar_step(op, clt_float(factor)), 0);
}

clt_status clt_emit_radians(int *value, const emission *op) {
    *value = times(op, operand(op, 0), M_PI / 180);
    return CLT_OK;
}

clt_status clt_emit_degrees(int *value, const emission *op) {
    *value = times(op, operand(op, 0), 180 / M_PI);
    return CLT_OK;
}

/* Only floats have a NaN to pass over. */
clt_status clt_emit_ignoring_nan(int *value, const emission *op) {
    const clt_step_code of_integers =
        op->rules.step == CLT_STEP_FMIN ? CLT_STEP_MINIMUM : CLT_STEP_MAXIMUM;
    const int first = operand(op, 0);
    *value = apply(op, is_float(op) ? op->rules.step : of_integers, first, operand(op, 1), 0);
    return CLT_OK;
}

static double largest_float(clt_dtype dtype) {
    static const double largest[] = {[CLT_FLOAT16] = 0x1.ffcp15,
                                     [CLT_BFLOAT16] = 0x1.fep127,
                                     [CLT_FLOAT32] = FLT_MAX,
                                     [CLT_FLOAT64] = DBL_MAX};
    return largest[dtype];
}

/* The step replaces the two infinities with opposite numbers. Any other pair takes a choice too. */
clt_status clt_emit_nan_to_num(int *value, const emission *op) {
    const int input = *value = operand(op, 0);
    if (!is_float(op))
        return CLT_OK;
    const double positive = is_number(op, 2) ? real_at(op, 2) : largest_float(op->common);
    const double negative = is_number(op, 3) ? real_at(op, 3) : -largest_float(op->common);
    const int for_nan = scalar_step(op, scalar_at(op, 1));
    *value = apply(op, CLT_STEP_NAN_TO_NUM, input, for_nan, scalar_step(op, clt_float(positive)));
    if (negative == -positive && negative != 0)
        return CLT_OK;
    const int is_lowest =
        apply(op, CLT_STEP_EQUAL, input, scalar_step(op, clt_float(-INFINITY)), 0);
    *value = apply(op, CLT_STEP_CHOICE, scalar_step(op, clt_float(negative)), *value, is_lowest);
    return CLT_OK;
}

/* As in PyTorch, a negative eps counts as none. */
clt_status clt_emit_logit(int *value, const emission *op) {
    int chance = operand(op, 0);
    const int one = scalar_step(op, clt_int(1));
    if (is_number(op, 1) && !(real_at(op, 1) < 0)) {
        CLT_TRY(check_parameter_fits(op, 1));
        const int least = scalar_step(op, scalar_at(op, 1));
        chance = apply(op, CLT_STEP_CLAMP, chance, least, apply(op, CLT_STEP_SUB, one, least, 0));
    }
    const int odds = apply(op, CLT_STEP_DIVIDE, chance, apply(op, CLT_STEP_SUB, one, chance, 0), 0);
    *value = apply(op, CLT_STEP_LOG, odds, 0, 0);
    return CLT_OK;
}

clt_status clt_emit_lerp(int *value, const emission *op) {
    CLT_TRY(check_has_inputs_dtype(op, 1));
    if (op->args[2].priority == CLT_WITH_DIMS)
        CLT_TRY(check_has_inputs_dtype(op, 2));
    if (clt_kind_of(op->args[0].dtype) != CLT_KIND_FLOAT && op->args[2].kind == CLT_ARG_SCALAR)
        return clt_fail(CLT_BAD_DTYPE, "the input is %s, and must be a float",
                        clt_dtype_name(op->args[0].dtype));
    const int start = operand(op, 0);
    const int end = operand(op, 1);
    *value = apply(op, CLT_STEP_LERP, start, end, operand(op, 2));
    return CLT_OK;
}

/* Gives value * tensor1, for addcmul and addcdiv. */
static clt_status scale_first_tensor(int *scaled, const emission *op) {
    enum { VALUE_PARAM = 3 };
    *scaled = operand(op, 1);
    if (real_at(op, VALUE_PARAM) == 1)
        return CLT_OK;
    CLT_TRY(check_parameter_fits(op, VALUE_PARAM));
    *scaled = apply(op, CLT_STEP_MUL, scalar_step(op, scalar_at(op, VALUE_PARAM)), *scaled, 0);
    return CLT_OK;
}

clt_status clt_emit_add_product(int *value, const emission *op) {
    int scaled = 0;
    CLT_TRY(scale_first_tensor(&scaled, op));
    const int input = operand(op, 0);
    *value = apply(op, CLT_STEP_ADD_SCALED, input, scaled, operand(op, 2));
    return CLT_OK;
}

clt_status clt_emit_add_quotient(int *value, const emission *op) {
    if (clt_kind_of(op->args[1].dtype) != CLT_KIND_FLOAT &&
        clt_kind_of(op->args[2].dtype) != CLT_KIND_FLOAT)
        return clt_fail(CLT_BAD_DTYPE, "tensor1 or tensor2 must be a float");
    int scaled = 0;
    CLT_TRY(scale_first_tensor(&scaled, op));
    const int quotient = apply(op, CLT_STEP_DIVIDE, scaled, operand(op, 2), 0);
    *value = apply(op, CLT_STEP_ADD, operand(op, 0), quotient, 0);
    return CLT_OK;
}
