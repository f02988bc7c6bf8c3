/* multinomial, which draws categories from each row of probabilities. */
#include "ops/random/random.h"
#include "ops/reduce/reduce.h"
#include "program/run.h"

#include <inttypes.h>

enum { INPUT_PARAM, SAMPLES_PARAM, REPLACEMENT_PARAM };
enum { ROW_DIM, CATEGORY_DIM };

/* It is PyTorch's limit, and leaves each integer weight at least 38 bits. */
enum { MOST_CATEGORIES = 1 << 24 };

static clt_status infer(clt_op_call *call) {
    const clt_view *input = clt_view_arg(call, INPUT_PARAM);
    const int64_t samples = call->args[SAMPLES_PARAM].integer;
    if (!clt_dtype_is_float(input->dtype))
        return clt_fail(CLT_BAD_DTYPE, "the probabilities are %s, and must be floats",
                        clt_dtype_name(input->dtype));
    if (input->rank != 1 && input->rank != 2)
        return clt_fail(CLT_BAD_SHAPE, "the probabilities have shape %s, and must have 1 or 2 dims",
                        clt_view_shape(input).text);
    const int64_t categories = input->sizes[input->rank - 1];
    if (categories < 1 || categories > MOST_CATEGORIES)
        return clt_fail(CLT_BAD_SHAPE, "there are %" PRId64 " categories, and must be from 1 to %d",
                        categories, MOST_CATEGORIES);
    if (samples < 1)
        return clt_fail(CLT_BAD_ARGUMENT, "num_samples is %" PRId64 ", and must be at least 1",
                        samples);
    if (samples > categories && !clt_arg_of(call, REPLACEMENT_PARAM)->flag)
        return clt_fail(CLT_BAD_ARGUMENT,
                        "cannot draw %" PRId64 " of %" PRId64 " categories without replacement",
                        samples, categories);
    const int64_t sizes[] = {input->sizes[0], samples};
    return clt_view_init(&call->results[0], CLT_INT64, input->rank, sizes + 2 - input->rank);
}

static clt_status find_extremes(clt_tensor **extremes, const clt_view *view, clt_ranking ranking,
                                unsigned dims) {
    clt_reduction reduction = {CLT_REDUCE_EXTREME, ranking, .dims = dims, .dtype = view->dtype};
    return clt_reduce_to_new(extremes, &reduction, view);
}

/* It is NaN if any element is. */
static clt_status read_extreme(double *value, const clt_view *view, clt_ranking ranking) {
    clt_tensor *extreme = NULL;
    clt_value element;
    CLT_TRY(find_extremes(&extreme, view, ranking, 1U << ROW_DIM | 1U << CATEGORY_DIM));
    const clt_status status = clt_read_bytes(&extreme->view, 0, &element, clt_nbytes(extreme));
    clt_release(extreme);
    if (status == CLT_OK)
        *value = clt_scalar_to_double(clt_scalar_at(&element, 0, view->dtype));
    return status;
}

static clt_status refuse_probability(double value) {
    return clt_fail(CLT_BAD_ARGUMENT, "a probability is %s, but each must be finite and at least 0",
                    isnan(value) ? "NaN" : clt_scalar_text(clt_float(value)).text);
}

/* `peaks` has the largest probability of each row. */
static clt_status check_probabilities(const clt_view *input, const clt_view *peaks) {
    double extreme = 0;
    CLT_TRY(read_extreme(&extreme, input, CLT_SMALLEST));
    if (!(extreme >= 0))
        return refuse_probability(extreme);
    CLT_TRY(read_extreme(&extreme, peaks, CLT_LARGEST));
    if (isinf(extreme))
        return refuse_probability(extreme);
    if (peaks->sizes[ROW_DIM] > 1)
        CLT_TRY(read_extreme(&extreme, peaks, CLT_SMALLEST));
    if (extreme == 0)
        return clt_fail(CLT_BAD_ARGUMENT, "a row's probabilities are all 0");
    return CLT_OK;
}

static int apply(clt_program *program, clt_step_code code, int a, int b) {
    return clt_program_op(program, code, (int[CLT_MAX_ARITY]){a, b});
}

static int load_widened(clt_program *program, int operand, clt_dtype dtype) {
    return clt_program_cast(program, clt_program_load(program, operand, dtype),
                            clt_compute_dtype(dtype));
}

