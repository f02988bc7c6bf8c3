/* What the files of cltensor selftest share. */
#ifndef CLT_CLI_SELFTEST_H
#define CLT_CLI_SELFTEST_H

#include "cli.h"

#include <string.h>

enum { TRIAL_RANK = 5 };

/* All that a call is made from, so that a smaller one can be made alike. */
typedef struct {
    const clt_op *op;
    clt_dtype dtypes[2]; /* of the input, and of any other tensor or dtype argument */
    int rank;
    int64_t sizes[TRIAL_RANK];
    bool scalar_other;
    uint64_t layout_seed; /* 0: dense, with no broadcasting, and a new result */
    uint64_t param_seed;  /* 0: no optional parameters */
    uint64_t value_seed;
} trial;

/* selftest_trials.c. Trial 0 of a dtype is plain, and later ones vary everything else. */
trial draw_trial(const clt_op *op, clt_dtype dtype, int number, bool mix_dtypes, uint64_t *random);
clt_status run_trial(const trial *recipe, clt_context *context);

/* selftest_formula.c */
void draw_formula(char *formula, size_t size, int inputs, uint64_t *random);

static inline bool is_mask(const clt_param *param) {
    return strcmp(param->name, "condition") == 0 || strcmp(param->name, "mask") == 0;
}

/* selftest_values.c: with extremes, ties, zeros of both signs, infinities and NaNs among them. */
clt_status make_awkward(clt_tensor **tensor, clt_context *context, clt_dtype dtype, int64_t count,
                        bool allow_zero, uint64_t *random);
/* int64, from 0 to limit - 1, and now and then one that is out of range. */
clt_status make_positions(clt_tensor **tensor, clt_context *context, int64_t count, int64_t limit,
                          uint64_t *random);

typedef struct {
    const clt_op *op;
    int passed;
    int fell_back; /* ran on the host, and so showed nothing */
    double seconds;
    char *failure; /* the report, or NULL; an op's trials stop at the first */
    char *case_dir;
} op_outcome;

typedef struct {
    clt_device_info device;
    uint64_t seed;
    size_t count;
    op_outcome *ops;
} selftest_result;

/* selftest_report.c */
void print_outcome(const op_outcome *outcome);
void print_conclusion(const selftest_result *result);
json_t *selftest_json(const selftest_result *result);
void write_junit(FILE *out, const void *subject);
size_t count_failures(const selftest_result *result);

static inline int64_t between(uint64_t *random, int64_t lowest, int64_t highest) {
    return highest <= lowest
               ? lowest
               : lowest + (int64_t)(next_random(random) % (uint64_t)(highest - lowest + 1));
}

static inline bool one_in(uint64_t *random, int chances) {
    return between(random, 1, chances) == 1;
}

#define PICK(random, array) ((array)[between(random, 0, sizeof(array) / sizeof *(array)-1)])

#endif
