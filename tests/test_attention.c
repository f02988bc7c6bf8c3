/* Attention: its values, its refusals, and that every form gives the reference form's bits. */
#include "support/harness.h"

#include <math.h>
#include <stdlib.h>

static unsigned seed = 1;

static int64_t between(int64_t lowest, int64_t highest) {
    return lowest + rand_r(&seed) % (highest - lowest + 1);
}

#define PICK(...) ((int64_t[]){__VA_ARGS__})[between(0, COUNT(((int64_t[]){__VA_ARGS__})) - 1)]

static clt_tensor *attend(const clt_tensor *query, const clt_tensor *key, const clt_tensor *value,
                          clt_attention_params params) {
    return MADE_BY(clt_scaled_dot_product_attention, query, key, value, &params);
}

TEST(values_are_weighted_by_the_softmax_of_the_scores) {
    const clt_tensor *query = FLOATS(SHAPE(2, 1), 0, log(3));
    const clt_tensor *key = FLOATS(SHAPE(2, 1), 0, 1);
    const clt_tensor *value = FLOATS(SHAPE(2, 2), 4, 0, 8, 20);
    CLOSE(MADE_BY(clt_scaled_dot_product_attention, query, key, value, NULL), 6, 10, 7, 15);
    CLOSE(attend(query, key, value, (clt_attention_params){.scale = clt_int(2)}), 6, 10, 7.6, 18);
    CLOSE(attend(query, key, value, (clt_attention_params){.is_causal = true}), 4, 0, 7, 15);
    const clt_tensor *hiding = TENSOR(CLT_BOOL, SHAPE(2, 2), 0, 0, 0, 1);
    HOLDS(attend(query, key, value, (clt_attention_params){hiding}), SHAPE(2, 2), 0, 0, 8, 20);
    const clt_tensor *biases = FLOATS(SHAPE(2), log(3), 0);
    CLOSE(attend(query, key, value, (clt_attention_params){biases}), 5, 5, 6, 10);
}

TEST(neighbouring_heads_share_their_values) {
    const clt_tensor *shared = FLOATS(SHAPE(2, 1, 1), 5, 7);
    HOLDS(attend(FLOATS(SHAPE(4, 1, 1), 1), shared, shared,
                 (clt_attention_params){.enable_gqa = true}),
          SHAPE(4, 1, 1), 5, 5, 7, 7);
}

static clt_status try_shapes(shape query, shape key, shape value, clt_attention_params params) {
    return clt_scaled_dot_product_attention(slot(), FLOATS(query, 1), FLOATS(key, 1),
                                            FLOATS(value, 1), &params);
}

TEST(refusals_name_their_cause) {
    const shape usual = SHAPE(4, 3, 2);
    const clt_attention_params plain = {0};
    const clt_attention_params grouped = {.enable_gqa = true};
    REFUSED(try_shapes(SHAPE(2), usual, usual, plain), CLT_BAD_SHAPE, "at least 2 dims");
    REFUSED(try_shapes(usual, SHAPE(4, 3, 5), usual, plain), CLT_BAD_SHAPE, "same last size");
    REFUSED(try_shapes(usual, usual, SHAPE(4, 5, 2), plain), CLT_BAD_SHAPE, "number of rows");
    REFUSED(try_shapes(usual, SHAPE(2, 3, 2), usual, plain), CLT_BAD_SHAPE, "need enable_gqa");
    REFUSED(try_shapes(usual, SHAPE(3, 3, 2), usual, grouped), CLT_BAD_SHAPE, "do not divide");
    REFUSED(try_shapes(usual, usual, usual, (clt_attention_params){FLOATS(usual, 0)}),
            CLT_BAD_SHAPE, "attn_mask");
    const clt_tensor *integers = TENSOR(CLT_INT32, SHAPE(3, 3), 1);
    REFUSED(try_shapes(usual, usual, usual, (clt_attention_params){integers}), CLT_BAD_DTYPE,
            "attn_mask is int32");
    REFUSED(clt_scaled_dot_product_attention(slot(), integers, integers, integers, NULL),
            CLT_BAD_DTYPE, "must be a float");
}

/* Its rows are dense, or else its columns. */
static clt_tensor *noise(clt_dtype dtype, int64_t heads, int64_t rows, int64_t columns) {
    double values[1009];
    for (size_t i = 0; i < COUNT(values); i++)
        values[i] = dtype == CLT_BOOL ? between(0, 3) > 0 : (double)between(-99999, 99999) / 44444;
    if (between(0, 3) > 0)
        return tensor_of(dtype, SHAPE(heads, rows, columns), COUNT(values), values);
    return MADE_BY(clt_transpose,
                   tensor_of(dtype, SHAPE(heads, columns, rows), COUNT(values), values), 1, 2);
}

static const clt_tensor *on_reference(const clt_tensor *tensor) {
    return tensor ? MADE_BY(clt_to_context, tensor, reference) : NULL;
}

static void check_random_call(void) {
    const clt_dtype dtype = PICK(CLT_FLOAT32, CLT_FLOAT32, CLT_FLOAT16, CLT_BFLOAT16, CLT_FLOAT64);
    const int64_t heads = PICK(1, 1, 2);
    const int64_t queries = PICK(1, 4, 12, 13, 40, 65, 140);
    const int64_t keys = PICK(1, 15, 64, 81, 135);
    const int64_t depth = PICK(1, 7, 16, 32, 36);
    const clt_tensor *query = noise(dtype, heads, queries, depth);
    const clt_tensor *key = noise(dtype, 1, keys, depth);
    const clt_tensor *value = noise(dtype, PICK(1, heads), keys, PICK(1, 13, 32, 70, 208));
    clt_attention_params params = {.is_causal = between(0, 2) == 0};
    if (between(0, 1))
        params.attn_mask = noise(PICK(CLT_BOOL, CLT_FLOAT32, dtype), 1, PICK(1, queries), keys);
    const clt_tensor *result = attend(query, key, value, params);
    params.attn_mask = on_reference(params.attn_mask);
    SAME(result, attend(on_reference(query), on_reference(key), on_reference(value), params));
}

TEST(random_calls_equal_the_reference) {
    seed = (unsigned)setting("CLT_TEST_SEED", 1);
    for (int call = 0; call < 60; call++) {
        check_random_call();
        release_all(NULL);
    }
}

int main(void) {
    const struct CMUnitTest on_the_host[] = {
        ENTRY(values_are_weighted_by_the_softmax_of_the_scores),
        ENTRY(neighbouring_heads_share_their_values),
        ENTRY(refusals_name_their_cause),
    };
    const struct CMUnitTest random_calls[] = {ENTRY(random_calls_equal_the_reference)};
    return RUN_TESTS(ON_HOST, on_the_host) + RUN_TESTS(ON_EACH_ISA, random_calls);
}
