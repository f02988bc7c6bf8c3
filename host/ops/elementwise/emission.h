/* What the emitters share. An emitter writes one op's steps, once its dtypes are chosen. */
#ifndef CLT_OPS_ELEMENTWISE_EMISSION_H
#define CLT_OPS_ELEMENTWISE_EMISSION_H

#include "ops/elementwise/ops.h"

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

static inline int apply(const emission *op, clt_step_code code, int a, int b, int c) {
    return clt_program_op(op->program, code, (int[CLT_MAX_ARITY]){a, b, c});
}

static inline int scalar_step(const emission *op, clt_scalar scalar) {
    return clt_program_scalar(op->program, clt_value_of(scalar, op->compute), op->compute);
}

static inline bool is_number(const emission *op, int param) {
    return op->args[param].kind == CLT_ARG_SCALAR;
}

/* The number that was given for a parameter, or else its default. */
static inline clt_scalar scalar_at(const emission *op, int param) {
    return is_number(op, param) ? op->args[param].constant->scalar
                                : op->params[param].default_value.scalar;
}

static inline double real_at(const emission *op, int param) {
    return clt_scalar_to_double(scalar_at(op, param));
}

static inline bool is_float(const emission *op) {
    return clt_kind_of(op->common) == CLT_KIND_FLOAT;
}

/* Returns the step that holds an operand in the compute type. A tensor is rounded to the common
 * dtype on the way. */
static inline int operand(const emission *op, int param) {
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

/* Checks a parameter such as alpha. With 16-bit float operands it stays float32, and so need only
 * fit that. */
static inline clt_status check_parameter_fits(const emission *op, int param) {
    return clt_check_fits(scalar_at(op, param), is_float(op) ? op->compute : op->common,
                          op->params[param].name);
}

/* For the few ops whose operands PyTorch does not promote. */
static inline clt_status check_has_inputs_dtype(const emission *op, int param) {
    if (op->args[param].dtype != op->args[0].dtype)
        return clt_fail(CLT_BAD_DTYPE, "%s is %s, but the input is %s", op->params[param].name,
                        clt_dtype_name(op->args[param].dtype), clt_dtype_name(op->args[0].dtype));
    return CLT_OK;
}

/* They are in arithmetic.c and activations.c. */
#define CLT_DECLARE_EMITTER(name, parameters, own_emitter, step, traits, summary) \
    emitter clt_emit_##own_emitter;
CLT_ELEMENTWISE_OPS(CLT_DECLARE_EMITTER)
emitter clt_emit_truncated;

#endif
