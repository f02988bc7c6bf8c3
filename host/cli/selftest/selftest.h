/* What the files of cltensor selftest share. A trial is one random call of an op in check mode,
 * which runs the call on the device and on the host and compares the results. */
#ifndef CLT_CLI_SELFTEST_H
#define CLT_CLI_SELFTEST_H

#include "../cli.h"

enum { MAX_TRIAL_RANK = 5, TENSORS_PER_LIST = 3 };

/* All that a trial's call is made from. A failed trial is shrunk by making its sizes smaller and
 * keeping its seeds. */
typedef struct {
    const clt_op *op;
    clt_dtype input_dtype;
    clt_dtype other_dtype; /* of the operands after the first, and of a dtype argument */
    int rank;
    int64_t sizes[MAX_TRIAL_RANK];
    bool prefers_numbers;     /* operands after the first are numbers, where the op takes them */
    bool allows_zero_divisor; /* integer operands after the first may hold zeros */
    bool has_special_values;  /* tensors hold extremes, infinities and NaNs */
    uint64_t layout_seed;     /* if 0, tensors are contiguous, none broadcasts, and out is NULL */
    uint64_t param_seed;      /* if 0, optional parameters other than tensors keep their defaults */
    uint64_t value_seed;
} selftest_trial;

/* trials.c */

/* `number` counts the trials of this op and dtype. Trial 0 of an elementwise op has contiguous 1-D
 * tensors. With `mix_dtypes`, successive trials take each dtype in turn as their other_dtype. */
selftest_trial draw_trial(const clt_op *op, clt_dtype dtype, int number, bool mix_dtypes,
                          uint64_t *random);
/* Returns CLT_MISMATCH if the device and the host differ. The op may also refuse the call. */
clt_status run_trial(const selftest_trial *trial, clt_context *context);

/* arguments.c */

/* A trial's arguments, and the memory that they point to. The three random streams are separate so
 * that a trial with smaller sizes gets the same layouts and parameters. */
typedef struct {
    const selftest_trial *trial;
    clt_context *context;
    uint64_t layout_random;
    uint64_t param_random;
    uint64_t value_random;
    clt_arg args[CLT_MAX_PARAMS];
    int64_t integer_lists[CLT_MAX_PARAMS][MAX_TRIAL_RANK];
    clt_arg tensor_list[TENSORS_PER_LIST];
    double scale_factors[MAX_TRIAL_RANK];
    char formula[1024];
} trial_call;

/* Chooses each argument by its parameter's role. Release them whether or not this succeeds. */
clt_status draw_arguments(trial_call *call);
void release_arguments(trial_call *call);

/* attention.c */
void draw_attention_sizes(selftest_trial *trial, uint64_t *random);
clt_status draw_attention_tensor(clt_tensor **tensor, trial_call *call, int position);

/* indices.c. Fills the call's list of tensors with the items of an index. */
clt_status draw_index_items(clt_arg *list, trial_call *call);

/* formula.c */
void draw_formula(char *formula, size_t size, int input_count, uint64_t *random);

/* vision.c, for the ops of that family, whose arguments depend on each other */
void draw_vision_shape(selftest_trial *trial, uint64_t *random);
clt_status draw_vision_arguments(trial_call *call);

/* products.c */
bool is_product(const clt_op *op);
void draw_product_sizes(selftest_trial *trial, uint64_t *random);
clt_status draw_product_tensor(clt_tensor **tensor, trial_call *call, int position);
int64_t count_groups(const selftest_trial *trial);

/* tensors.c */
typedef struct {
    clt_dtype dtype;
    int first_dim;      /* the tensor has the trial's sizes from this dim on */
    int dims_left_out;  /* of the last of those */
    bool may_broadcast; /* some of those sizes may be replaced with 1 */
    bool nonzero;       /* no element of an integer tensor is 0 */
    bool positive;      /* every element of a float tensor is finite and above 0 */
} tensor_request;

/* Makes a tensor of random elements, which may be permuted, have gaps and start at an offset. */
clt_status draw_tensor(clt_tensor **tensor, trial_call *call, tensor_request request);
/* Makes an int64 tensor of positions from 0 to limit - 1. In some tensors, one is out of range. */
clt_status draw_positions(clt_tensor **tensor, trial_call *call, int rank, const int64_t *sizes,
                          int64_t limit);

/* These two have the input's dtype. */
clt_status draw_slopes(clt_tensor **tensor, trial_call *call);
clt_status draw_probabilities(clt_tensor **tensor, trial_call *call);

/* outcomes.c */
typedef struct {
    const clt_op *op;
    int passed;
    int fell_back; /* trials that ran on the host, and so tested nothing of the device */
    double seconds;
    char *failure; /* the report of the first trial that failed, or NULL */
    char *case_dir;
} op_outcome;

typedef struct {
    clt_device_info device;
    uint64_t seed;
    size_t count;
    size_t finished; /* of the ops, in their order */
    op_outcome *ops;
    uint64_t checked_ops;
    uint64_t probes;
} selftest_result;

void print_latest_outcome(const selftest_result *result);
void print_conclusion(const selftest_result *result);
json_t *selftest_json(const selftest_result *result);
void write_junit(FILE *out, const void *subject);
size_t count_failures(const selftest_result *result);

/* A random integer from lowest to highest, both included, or lowest if highest is below it. */
static inline int64_t random_between(uint64_t *random, int64_t lowest, int64_t highest) {
    const uint64_t bits = next_random(random);
    if (highest <= lowest)
        return lowest;
    return lowest + (int64_t)(bits % (uint64_t)(highest - lowest + 1));
}

static inline bool one_in(uint64_t *random, int chances) {
    return random_between(random, 1, chances) == 1;
}

#define RANDOM_ITEM(random, array) ((array)[random_between(random, 0, LENGTH_OF(array) - 1)])

#endif