/* Scales each row to integers that are as large as they can be, while their sum fits. */
static clt_status find_weights(const clt_view *weights, const clt_view *input,
                               const clt_view *peaks) {
    const clt_dtype wide = clt_compute_dtype(input->dtype);
    const double largest = ldexp(1, 62 - ilogb((double)input->sizes[CATEGORY_DIM]));
    clt_program program;
    clt_program_init(&program);
    const int chance = load_widened(&program, 1, input->dtype);
    const int share =
        apply(&program, CLT_STEP_DIVIDE, chance, load_widened(&program, 2, peaks->dtype));
    const int scale = clt_program_scalar(&program, clt_value_of(clt_float(largest), wide), wide);
    const int weight = apply(&program, CLT_STEP_MUL, share, scale);
    clt_program_store(&program, clt_program_cast(&program, weight, CLT_INT64), 0);
    return clt_run_program(&program, (const clt_view *[]){weights, input, peaks}, 3);
}

static clt_status draw_by_lottery(const clt_view *out, const clt_view *input, const clt_view *peaks,
                                  clt_random_stream stream) {
    clt_tensor *weights = NULL;
    CLT_TRY(clt_empty(&weights, clt_view_context(input), CLT_INT64, input->rank, input->sizes));
    clt_status status = find_weights(&weights->view, input, peaks);
    if (status == CLT_OK)
        status = clt_run_lottery(out, &weights->view, stream);
    clt_release(weights);
    return status;
}

static clt_status find_scores(const clt_view *scores, const clt_view *input,
                              clt_random_stream stream) {
    CLT_TRY(clt_draw_numbers(scores, (clt_random_geometry){stream, .distribution = CLT_GUMBEL}));
    clt_program program;
    clt_program_init(&program);
    const int logarithm = apply(&program, CLT_STEP_LOG, load_widened(&program, 1, input->dtype), 0);
    const int noise = clt_program_load(&program, 2, scores->dtype);
    clt_program_store(&program, apply(&program, CLT_STEP_ADD, logarithm, noise), 0);
    return clt_run_program(&program, (const clt_view *[]){scores, input, scores}, 3);
}

static clt_status rank_scores(const clt_view *out, const clt_tensor *scores) {
    const int64_t samples = out->sizes[CATEGORY_DIM];
    clt_tensor *best = NULL;
    clt_tensor *categories = NULL;
    CLT_TRY(clt_tensor_share(&categories, out));
    const clt_status status =
        samples == 1 ? clt_argmax(&categories, scores, (clt_dims){1, {CATEGORY_DIM}, true})
                     : clt_topk(&best, &categories, scores, samples, CATEGORY_DIM, true);
    clt_release(best);
    clt_release(categories);
    return status;
}

/* Gumbel noise is added to the logarithms of the probabilities. Their order is then that of draws
 * without replacement. */
static clt_status draw_by_race(const clt_view *out, const clt_view *input,
                               clt_random_stream stream) {
    clt_tensor *scores = NULL;
    CLT_TRY(clt_empty(&scores, clt_view_context(input), clt_compute_dtype(input->dtype),
                      input->rank, input->sizes));
    clt_status status = find_scores(&scores->view, input, stream);
    if (status == CLT_OK)
        status = rank_scores(out, scores);
    clt_release(scores);
    return status;
}

static clt_view as_rows(const clt_view *view) {
    clt_view rows = *view;
    if (rows.rank == 1)
        clt_view_add_dim(&rows, ROW_DIM);
    return rows;
}

/* One draw is the same with replacement and without. */
static clt_status lower(const clt_op_call *call, const clt_view *const *outputs) {
    const clt_view input = as_rows(clt_view_arg(call, INPUT_PARAM));
    const clt_view out = as_rows(outputs[0]);
    const bool replaces = clt_arg_of(call, REPLACEMENT_PARAM)->flag && out.sizes[CATEGORY_DIM] > 1;
    clt_tensor *peaks = NULL;
    CLT_TRY(find_extremes(&peaks, &input, CLT_LARGEST, 1U << CATEGORY_DIM));
    clt_status status = check_probabilities(&input, &peaks->view);
    if (status == CLT_OK)
        status = replaces ? draw_by_lottery(&out, &input, &peaks->view, clt_stream_of(call))
                          : draw_by_race(&out, &input, clt_stream_of(call));
    clt_release(peaks);
    return status;
}

const clt_op_logic clt_multinomial_logic = {.infer = infer, .lower = lower};
