#include "program/host/half_steps.h"

#define IS_LISTED(code, name, signature) [CLT_STEP_##code] = true,
static const bool has_half_loop[CLT_STEP_CODE_COUNT] = {CLT_HALF_STEPS(IS_LISTED)};

static bool casts(const clt_step *step, clt_dtype to, clt_dtype from) {
    return step->code == CLT_STEP_CAST && step->dtype == to && step->arg_dtype == from;
}

/* Whether the step narrows an op whose arguments were all widened from the same dtype. */
static bool can_merge(const clt_step *steps, const clt_step *step) {
    if (!clt_is_half(step->dtype) || !casts(step, step->dtype, CLT_FLOAT32))
        return false;
    const clt_step *op = &steps[step->args[0]];
    bool merges = has_half_loop[op->code];
    for (int i = 0; i < clt_steps[op->code].arity; i++)
        merges &= casts(&steps[op->args[i]], CLT_FLOAT32, step->dtype);
    return merges;
}

const clt_program *clt_merge_half_steps(clt_program *merged, const clt_program *program) {
    const clt_program *result = program;
    const clt_step *steps = program->steps;
    for (int number = 0; program->has_casts && number < program->step_count; number++) {
        if (!can_merge(steps, &steps[number]))
            continue;
        if (result == program)
            *merged = *program;
        result = merged;
        const clt_step *op = &steps[steps[number].args[0]];
        clt_step *step = &merged->steps[number];
        step->code = op->code;
        step->arg_dtype = step->dtype;
        for (int i = 0; i < clt_steps[op->code].arity; i++)
            step->args[i] = steps[op->args[i]].args[0];
    }
    if (result == merged)
        clt_program_drop_unused(merged);
    return result;
}
