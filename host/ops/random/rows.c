/* The op table's rows for the random ops, and their typed functions. */
#include "ops/rows.h"
#include "ops/random/random.h"

/* clang-format off */
#define DTYPE  PARAM("dtype", OPTION, CLT_ARG_DTYPE, DEFAULT_NONE, KEYWORD_ONLY)
#define STREAM PARAM("seed", SEED, INT_KIND, DEFAULT_INT(0), KEYWORD_ONLY), \
               PARAM("offset", SEED, INT_KIND, DEFAULT_INT(0), KEYWORD_ONLY)
#define ROW(name, logic, summary, ...) \
    [CLT_OP_##name] = {OP(#name, summary, RANDOM, PARAMS(__VA_ARGS__, STREAM), OUTS(1)), &logic, CLT_OP_##name}

static const clt_op_row rows[] = {
    ROW(rand_like, clt_random_logic, "Uniform from 0 up to 1, in the input's shape", INPUT, DTYPE),
    ROW(randn_like, clt_random_logic, "Normal with mean 0 and variance 1, in the input's shape", INPUT, DTYPE),
    ROW(randint_like, clt_random_logic, "Integers from low up to high, in the input's shape",
        INPUT, PARAM("low", BOUND, INT_KIND), PARAM("high", BOUND, INT_KIND), DTYPE),
    ROW(multinomial, clt_multinomial_logic, "Positions drawn from each row of probabilities",
        PARAM("input", PROBABILITIES, TENSOR_KIND), PARAM("num_samples", COUNT, INT_KIND),
        FLAG("replacement", DEFAULT_FALSE)),
};
/* clang-format on */

const clt_op_rows clt_random_rows = ROWS(rows);

/* args has room for the seed and the offset, after the op's other arguments. */
static clt_status draw(clt_random_op op, clt_tensor **out, clt_arg *args,
                       clt_generator *generator) {
    const clt_op_row *row = &rows[op];
    if (!generator)
        return clt_named(row->op.name, clt_fail(CLT_BAD_ARGUMENT, "generator is NULL"));
    args[row->op.param_count - 2] = clt_int_arg((int64_t)generator->seed);
    args[row->op.param_count - 1] = clt_int_arg((int64_t)generator->offset);
    CLT_TRY(clt_call_row(row, out, NULL, args));
    generator->offset++;
    return CLT_OK;
}

clt_status clt_rand_like(clt_tensor **out, const clt_tensor *input, clt_generator *generator) {
    clt_arg args[CLT_MAX_PARAMS] = {clt_tensor_arg(input)};
    return draw(CLT_OP_rand_like, out, args, generator);
}

clt_status clt_randn_like(clt_tensor **out, const clt_tensor *input, clt_generator *generator) {
    clt_arg args[CLT_MAX_PARAMS] = {clt_tensor_arg(input)};
    return draw(CLT_OP_randn_like, out, args, generator);
}

clt_status clt_randint_like(clt_tensor **out, const clt_tensor *input, int64_t low, int64_t high,
                            clt_generator *generator) {
    clt_arg args[CLT_MAX_PARAMS] = {clt_tensor_arg(input), clt_int_arg(low), clt_int_arg(high)};
    return draw(CLT_OP_randint_like, out, args, generator);
}

clt_status clt_multinomial(clt_tensor **out, const clt_tensor *input, int64_t num_samples,
                           bool replacement, clt_generator *generator) {
    clt_arg args[CLT_MAX_PARAMS] = {clt_tensor_arg(input), clt_int_arg(num_samples),
                                    clt_flag_arg(replacement)};
    return draw(CLT_OP_multinomial, out, args, generator);
}

/* Makes a tensor that gives the ops above a shape, a dtype and a context. It holds one element. */
static clt_status make_model(clt_tensor **model, clt_context *context, clt_dtype dtype, int rank,
                             const int64_t *sizes) {
    return clt_empty_strided(model, context, dtype, rank, sizes, (int64_t[CLT_MAX_RANK]){0});
}

clt_status clt_rand(clt_tensor **out, clt_context *context, clt_dtype dtype, int rank,
                    const int64_t *sizes, clt_generator *generator) {
    clt_tensor *model = NULL;
    clt_status status = make_model(&model, context, dtype, rank, sizes);
    if (status == CLT_OK)
        status = clt_rand_like(out, model, generator);
    clt_release(model);
    return clt_named("rand", status);
}

clt_status clt_randn(clt_tensor **out, clt_context *context, clt_dtype dtype, int rank,
                     const int64_t *sizes, clt_generator *generator) {
    clt_tensor *model = NULL;
    clt_status status = make_model(&model, context, dtype, rank, sizes);
    if (status == CLT_OK)
        status = clt_randn_like(out, model, generator);
    clt_release(model);
    return clt_named("randn", status);
}

clt_status clt_randint(clt_tensor **out, clt_context *context, clt_dtype dtype, int rank,
                       const int64_t *sizes, int64_t low, int64_t high, clt_generator *generator) {
    clt_tensor *model = NULL;
    clt_status status = make_model(&model, context, dtype, rank, sizes);
    if (status == CLT_OK)
        status = clt_randint_like(out, model, low, high, generator);
    clt_release(model);
    return clt_named("randint", status);
}
