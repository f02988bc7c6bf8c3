/* The elements of selftest's tensors. */
#include "selftest.h"

#include <stdlib.h>
#include <string.h>

/* From the bits up, so that no cast under test has a part in making them. */
static uint64_t awkward_float(uint64_t *random, clt_dtype dtype, int rarity, bool denormals) {
    const int width = 8 * (int)clt_dtype_size(dtype);
    const int fraction_bits = dtype == CLT_FLOAT16    ? 10
                              : dtype == CLT_BFLOAT16 ? 7
                              : width == 32           ? 23
                                                      : 52;
    const int64_t top = ((int64_t)1 << (width - 1 - fraction_bits)) - 1;
    const uint64_t all_ones = ((uint64_t)1 << fraction_bits) - 1;
    int64_t exponent = top / 2 + between(random, -3, 6);
    uint64_t fraction = next_random(random) & all_ones;
    if (one_in(random, 2)) /* few digits make ties and exact quotients */
        fraction &= ~(all_ones >> 2);
    if (one_in(random, rarity)) {
        const int64_t exponents[] = {0, 0, top, top, 1, top - 1, between(random, 1, top - 1)};
        const uint64_t fractions[] = {0, 0, 1, all_ones, fraction};
        exponent = PICK(random, exponents);
        fraction = exponent || denormals ? PICK(random, fractions) : 0;
    }
    return (next_random(random) & 1) << (width - 1) | (uint64_t)exponent << fraction_bits |
           fraction;
}

static uint64_t awkward_integer(uint64_t *random, clt_dtype dtype, int rarity, bool allow_zero) {
    const uint64_t sign = (uint64_t)1 << (8 * clt_dtype_size(dtype) - 1);
    const uint64_t extremes[] = {0, 1, UINT64_MAX, sign, sign - 1};
    uint64_t bits = one_in(random, rarity)
                        ? PICK(random, extremes)
                        : (uint64_t)random_integer(random, clt_dtype_size(dtype));
    if (dtype == CLT_BOOL)
        bits &= 1;
    return allow_zero || (uint8_t)bits ? bits : bits | 1; /* not zero even if it is narrowed */
}

clt_status make_awkward(clt_tensor **tensor, clt_context *context, clt_dtype dtype, int64_t count,
                        bool allow_zero, uint64_t *random) {
    const size_t size = clt_dtype_size(dtype);
    const bool denormals = clt_context_device(context)->denormals;
    const int rarity = count < 300 ? 3 : one_in(random, 2) ? 8 : 100;
    char *data = malloc((size_t)count * size + 1);
    for (int64_t i = 0; data && i < count; i++) {
        const uint64_t bits = clt_dtype_is_float(dtype)
                                  ? awkward_float(random, dtype, rarity, denormals)
                                  : awkward_integer(random, dtype, rarity, allow_zero);
        memcpy(data + i * size, &bits, size);
    }
    const clt_status status = clt_from_data(tensor, context, dtype, 1, &count, data);
    free(data);
    return status;
}

clt_status make_positions(clt_tensor **tensor, clt_context *context, int64_t count, int64_t limit,
                          uint64_t *random) {
    int64_t *data = calloc((size_t)count + 1, sizeof *data);
    for (int64_t i = 0; data && i < count; i++)
        data[i] = between(random, 0, limit - 1);
    if (data && one_in(random, 8))
        data[between(random, 0, count)] = one_in(random, 2) ? -1 : limit;
    const clt_status status = clt_from_data(tensor, context, CLT_INT64, 1, &count, data);
    free(data);
    return status;
}
