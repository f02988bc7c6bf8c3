/* A program is what happens to each element: loads, casts, ops and stores. */
#ifndef CLT_PROGRAM_PROGRAM_H
#define CLT_PROGRAM_PROGRAM_H

#include "core/dtype.h"
#include "kernels/elementwise/steps.h"

/* Its outputs are the first operands, and their stores are the last steps. */
typedef struct clt_program {
    int step_count;
    int scalar_count;
    int operand_count;
    int output_count;
    bool has_repairs;
    bool has_checks;
    bool has_casts;
    /* A scalar divisor is 0, which is an error unless there are no elements. */
    bool divides_by_zero;
    bool overflowed; /* it ran out of steps or scalars, and must not run */
    /* The other launches of the same call move this many bytes through the cache. */
    int64_t bytes_beside;
    clt_step steps[CLT_MAX_STEPS];
    clt_value scalars[CLT_MAX_SCALARS];
} clt_program;

typedef enum { CLT_STEP_KIND_PLAIN, CLT_STEP_KIND_REPAIRED, CLT_STEP_KIND_CHECK } clt_step_kind;

typedef struct {
    const char *name; /* NULL for a load, scalar, store or cast */
    int arity;        /* how many of its args are steps */
    bool gives_bool;
    unsigned domain; /* a bit for each dtype that it computes in */
    clt_step_kind kind;
    int cost;
} clt_step_facts;

extern const clt_step_facts clt_steps[CLT_STEP_CODE_COUNT];

void clt_program_init(clt_program *program);

/* Each of these appends steps, and returns the number of the one that holds the value.
 * Args beyond an op's arity are 0. */
int clt_program_load(clt_program *program, int operand, clt_dtype dtype);
int clt_program_scalar(clt_program *program, clt_value value, clt_dtype dtype);
int clt_program_cast(clt_program *program, int value, clt_dtype dtype);
int clt_program_op(clt_program *program, clt_step_code code, const int args[CLT_MAX_ARITY]);

void clt_program_store(clt_program *program, int value, int operand);

static inline clt_dtype clt_program_dtype(const clt_program *program, int value) {
    return program->steps[value].dtype;
}

/* Appends a floor division by a scalar that is not zero. It multiplies instead where that is
 * faster. */
int clt_program_floor_divide_by(clt_program *program, int dividend, clt_value divisor);

void clt_program_drop_unused(clt_program *program);

/* Makes a program of only the check steps and the steps that they need. Its operand k is the whole
 * program's operand number operands[k]. */
void clt_program_checks_alone(clt_program *checks, int *operands, const clt_program *program);

/* Computes one step's value, in a program that loads no tensor. */
clt_status clt_program_evaluate(clt_value *value, const clt_program *program, int step);

bool clt_program_needs_float64(const clt_program *program);

/* Returns the cost of one element, as the bytes that a copy would touch in the same time. */
int clt_program_work(const clt_program *program);

/* The 8-byte words of a plan as a kernel's parameters (kernels/elementwise/plan_argument.cl). */
#define CLT_PLAN_WORDS(operands, scalars, rank) (2 + (scalars) + (2 + (operands)) * (rank))

/* Kernels for high ranks are rare, so they are made for 4, 8 or 16 dims. */
static inline int clt_rank_class(int rank) {
    if (rank <= 4)
        return 4;
    return rank <= 8 ? 8 : 16;
}

/* Whether every backend can run the program on a plan of this rank. */
bool clt_fits_one_kernel(const clt_program *program, int rank);

#endif
