/* The emitters of the activations that have parameters, or that take several steps. */
#include "ops/elementwise/emission.h"

/* Gives the step that holds a parameter, or its default. */
static clt_status parameter(int *step, const emission *op, int param) {
    CLT_TRY(check_parameter_fits(op, param));
    *step = scalar_step(op, scalar_at(op, param));
    return CLT_OK;
}

/* For an op whose step takes the input and then the op's parameters. */
clt_status clt_emit_with_parameters(int *value, const emission *op) {
    int args[CLT_MAX_ARITY] = {operand(op, 0)};
    for (int i = 1; i < clt_steps[op->rules.step].arity; i++)
        CLT_TRY(parameter(&args[i], op, i));
    *value = clt_program_op(op->program, op->rules.step, args);
    return CLT_OK;
}

static int clamp_input(const emission *op, clt_scalar least, clt_scalar most) {
    const int input = operand(op, 0);
    const int lower = scalar_step(op, least);
    return apply(op, CLT_STEP_CLAMP, input, lower, scalar_step(op, most));
}

clt_status clt_emit_hardtanh(int *value, const emission *op) {
    const clt_scalar least = scalar_at(op, 1);
    const clt_scalar most = scalar_at(op, 2);
    if (real_at(op, 1) > real_at(op, 2))
        return clt_fail(CLT_BAD_ARGUMENT, "min_val is %s, which is above the max_val of %s",
                        clt_scalar_text(least).text, clt_scalar_text(most).text);
    if (op->common == CLT_UINT8 && real_at(op, 1) <= -1)
        return clt_fail(CLT_BAD_ARGUMENT, "min_val is %s, but the input is unsigned",
                        clt_scalar_text(least).text);
    /* A fraction's whole part must fit an integer dtype, and the fraction itself need not. */
    for (int param = 1; param <= 2; param++) {
        const bool truncates = !is_float(op) && scalar_at(op, param).kind == CLT_SCALAR_FLOAT;
        CLT_TRY(
            clt_check_fits(truncates ? clt_float(trunc(real_at(op, param))) : scalar_at(op, param),
                           op->common, op->params[param].name));
    }
    *value = clamp_input(op, least, most);
    return CLT_OK;
}

clt_status clt_emit_relu6(int *value, const emission *op) {
    *value = clamp_input(op, clt_int(0), clt_int(6));
    return CLT_OK;
}

clt_status clt_emit_prelu(int *value, const emission *op) {
    CLT_TRY(check_has_inputs_dtype(op, 1));
    return clt_emit_plain(value, op);
}

static int elu_of_input(const emission *op, clt_scalar alpha, double input_scale) {
    const int input = operand(op, 0);
    const int factor = scalar_step(op, alpha);
    return apply(op, CLT_STEP_ELU, input, factor, scalar_step(op, clt_float(input_scale)));
}

clt_status clt_emit_elu(int *value, const emission *op) {
    CLT_TRY(check_parameter_fits(op, 1));
    *value = elu_of_input(op, scalar_at(op, 1), 1);
    return CLT_OK;
}

clt_status clt_emit_celu(int *value, const emission *op) {
    CLT_TRY(check_parameter_fits(op, 1));
    if (real_at(op, 1) == 0)
        return clt_fail(CLT_BAD_ARGUMENT, "alpha must not be 0");
    *value = elu_of_input(op, scalar_at(op, 1), 1 / real_at(op, 1));
    return CLT_OK;
}

/* The constants are those of Klambauer and others, "Self-Normalizing Neural Networks". */
clt_status clt_emit_selu(int *value, const emission *op) {
    const int elu = elu_of_input(op, clt_float(1.6732632423543772848), 1);
    *value = apply(op, CLT_STEP_MUL, elu, scalar_step(op, clt_float(1.0507009873554804934)), 0);
    return CLT_OK;
}

/* As in PyTorch, lambd is rounded to the input's dtype. */
static clt_status find_lambda(double *lambda, const emission *op) {
    CLT_TRY(clt_check_fits(scalar_at(op, 1), op->common, "lambd"));
    const clt_value rounded = clt_value_of(scalar_at(op, 1), op->common);
    *lambda = clt_scalar_to_double(clt_scalar_at(&rounded, 0, op->common));
    return CLT_OK;
}

clt_status clt_emit_hardshrink(int *value, const emission *op) {
    double lambda = 0;
    CLT_TRY(find_lambda(&lambda, op));
    const int input = operand(op, 0);
    *value = apply(op, CLT_STEP_HARDSHRINK, input, scalar_step(op, clt_float(lambda)), 0);
    return CLT_OK;
}

clt_status clt_emit_softshrink(int *value, const emission *op) {
    double lambda = 0;
    CLT_TRY(find_lambda(&lambda, op));
    if (!(real_at(op, 1) >= 0 && lambda < INFINITY))
        return clt_fail(CLT_BAD_ARGUMENT, "lambd is %s, and must be finite and at least 0",
                        clt_scalar_text(scalar_at(op, 1)).text);
    const int input = operand(op, 0);
    const int least = scalar_step(op, clt_float(-lambda));
    const int kept = apply(op, CLT_STEP_CLAMP, input, least, scalar_step(op, clt_float(lambda)));
    *value = apply(op, CLT_STEP_SUB, input, kept, 0);
    return CLT_OK;
}
