/* Pieces of the elementwise programs that come before and after a reduction. */
#ifndef CLT_OPS_STATISTICS_PROGRAMS_H
#define CLT_OPS_STATISTICS_PROGRAMS_H

#include "program/run.h"

static inline int clt_emit_number(clt_program *program, double number, clt_dtype dtype) {
    return clt_program_scalar(program, clt_value_of(clt_float(number), dtype), dtype);
}

static inline int clt_emit_unary(clt_program *program, clt_step_code code, int value) {
    return clt_program_op(program, code, (int[CLT_MAX_ARITY]){value});
}

static inline int clt_emit_binary(clt_program *program, clt_step_code code, int a, int b) {
    return clt_program_op(program, code, (int[CLT_MAX_ARITY]){a, b});
}

static inline int clt_emit_load(clt_program *program, int operand, const clt_view *view,
                                clt_dtype dtype) {
    return clt_program_cast(program, clt_program_load(program, operand, view->dtype), dtype);
}

/* Casts the value, and stores it to operand 0. */
static inline void clt_emit_result(clt_program *program, int value, const clt_view *out) {
    clt_program_store(program, clt_program_cast(program, value, out->dtype), 0);
}

/* input - peaks, which are operands 1 and 2. */
static inline int clt_emit_gap(clt_program *program, const clt_view *input, const clt_view *peaks,
                               clt_dtype dtype) {
    const int value = clt_emit_load(program, 1, input, dtype);
    return clt_emit_binary(program, CLT_STEP_SUB, value, clt_emit_load(program, 2, peaks, dtype));
}

/* weights = exp(input - peaks), in the dtype of the weights. */
static inline clt_status clt_exponentiate_gaps(const clt_view *weights, const clt_view *input,
                                               const clt_view *peaks) {
    clt_program program;
    clt_program_init(&program);
    const int gap = clt_emit_gap(&program, input, peaks, weights->dtype);
    clt_program_store(&program, clt_emit_unary(&program, CLT_STEP_EXP, gap), 0);
    return clt_run_program(&program, (const clt_view *[]){weights, input, peaks}, 3);
}

#endif
