#include "program/program.h"

#include "dispatch/form.h"
#include "kernels/elementwise/interpret.h"
#include "kernels/tiles/tiling.h"

#define DOMAIN_BIT(tag, unused) | 1U << CLT_TAG_##tag
#define STEP_FACTS(code, name, signature, domain, kind, cost)                           \
    [CLT_STEP_##code] = {#name,                                                         \
                         CLT_ARITY(signature),                                          \
                         CLT_PASTE(CLT_TAG_, CLT_RESULT_##signature(u8)) == CLT_TAG_b8, \
                         0 CLT_DOMAIN_##domain(DOMAIN_BIT, ),                           \
                         CLT_STEP_KIND_##kind,                                          \
                         cost},

const clt_step_facts clt_steps[CLT_STEP_CODE_COUNT] = {[CLT_STEP_LOAD] = {.cost = 2},
                                                       [CLT_STEP_STORE] = {.arity = 1, .cost = 2},
                                                       [CLT_STEP_CAST] = {.arity = 1, .cost = 1},
                                                       CLT_STEP_OPS(STEP_FACTS)};

void clt_program_init(clt_program *program) {
    program->step_count = program->scalar_count = 0;
    program->operand_count = program->output_count = 0;
    program->bytes_beside = 0;
    program->has_repairs = program->has_checks = program->has_casts = false;
    program->divides_by_zero = program->overflowed = false;
}

/* Returns the number of a list's next entry. A full list marks the program as overflowed and gives
 * its last entry again, so that callers need check only once, at the end. */
static int next_entry(clt_program *program, int *count, int capacity) {
    if (*count == capacity) {
        program->overflowed = true;
        return capacity - 1;
    }
    return (*count)++;
}

/* The step is written field by field, because copying one that was just built would stall the CPU
 * on reading its own stores back. */
static int append(clt_program *program, clt_step_code code, clt_dtype dtype, clt_dtype arg_dtype,
                  const int args[CLT_MAX_ARITY]) {
    const int number = next_entry(program, &program->step_count, CLT_MAX_STEPS);
    clt_step *step = &program->steps[number];
    step->code = code;
    step->dtype = dtype;
    step->arg_dtype = arg_dtype;
    for (int i = 0; i < CLT_MAX_ARITY; i++)
        step->args[i] = args[i];
    return number;
}

int clt_program_load(clt_program *program, int operand, clt_dtype dtype) {
    program->operand_count++;
    return append(program, CLT_STEP_LOAD, dtype, dtype, (int[CLT_MAX_ARITY]){operand});
}

int clt_program_scalar(clt_program *program, clt_value value, clt_dtype dtype) {
    const int number = next_entry(program, &program->scalar_count, CLT_MAX_SCALARS);
    program->scalars[number] = value;
    return append(program, CLT_STEP_SCALAR, dtype, dtype, (int[CLT_MAX_ARITY]){number});
}

int clt_program_cast(clt_program *program, int value, clt_dtype dtype) {
    const clt_dtype from = clt_program_dtype(program, value);
    if (from == dtype)
        return value;
    program->has_casts = true;
    return append(program, CLT_STEP_CAST, dtype, from, (int[CLT_MAX_ARITY]){value});
}

int clt_program_op(clt_program *program, clt_step_code code, const int args[CLT_MAX_ARITY]) {
    const clt_step_facts *facts = &clt_steps[code];
    const clt_dtype dtype = clt_program_dtype(program, args[0]);
    program->has_repairs |= facts->kind == CLT_STEP_KIND_REPAIRED;
    program->has_checks |= facts->kind == CLT_STEP_KIND_CHECK;
    return append(program, code, facts->gives_bool ? CLT_BOOL : dtype, dtype, args);
}

void clt_program_store(clt_program *program, int value, int operand) {
    const clt_dtype dtype = clt_program_dtype(program, value);
    program->operand_count++;
    program->output_count++;
    append(program, CLT_STEP_STORE, dtype, dtype, (int[CLT_MAX_ARITY]){value, operand});
}

int clt_program_floor_divide_by(clt_program *program, int dividend, clt_value divisor) {
    const clt_dtype dtype = clt_program_dtype(program, dividend);
    if (dtype != CLT_INT32) {
        const int args[CLT_MAX_ARITY] = {dividend, clt_program_scalar(program, divisor, dtype)};
        return clt_program_op(program, CLT_STEP_FLOOR_DIVIDE, args);
    }
    const bool negative = divisor.i32 < 0;
    const clt_divider divider = clt_make_divider(negative ? 0U - divisor.u32 : divisor.u32);
    const clt_value multiplier = {.u64 = divider.multiplier};
    /* A complemented shift tells the step that the divisor is negative. */
    const clt_value shift = {.u64 = negative ? ~divider.shift : divider.shift};
    int args[CLT_MAX_ARITY] = {dividend};
    args[1] = clt_program_scalar(program, multiplier, dtype);
    args[2] = clt_program_scalar(program, shift, dtype);
    return clt_program_op(program, CLT_STEP_FLOOR_DIVIDE_BY, args);
}

/* Marks the check steps, the loads and stores too if keeps_operands is set, and every step that a
 * marked one needs. */
static void find_needed(bool needed[CLT_MAX_STEPS], const clt_program *program,
                        bool keeps_operands) {
    for (int i = program->step_count - 1; i >= 0; i--) {
        const clt_step *step = &program->steps[i];
        needed[i] |=
            clt_steps[step->code].kind == CLT_STEP_KIND_CHECK ||
            (keeps_operands && (step->code == CLT_STEP_STORE || step->code == CLT_STEP_LOAD));
        for (int arg = 0; needed[i] && arg < clt_steps[step->code].arity; arg++)
            needed[step->args[arg]] = true;
    }
}

void clt_program_drop_unused(clt_program *program) {
    bool needed[CLT_MAX_STEPS] = {0};
    uint8_t renumbered[CLT_MAX_STEPS];
    find_needed(needed, program, true);
    int kept = 0;
    for (int i = 0; i < program->step_count; i++) {
        clt_step step = program->steps[i];
        renumbered[i] = kept;
        for (int arg = 0; arg < clt_steps[step.code].arity; arg++)
            step.args[arg] = renumbered[step.args[arg]];
        if (needed[i])
            program->steps[kept++] = step;
    }
    program->step_count = kept;
}

void clt_program_checks_alone(clt_program *checks, int *operands, const clt_program *program) {
    bool needed[CLT_MAX_STEPS] = {0};
    find_needed(needed, program, false);
    int renumbered[CLT_MAX_STEPS] = {0};
    clt_program_init(checks);
    for (int i = 0; i < program->step_count; i++) {
        const clt_step *step = &program->steps[i];
        int args[CLT_MAX_ARITY] = {0};
        for (int arg = 0; arg < clt_steps[step->code].arity; arg++)
            args[arg] = renumbered[step->args[arg]];
        if (!needed[i])
            continue;
        if (step->code == CLT_STEP_LOAD) {
            operands[checks->operand_count] = step->args[0];
            renumbered[i] = clt_program_load(checks, checks->operand_count, step->dtype);
        } else if (step->code == CLT_STEP_SCALAR) {
            renumbered[i] =
                clt_program_scalar(checks, program->scalars[step->args[0]], step->dtype);
        } else if (step->code == CLT_STEP_CAST) {
            renumbered[i] = clt_program_cast(checks, args[0], step->dtype);
        } else {
            renumbered[i] = clt_program_op(checks, step->code, args);
        }
    }
}

clt_status clt_program_evaluate(clt_value *value, const clt_program *program, int step) {
    uint64_t values[CLT_MAX_STEPS] = {0};
    clt_u8 *const no_operands[CLT_MAX_OPERANDS] = {0};
    const clt_u32 fault = clt_interpret(program->steps, program->step_count, &program->scalars->u64,
                                        no_operands, values, CLT_WITH_ALL_STEPS);
    value->u64 = values[step];
    return fault ? CLT_ZERO_DIVISION : CLT_OK;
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
    for (const clt_step *step = program->steps; step < program->steps + program->step_count; step++)
        work += clt_steps[step->code].cost * clt_item_size(step->arg_dtype);
    return (work + 1) / 2;
}

bool clt_fits_one_kernel(const clt_program *program, int rank) {
    const int operands = program->operand_count;
    const int scalars = (int)clt_larger(program->scalar_count, 1);
    const size_t words = CLT_LAUNCH_WORDS(operands) +
                         CLT_PLAN_WORDS(operands, scalars, clt_rank_class(rank)) +
                         sizeof(clt_tiling) / 8;
    return !program->overflowed && operands <= CLT_MAX_OPERANDS && words <= CLT_ARGUMENT_WORDS;
}
