#include "plan/program.h"

#include "kernels/division.h"

#define STEP_FACTS(code, name, arity, domain, form) \
    [CLT_STEP_##code] = {#name, arity, CLT_FORM_##form},

const clt_step_facts clt_steps[CLT_STEP_CODE_COUNT] = {CLT_STEP_OPS(STEP_FACTS)};

/* Field by field: a step built elsewhere and copied here stalls on reading its own bytes back. */
static int append(clt_program *program, clt_step_code code, clt_dtype dtype, clt_dtype arg_dtype,
                  const int args[CLT_MAX_ARITY]) {
    const int number = program->step_count++;
    clt_step *step = &program->steps[number];
    step->code = code;
    step->dtype = dtype;
    step->arg_dtype = arg_dtype;
    for (int i = 0; i < CLT_MAX_ARITY; i++)
        step->args[i] = args[i];
    return number;
}

static clt_dtype dtype_of(const clt_program *program, int value) {
    return program->steps[value].dtype;
}

int clt_program_load(clt_program *program, int operand, clt_dtype dtype) {
    return append(program, CLT_STEP_LOAD, dtype, dtype, (int[CLT_MAX_ARITY]){operand});
}

int clt_program_scalar(clt_program *program, clt_value value, clt_dtype dtype) {
    program->scalars[program->scalar_count] = value;
    return append(program, CLT_STEP_SCALAR, dtype, dtype,
                  (int[CLT_MAX_ARITY]){program->scalar_count++});
}

int clt_program_cast(clt_program *program, int value, clt_dtype dtype) {
    const clt_dtype from = dtype_of(program, value);
    return from == dtype ? value
                         : append(program, CLT_STEP_CAST, dtype, from, (int[CLT_MAX_ARITY]){value});
}

int clt_program_op(clt_program *program, clt_step_code code, const int args[CLT_MAX_ARITY]) {
    const clt_dtype dtype = dtype_of(program, args[0]);
    return append(program, code, dtype, dtype, args);
}

void clt_program_store(clt_program *program, int value, int operand) {
    const clt_dtype dtype = dtype_of(program, value);
    append(program, CLT_STEP_STORE, dtype, dtype, (int[CLT_MAX_ARITY]){value, operand});
}

int clt_program_floor_divide_by(clt_program *program, int dividend, clt_value divisor) {
    const clt_dtype dtype = dtype_of(program, dividend);
    if (dtype != CLT_INT32) {
        const int args[CLT_MAX_ARITY] = {dividend, clt_program_scalar(program, divisor, dtype)};
        return clt_program_op(program, CLT_STEP_FLOOR_DIVIDE, args);
    }
    const bool negative = divisor.i32 < 0;
    const clt_divider divider = clt_make_divider(negative ? 0U - divisor.u32 : divisor.u32);
    const clt_value multiplier = {.u64 = divider.multiplier};
    const clt_value shift = {.u64 = negative ? ~divider.shift : divider.shift};
    int args[CLT_MAX_ARITY] = {dividend};
    args[1] = clt_program_scalar(program, multiplier, dtype);
    args[2] = clt_program_scalar(program, shift, dtype);
    return clt_program_op(program, CLT_STEP_FLOOR_DIVIDE_BY, args);
}

bool clt_program_has(const clt_program *program, clt_step_form form) {
    for (int i = 0; i < program->step_count; i++) {
        if (clt_steps[program->steps[i].code].form == form)
            return true;
    }
    return false;
}

bool clt_program_needs_float64(const clt_program *program) {
    for (int i = 0; i < program->step_count; i++) {
        if (program->steps[i].dtype == CLT_FLOAT64)
            return true;
    }
    return false;
}

int clt_program_work(const clt_program *program) {
    int work = 0;
    for (int i = 0; i < program->step_count; i++) {
        const clt_step step = program->steps[i];
        const int size = clt_item_size(step.dtype);
        if (step.code == CLT_STEP_LOAD || step.code == CLT_STEP_STORE)
            work += size;
        else
            work += clt_steps[step.code].form == CLT_FORM_REPAIRED ? 8 + 2 * size : size / 2;
    }
    return work;
}
