/* A program is what happens to each element: loads, casts, ops and stores. */
#ifndef CLT_PLAN_PROGRAM_H
#define CLT_PLAN_PROGRAM_H

#include "core/dtype.h"
#include "kernels/steps.h"

typedef struct clt_program {
    int step_count;
    int scalar_count;
    clt_step steps[CLT_MAX_STEPS];
    clt_value scalars[CLT_MAX_SCALARS];
} clt_program;

typedef enum { CLT_FORM_PLAIN, CLT_FORM_REPAIRED, CLT_FORM_CHECK } clt_step_form;

typedef struct {
    const char *name; /* NULL for a load, scalar, store or cast */
    int arity;
    clt_step_form form;
} clt_step_facts;

extern const clt_step_facts clt_steps[CLT_STEP_CODE_COUNT];

static inline void clt_program_init(clt_program *program) {
    program->step_count = 0;
    program->scalar_count = 0;
}

/* Each of these appends steps, and returns the number of the one that holds the value.
 * Args beyond an op's arity are 0. */
int clt_program_load(clt_program *program, int operand, clt_dtype dtype);
int clt_program_scalar(clt_program *program, clt_value value, clt_dtype dtype);
int clt_program_cast(clt_program *program, int value, clt_dtype dtype);
int clt_program_op(clt_program *program, clt_step_code code, const int args[CLT_MAX_ARITY]);

void clt_program_store(clt_program *program, int value, int operand);

/* Floor division by a scalar that is not zero, by multiplication where that is faster. */
int clt_program_floor_divide_by(clt_program *program, int dividend, clt_value divisor);

bool clt_program_has(const clt_program *program, clt_step_form form);

bool clt_program_needs_float64(const clt_program *program);

/* The bytes that a copy would touch in the time the program takes for one element. */
int clt_program_work(const clt_program *program);

#endif
