/* The random tensors of selftest's trials. Elements are put together from their bits, so that none
 * of the casts under test has a part in making them. */
#include "selftest.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    clt_dtype dtype;
    int special_one_in; /* one element in this many is a special value; if 0, none is */
    bool has_denormals;
    bool nonzero;
    bool positive;
} element_options;

static bool is_special(uint64_t *random, const element_options *options) {
    return options->special_one_in > 0 && one_in(random, options->special_one_in);
}

static int fraction_bits_of(clt_dtype dtype) {
    switch (dtype) {
    case CLT_FLOAT16:
        return 10;
    case CLT_BFLOAT16:
        return 7;
    case CLT_FLOAT32:
        return 23;
    default:
        return 52;
    }
}

/* The special floats are zeros, denormals, the largest and smallest numbers, infinities and
 * NaNs. */
static uint64_t draw_float_bits(uint64_t *random, const element_options *options) {
    const int width = 8 * (int)clt_dtype_size(options->dtype);
    const int fraction_bits = fraction_bits_of(options->dtype);
    const int64_t max_exponent = ((int64_t)1 << (width - 1 - fraction_bits)) - 1;
    const uint64_t max_fraction = ((uint64_t)1 << fraction_bits) - 1;
    int64_t exponent = max_exponent / 2 + random_between(random, -3, 6);
    uint64_t fraction = next_random(random) & max_fraction;
    /* Numbers with few digits give ties and exact quotients. */
    if (one_in(random, 2))
        fraction &= ~(max_fraction >> 2);
    if (is_special(random, options)) {
        const int64_t any_exponent = random_between(random, 1, max_exponent - 1);
        const int64_t exponents[] = {
            0, 0, max_exponent, max_exponent, 1, max_exponent - 1, any_exponent};
        const uint64_t fractions[] = {0, 0, 1, max_fraction, fraction};
        exponent = RANDOM_ITEM(random, exponents);
        fraction = RANDOM_ITEM(random, fractions);
        if (exponent == 0 && !options->has_denormals)
            fraction = 0;
    }
    const uint64_t sign = next_random(random) & (options->positive ? 0 : 1);
    return sign << (width - 1) | (uint64_t)exponent << fraction_bits | fraction;
}

static uint64_t draw_integer_bits(uint64_t *random, const element_options *options) {
    const size_t size = clt_dtype_size(options->dtype);
    const uint64_t sign_bit = (uint64_t)1 << (8 * size - 1);
    const uint64_t extremes[] = {0, 1, UINT64_MAX, sign_bit, sign_bit - 1};
    uint64_t bits = is_special(random, options) ? RANDOM_ITEM(random, extremes)
                                                : (uint64_t)random_integer(random, size);
    if (options->dtype == CLT_BOOL)
        bits &= 1;
    /* A divisor must not become zero even if the op narrows it to 8 bits. */
    if (options->nonzero && (uint8_t)bits == 0)
        bits |= 1;
    return bits;
}

static int draw_special_rate(trial_call *call, int64_t count) {
    if (!call->trial->has_special_values)
        return 0;
    if (count < 300)
        return 3;
    return one_in(&call->value_random, 2) ? 8 : 100;
}

static clt_status draw_elements(clt_tensor **tensor, trial_call *call, tensor_request request,
                                int64_t count) {
    const element_options options = {.dtype = request.dtype,
                                     .special_one_in =
                                         request.positive ? 0 : draw_special_rate(call, count),
                                     .has_denormals = clt_context_device(call->context)->denormals,
                                     .nonzero = request.nonzero,
                                     .positive = request.positive};
    const size_t size = clt_dtype_size(request.dtype);
    char *data = malloc((size_t)count * size + 1);
    for (int64_t i = 0; data && i < count; i++) {
        const uint64_t bits = clt_dtype_is_float(request.dtype)
                                  ? draw_float_bits(&call->value_random, &options)
                                  : draw_integer_bits(&call->value_random, &options);
        memcpy(data + i * size, &bits, size);
    }
    const clt_status status = clt_from_data(tensor, call->context, request.dtype, 1, &count, data);
    free(data);
    return status;
}

/* Lists the dims in order of increasing stride: `innermost`, and then the rest from last to
 * first. */
static void order_dims(int *order, int rank, int innermost) {
    int count = 0;
    order[count++] = innermost;
    for (int dim = rank - 1; dim >= 0; dim--) {
        if (dim != innermost)
            order[count++] = dim;
    }
}

clt_status draw_tensor(clt_tensor **tensor, trial_call *call, tensor_request request) {
    uint64_t *random = &call->layout_random;
    const int rank = call->trial->rank - request.first_dim - request.dims_left_out;
    const int64_t *full_sizes = call->trial->sizes + request.first_dim;
    const bool varies_layout = call->trial->layout_seed != 0;
    const bool has_gaps = varies_layout && one_in(random, 3);
    const bool is_permuted = varies_layout && one_in(random, 3);
    const bool broadcasts = varies_layout && request.may_broadcast && one_in(random, 3);

    int order[MAX_TRIAL_RANK] = {0};
    if (rank > 0)
        order_dims(order, rank, is_permuted ? (int)random_between(random, 0, rank - 1) : rank - 1);
    int64_t sizes[MAX_TRIAL_RANK];
    int64_t strides[MAX_TRIAL_RANK];
    int64_t span = 1; /* the elements of storage that the dims so far take up */
    for (int i = 0; i < rank; i++) {
        const int dim = order[i];
        sizes[dim] = broadcasts && one_in(random, 2) ? 1 : full_sizes[dim];
        strides[dim] = span;
        span *= sizes[dim];
        if (has_gaps && one_in(random, 2))
            span += 3;
    }
    const int64_t offset = has_gaps ? random_between(random, 0, 9) : 0;
    clt_tensor *storage = NULL;
    clt_status status = draw_elements(&storage, call, request, offset + span);
    if (status == CLT_OK)
        status = clt_as_strided(tensor, storage, rank, sizes, strides, offset);
    clt_release(storage);
    return status;
}

clt_status draw_slopes(clt_tensor **tensor, trial_call *call) {
    const selftest_trial *trial = call->trial;
    return draw_elements(tensor, call, (tensor_request){.dtype = trial->input_dtype},
                         trial->rank > 1 ? trial->sizes[1] : 1);
}

clt_status draw_probabilities(clt_tensor **tensor, trial_call *call) {
    const selftest_trial *trial = call->trial;
    const tensor_request request = {.dtype = trial->input_dtype,
                                    .first_dim = trial->rank > 2 ? trial->rank - 2 : 0,
                                    .positive = true};
    return draw_tensor(tensor, call, request);
}

clt_status draw_positions(clt_tensor **tensor, trial_call *call, int rank, const int64_t *sizes,
                          int64_t limit) {
    uint64_t *random = &call->value_random;
    int64_t count = 1;
    for (int dim = 0; dim < rank; dim++)
        count *= sizes[dim];
    int64_t *data = calloc((size_t)count + 1, sizeof *data);
    for (int64_t i = 0; data && i < count; i++)
        data[i] = random_between(random, 0, limit - 1);
    if (data && one_in(random, 8)) {
        const int64_t out_of_range = one_in(random, 2) ? -1 : limit;
        data[random_between(random, 0, count - 1)] = out_of_range;
    }
    const clt_status status = clt_from_data(tensor, call->context, CLT_INT64, rank, sizes, data);
    free(data);
    return status;
}
